"""What lies and moves on the simulated table, in millimetres from its middle. North sits at the left."""

from dataclasses import dataclass, field
from math import atan2, cos, dist, inf, pi, sin
from random import Random

from cardref.sim.conditions import Conditions
from referee.cards import Card
from referee.log import Seat
from vision.geometry import Quad, turned_rectangle
from vision.synth.hands import arm_corners

Point = tuple[float, float]
CARD_MM = (63.0, 88.0)
_FINGERS_PAST_CENTRE_MM = 18


def _within(value: float, limit: float) -> float:
    return max(min(value, limit), -limit)


@dataclass(frozen=True)
class Path:
    start: Point
    end: Point
    since: float = -inf
    until: float = -inf

    def at(self, t: float) -> Point:
        if t >= self.until:
            return self.end
        along = max((t - self.since) / (self.until - self.since), 0)
        eased = along * along * (3 - 2 * along)
        (x0, y0), (x1, y1) = self.start, self.end
        return x0 + (x1 - x0) * eased, y0 + (y1 - y0) * eased


@dataclass(eq=False)
class Lying:
    """A card that was let go at `laid_at`, and may slide before it rests."""

    card: Card
    path: Path
    radians: float
    laid_at: float

    def corners(self, t: float) -> Quad:
        return turned_rectangle(*self.path.at(t), *CARD_MM, self.radians)


@dataclass(eq=False)
class Heap:
    """Cards on one spot, the top one last. They stray from it by `mess`, and it drifts after them up to `drift`."""

    home: Point
    mess: float
    drift: float = 0
    radians: float = pi / 2
    face_up: bool = True
    cards: list[Lying] = field(default_factory=list)
    out_of_play: bool = False  # It holds only a card that was left behind.
    _drifted: Point = (0, 0)

    @property
    def top(self) -> Card | None:
        return self.cards[-1].card if self.cards and not self.out_of_play else None

    @property
    def outline(self) -> Quad:
        return turned_rectangle(*self.home, *CARD_MM, self.radians)

    def aim(self, rng: Random) -> tuple[Point, float]:
        """Where the next card will come to lie, and at what angle."""
        dx, dy = (drifted + _within(rng.gauss(0, self.mess), 2 * self.mess) for drifted in self._drifted)
        self._drifted = (
            _within((2 * self._drifted[0] + dx) / 3, self.drift),
            _within((2 * self._drifted[1] + dy) / 3, self.drift / 2),
        )
        return (self.home[0] + dx, self.home[1] + dy), self.radians + rng.gauss(0, self.mess / 36)

    def take(self, count: int) -> list[Card]:
        taken, self.cards = self.cards[len(self.cards) - count :], self.cards[: len(self.cards) - count]
        return [lying.card for lying in taken]


class Arm:
    def __init__(self, shoulder: Point, rest: Point, *, right: bool) -> None:
        self.shoulder, self.rest, self.right = shoulder, rest, right
        self.path = Path(rest, rest)
        self.holding: list[Card] = []
        self.face_up, self.card_radians = True, pi / 2
        self.busy = False

    def corners(self, t: float) -> Quad:
        """Where its sprite goes, thumb inwards."""
        x, y = self.path.at(t)
        radians = atan2(x - self.shoulder[0], self.shoulder[1] - y)
        past = _FINGERS_PAST_CENTRE_MM
        corners = arm_corners(x + past * sin(radians), y - past * cos(radians), radians)
        return corners if self.right else corners[[1, 0, 3, 2]]

    def card_corners(self, t: float) -> Quad:
        return turned_rectangle(*self.path.at(t), CARD_MM[0] * 1.04, CARD_MM[1] * 1.04, self.card_radians)

    def reach(self, to: Point, t: float, pace: float = 1, seconds: float | None = None) -> float:
        """Set off, and say how long it will take."""
        seconds = seconds or (0.13 + dist(self.path.at(t), to) / 1500) / pace
        self.path = Path(self.path.at(t), to, t, t + seconds)
        return seconds


class Side:
    """One player's half of the table. The left hand plays, and the right one slaps and sometimes helps."""

    def __init__(self, seat: Seat, conditions: Conditions, rng: Random) -> None:
        self.seat = seat
        out = -1 if seat == "north" else 1  # Towards the player. Their right hand is then towards -out in y.
        crooked = conditions.crooked_mm
        self.pile = Heap((0, -out * 70), conditions.pile_mess_mm, conditions.drift_mm)
        self.button = (0.0, -out * 182.0)
        self.row = [
            Heap(
                (out * 244 + rng.uniform(-crooked, crooked), y + rng.uniform(-crooked, crooked) / 4),
                mess=2.2 + crooked / 16,
                radians=pi / 2 + rng.uniform(-crooked, crooked) / 80,
            )
            for y in (-126, -42, 42, 126)
        ]
        self.hand = Heap((out * 345, out * 184), mess=1.2, face_up=False)
        self.left = Arm((out * 760, out * 70), rest=(out * 352, out * 50), right=False)
        self.right = Arm((out * 700, -out * 260), rest=(out * 420, -out * 195), right=True)

    @property
    def cards_left(self) -> int:
        return sum(len(heap.cards) for heap in (*self.row, self.hand)) + len(self.left.holding + self.right.holding)
