"""How a simulated arm picks cards up and puts them down."""

from math import cos, pi, sin

from cardref.sim.clock import Script
from cardref.sim.game import Game
from cardref.sim.things import Arm, Heap, Lying, Path
from referee.cards import Card


class Handling:
    def __init__(self, game: Game, arm: Arm, pace: float) -> None:
        self._game, self.arm, self.pace = game, arm, pace

    def engaged(self, script: Script) -> Script:
        """The arm is busy for as long as the script lasts, and then goes to rest."""
        self.arm.busy = True
        yield from script
        self.withdraw()
        self.arm.busy = False

    def withdraw(self) -> float:
        return self.arm.reach(self.arm.rest, self._game.t, self.pace)

    def fetch(self, heap: Heap, count: int) -> Script:
        yield self.arm.reach(heap.cards[-1].path.end, self._game.t, self.pace)
        self.arm.card_radians, self.arm.face_up = heap.cards[-1].radians, heap.face_up
        self.arm.holding = heap.take(count)
        yield 0.04

    def carry(self, heap: Heap, seconds: float | None = None) -> Script:
        at, self.arm.card_radians = heap.aim(self._game.rng)
        seconds = self.arm.reach(at, self._game.t, self.pace, seconds)
        yield seconds * 0.6
        self.arm.face_up = heap.face_up
        yield seconds * 0.4

    def let_go(self, heap: Heap) -> tuple[Card, ...]:
        t, rng = self._game.t, self._game.rng
        cards, self.arm.holding = tuple(self.arm.holding), []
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
        heap.out_of_play = False
        return cards

    def put_down(self, heap: Heap) -> Script:
        yield from self.carry(heap)
        self.let_go(heap)
        yield 0.04
