"""How a simulated arm picks cards up and puts them down."""

from dataclasses import dataclass
from math import cos, dist, pi, sin

from cardref.sim.arms import RESTING, Arm
from cardref.sim.clock import Script
from cardref.sim.piles.stage import PileStage
from cardref.sim.scene import Person, Point
from cardref.sim.things import Glide, Heap, Lying, Path
from referee.cards import Card
from vision.synth.arms import Grip

_TOUCH_S = 0.04
_SECOND_GRIP = 0.2
_RELEASED_AT = 0.6  # Of the swing that tosses a card.


@dataclass(frozen=True)
class _Toss:
    to: Point
    radians: float


class Handling:
    def __init__(self, game: PileStage, arm: Arm, pace: float, person: Person | None = None) -> None:
        self._game, self.arm, self.pace, self._person = game, arm, pace, person
        self._toss: _Toss | None = None

    def engaged(self, script: Script) -> Script:
        """The arm is busy for as long as the script lasts, and then goes to rest."""
        self.arm.busy = True
        yield from script
        self.withdraw()
        self.arm.busy = False

    def withdraw(self) -> float:
        return self.move(self.arm.rest, self._person.idle_grip if self._person else "open", RESTING)

    def move(self, to: Point, grip: Grip, height: float = 0, seconds: float | None = None) -> float:
        """Set off with an empty hand, and say how long it will take."""
        self.arm.pose(grip, self._game.t)
        return self.arm.reach(to, self._game.t, self.pace, seconds, height)

    def grip(self) -> Grip:
        if person := self._person:
            return person.second_grip if self._game.happens(_SECOND_GRIP) else person.grip
        return "fingers"

    def fetch(self, heap: Heap, count: int) -> Script:
        seconds = self.move(heap.cards[-1].path.end, self.grip(), self._height_of(heap))
        self.arm.turn_card(heap.cards[-1].radians)
        yield seconds
        self.arm.card_radians, self.arm.face_up = heap.cards[-1].radians, heap.face_up
        self.arm.holding = heap.take(count)
        yield _TOUCH_S

    def carry(self, heap: Heap, seconds: float | None = None, arc: float = 1) -> Script:
        """A card that has to be turned over is edge on after three fifths of the way."""
        arm, t, self._toss = self.arm, self._game.t, None
        at, radians = heap.aim(self._game.rng)
        seconds = arm.reach(at, t, self.pace, seconds, self._height_of(heap), arc)
        arm.turn_card(radians)
        if arm.face_up != heap.face_up:
            arm.turning_over = t + seconds * 0.3, t + seconds * 0.9
        yield seconds * 0.6
        arm.face_up = heap.face_up
        yield seconds * 0.4

    def hold_over(self, heap: Heap) -> Script:
        """Keep the card above a pile, as low as a finger's breadth, while the player thinks."""
        rng, (x, y) = self._game.rng, heap.cards[-1].path.end
        at = x + rng.gauss(0, 12), y + rng.gauss(0, 10)
        seconds = self.arm.reach(at, self._game.t, self.pace, height=rng.uniform(0.15, 0.9))
        self.arm.turn_card(heap.radians + rng.gauss(0, 0.2))
        yield seconds + rng.uniform(0.15, 1.3)

    def swing_at(self, heap: Heap) -> Script:
        """Up to the moment of letting go, short of the pile and with the hand still moving."""
        arm, rng, t = self.arm, self._game.rng, self._game.t
        (x, y), radians = heap.aim(rng)
        from_x, from_y = arm.path.at(t)
        share = rng.uniform(0.7, 0.9)
        short = from_x + (x - from_x) * share, from_y + (y - from_y) * share
        seconds = arm.reach(short, t, self.pace, height=0.5)
        arm.turn_card(radians)
        self._toss = _Toss((x + rng.gauss(0, 5), y + rng.gauss(0, 4)), arm.card_radians + rng.gauss(0, 0.3))
        yield seconds * _RELEASED_AT

    def let_go(self, heap: Heap) -> tuple[Card, ...]:
        cards, self.arm.holding, heap.out_of_play = tuple(self.arm.holding), [], False
        if self._toss:
            self._fly(cards, heap, self._toss)
        else:
            self._drop(cards, heap)
        return cards

    def _drop(self, cards: tuple[Card, ...], heap: Heap) -> None:
        t, rng = self._game.t, self._game.rng
        slides = rng.random() < self._game.conditions.slides
        way, far = rng.uniform(0, 2 * pi), rng.uniform(0.5, 1.6) * heap.mess * slides
        until = t + rng.uniform(0.08, 0.2) * slides
        x, y = self.arm.path.at(t)
        if slides and heap.cards:  # It drags the card beneath along a little.
            under_x, under_y = heap.cards[-1].path.end
            dragged = under_x + far / 4 * cos(way), under_y + far / 4 * sin(way)
            heap.cards[-1].path = Path(dragged, dragged)
        for depth, card in zip(range(len(cards) - 1, -1, -1), cards, strict=True):
            start = x + depth * 2, y - depth * 2
            path = Path(start, (start[0] + far * cos(way), start[1] + far * sin(way)), t, until)
            heap.cards.append(Lying(card, path, self.arm.card_radians + depth * 0.04, t))

    def _fly(self, cards: tuple[Card, ...], heap: Heap, toss: _Toss) -> None:
        t, start = self._game.t, self.arm.path.at(self._game.t)
        path = Glide(start, toss.to, t, t + 0.1 + dist(start, toss.to) / 900)
        heap.cards += [Lying(card, path, toss.radians, t, self.arm.held_radians(t) - toss.radians) for card in cards]

    def dwell(self) -> float:
        """How long the hand stays where it let go. Some then press the card down."""
        game, person = self._game, self._person
        if not person or self._toss:
            return _TOUCH_S
        seconds = min(person.dwell_s * game.rng.lognormvariate(0, 0.6) / self.pace, 1)
        if seconds > 0.08 and game.happens(person.presses):
            self.arm.pose("fingers", game.t)
        return seconds

    def put_down(self, heap: Heap) -> Script:
        yield from self.carry(heap)
        self.let_go(heap)
        yield self.dwell()

    def _height_of(self, heap: Heap) -> float:
        return RESTING if self._game.in_a_hand(heap) else 0
