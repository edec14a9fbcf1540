"""What lies and moves on the simulated table, in millimetres from its middle. North sits at the left."""

from dataclasses import dataclass, field
from math import atan2, dist, pi
from random import Random

from referee.cards import Card
from referee.log import Seat

Point = tuple[float, float]
CARD_MM = (63.0, 88.0)


@dataclass(frozen=True)
class Lying:
    card: Card
    at: Point
    radians: float


@dataclass(eq=False)
class Heap:
    """Cards on one spot, the top one last. `mess` is how far they stray from it."""

    at: Point
    mess: float
    face_up: bool = True
    cards: list[Lying] = field(default_factory=list)

    @property
    def top(self) -> Card | None:
        return self.cards[-1].card if self.cards else None

    def aim(self, rng: Random) -> tuple[Point, float]:
        """Where the next card will come to lie, and at what angle."""
        x, y = (centre + max(min(rng.gauss(0, self.mess), 2 * self.mess), -2 * self.mess) for centre in self.at)
        return (x, y), pi / 2 + rng.gauss(0, self.mess / 36)

    def take_all(self) -> list[Card]:
        cards, self.cards = [lying.card for lying in self.cards], []
        return cards


@dataclass(eq=False)
class Arm:
    shoulder: Point
    rest: Point
    spread: bool = False
    holding: list[Card] = field(default_factory=list)
    face_up: bool = True
    card_radians: float = pi / 2
    _path: tuple[Point, Point, float, float] | None = None

    def at(self, t: float) -> Point:
        if self._path is None:
            return self.rest
        (x0, y0), (x1, y1), start, seconds = self._path
        along = min(max((t - start) / seconds, 0), 1)
        eased = along * along * (3 - 2 * along)
        return x0 + (x1 - x0) * eased, y0 + (y1 - y0) * eased

    def radians(self, t: float) -> float:
        x, y = self.at(t)
        return atan2(x - self.shoulder[0], self.shoulder[1] - y)

    def reach(self, to: Point, t: float, pace: float = 1, seconds: float | None = None) -> float:
        """Set off, and say how long it will take."""
        seconds = seconds or (0.13 + dist(self.at(t), to) / 1500) / pace
        self._path = self.at(t), to, t, seconds
        return seconds


class Side:
    """One player's half of the table."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        out = -1 if seat == "north" else 1  # Towards the player. Their right hand is then towards -out in y.
        self.pile = Heap((0, -out * 66), mess=7)
        self.button = (0.0, -out * 178.0)
        self.row = [Heap((out * 244, y), mess=2.2) for y in (-117, -39, 39, 117)]
        self.hand = Heap((out * 338, out * 184), mess=1.2, face_up=False)
        self.playing_arm = Arm((out * 760, out * 70), rest=(out * 352, out * 50))
        self.slapping_arm = Arm((out * 700, -out * 260), rest=(out * 440, -out * 190), spread=True)

    @property
    def cards_left(self) -> int:
        return sum(len(heap.cards) for heap in (*self.row, self.hand)) + len(self.playing_arm.holding)
