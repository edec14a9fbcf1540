"""A simulated table for four, with cards, arms and buttons that scripts move.

Positions are millimetres from the middle: x towards south and y towards west, which on the green table are the right
and the bottom of the picture. The camera sees about 370 mm to north and south, and 205 mm to east and west, or more. A
card at 0 radians has its long side from east to west. A game's `World` starts its scripts on it:

    def show(stage: ZonedStage, card: Card) -> Script:
        lying = yield from stage.lay("north", card, (-60, 0))
        yield stage.withdraw("north") + 2
        yield from stage.gather("north", [lying])

    stage.start(show(stage, Card("QH")))

An arm stays where its last script left it until it is withdrawn, and does one thing at a time.
"""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from math import cos, dist, pi, sin
from random import Random

from cardref.sim.arms import RESTING, Arm, PersonsArm
from cardref.sim.clock import Script
from cardref.sim.conditions import Conditions
from cardref.sim.scene import CARD_MM, Point, Scene
from cardref.sim.stage import Cards, Stage
from cardref.sim.things import Lying, Path
from referee.cards import Card
from vision.synth.arms import Grip
from vision.synth.decks import Deck
from vision.synth.paint import Colour

LENGTH_MM = CARD_MM[1]
"""A zone's outline is in card lengths. Times this, it is in the stage's millimetres."""

TOWARDS: dict[str, Point] = {"north": (-1, 0), "east": (0, -1), "south": (1, 0), "west": (0, 1)}
FACING = {"north": pi / 2, "east": pi, "south": -pi / 2, "west": 0.0}
"""The angle of a card that lies upright for that seat."""

_EDGE_MM = {"north": 500, "east": 330, "south": 500, "west": 330}  # A hand at rest is out of the picture.
_MM_PER_S = 700
_GREEN_CARD_PX = 144
_IN_USE = [(x, y) for x in range(-260, 261, 65) for y in (-110, 0, 110)]  # No mug stands there.


def before(seat: str, out_mm: float, right_mm: float = 0) -> Point:
    """The point so far from the middle towards a player, and so far to that player's right."""
    x, y = TOWARDS[seat]
    return x * out_mm + y * right_mm, y * out_mm - x * right_mm


def _persons_arm(seat: str, edge_mm: float, scene: Scene, rng: Random) -> Arm:
    person, edge_mm = scene.people[seat], edge_mm * _GREEN_CARD_PX / scene.framing.card_px
    aside_mm = -person.shoulder_mm if person.left_handed else person.shoulder_mm
    shoulder, rest = before(seat, edge_mm + 330, aside_mm), before(seat, edge_mm, aside_mm * 0.6)
    return PersonsArm(
        seat, shoulder, rest, person, scene.light.lift, Random(rng.random()), right=not person.left_handed
    )


@dataclass(eq=False)
class Laid(Lying):
    face_up: bool = True

    @property
    def at(self) -> Point:
        return self.path.end


class ZonedStage(Stage):
    """`cards` are those on the table, bottom first. `buttons` gives each one's place and colour, by its name."""

    def __init__(
        self, seed: int, conditions: Conditions, deck: Deck, buttons: Mapping[str, tuple[Point, Colour]] | None = None
    ) -> None:
        super().__init__(conditions)
        self.rng = Random(f"stage {seed}")
        self.cards: list[Laid] = []
        self.arms = {
            seat: _persons_arm(seat, edge, conditions.scene, self.rng)
            if conditions.scene
            else Arm(seat, before(seat, edge + 330, 150), before(seat, edge, 90), right=True)
            for seat, edge in _EDGE_MM.items()
        }
        self._buttons = buttons or {}
        self.film(seed, deck, self._buttons.values(), _IN_USE)

    def put(self, card: Card, at: Point, radians: float = 0, *, face_up: bool = True) -> Laid:
        """At once, with no hand. To take a card away in the same manner, remove it from `cards`."""
        self.cards.append(Laid(card, Path(at, at), radians, self.t, face_up=face_up))
        return self.cards[-1]

    def near(self, at: Point, mess_mm: float) -> Point:
        """Where a card that is aimed there may land: at most twice `mess_mm` off, each way."""
        dx, dy = (max(min(self.rng.gauss(0, 1), 2), -2) * mess_mm for _ in at)
        return at[0] + dx, at[1] + dy

    def reach(self, seat: str, to: Point, seconds: float | None = None, *, lifted: bool = True) -> float:
        """The hand sets off, with whatever it holds. Gives the seconds that it will take."""
        arm = self.arms[seat]
        usual = (0.2 + dist(arm.path.at(self.t), to) / _MM_PER_S) / self.conditions.pace
        return arm.reach(to, self.t, seconds=seconds or usual, height=RESTING * (to == arm.rest), arc=lifted)

    def _take_hold(self, seat: str, grip: Grip | None = None) -> None:
        """In the player's own way, unless a grip is given."""
        if scene := self.conditions.scene:
            self.arms[seat].pose(grip or scene.people[seat].grip, self.t)

    def withdraw(self, seat: str) -> float:
        return self.reach(seat, self.arms[seat].rest)

    def lay(
        self, seat: str, card: Card, at: Point, radians: float | None = None, *, face_up: bool = True
    ) -> Generator[float, None, Laid]:
        """Carry a card from wherever the hand is, and let go. Without `radians`, it roughly faces the player."""
        arm, rng = self.arms[seat], self.rng
        arm.holding, arm.face_up = [card], face_up
        radians = FACING[seat] + rng.gauss(0, 0.15) if radians is None else radians
        way, far = rng.uniform(0, 2 * pi), rng.uniform(3, 12) * (rng.random() < self.conditions.slides)
        let_go_at = at[0] + far * cos(way), at[1] + far * sin(way)
        self._take_hold(seat)
        seconds = self.reach(seat, let_go_at)
        arm.turn_card(radians)
        yield seconds
        arm.holding, laid = [], self.put(card, at, arm.card_radians, face_up=face_up)
        laid.path = Path(let_go_at, at, self.t, self.t + far / 60)
        yield rng.uniform(0.05, 0.2)
        return laid

    def pick_up(self, seat: str, laid: Laid) -> Script:
        """The hand then holds the card as it lay, and may `lay` it again."""
        arm = self.arms[seat]
        self._take_hold(seat)
        yield self.reach(seat, laid.at) + 0.1
        self.cards.remove(laid)
        arm.holding, arm.face_up, arm.card_radians = [*arm.holding, laid.card], laid.face_up, laid.radians

    def slide(self, seat: str, laid: Laid, to: Point) -> Script:
        """Push a card along the table."""
        self._take_hold(seat, "fingers")
        yield self.reach(seat, laid.at) + 0.1
        seconds = self.reach(seat, to, lifted=False)
        laid.path = Path(laid.at, to, self.t, self.t + seconds)
        yield seconds + 0.05

    def gather(self, seat: str, cards: Sequence[Laid]) -> Script:
        """Pick the cards up one after another, and take them out of the picture."""
        for laid in list(cards):
            yield from self.pick_up(seat, laid)
        self.arms[seat].face_up = False
        yield self.withdraw(seat)
        self.arms[seat].holding = []

    def strike(self, seat: str, button: str, after: float = 0.3) -> Script:
        """Hit a button exactly so many seconds from now, and withdraw."""
        swing = min(after, 0.3)
        yield after - swing
        self._take_hold(seat, "palm")
        yield self.reach(seat, self._buttons[button][0], swing) if swing else 0
        self.presses.append((button, self.t))
        yield 0.25
        yield self.withdraw(seat)

    def _in_view(self) -> tuple[Cards, Cards, list[Arm]]:
        still: Cards = [(laid, laid.face_up) for laid in self.cards if self.t >= laid.path.until]
        sliding: Cards = [(laid, laid.face_up) for laid in self.cards if self.t < laid.path.until]
        return still, sliding, [arm for arm in self.arms.values() if arm.path.at(self.t) != arm.rest]

    def _state(self, arms: list[Arm]) -> object:
        t = self.t
        return (
            self.lens.view(t).tobytes(),
            [(laid, laid.path.at(t)) for laid in self.cards],
            [(arm.path.at(t - self.conditions.exposure_s), arm.path.at(t), *arm.holding) for arm in arms],
            t if arms and self.conditions.scene else None,  # A person's hand moves even when it goes nowhere.
        )
