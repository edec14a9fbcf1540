"""What lies on the simulated table, in millimetres from its middle. North sits towards negative x."""

from dataclasses import dataclass, field
from math import inf, pi
from random import Random

from cardref.sim.scene import CARD_MM, Point
from referee.cards import Card
from vision.geometry import Quad, turned_rectangle


def _within(value: float, limit: float) -> float:
    return max(min(value, limit), -limit)


@dataclass(frozen=True, eq=False)
class Path:
    start: Point
    end: Point
    since: float = -inf
    until: float = -inf

    def along(self, t: float) -> float:
        """The share of the way that has been covered."""
        return 1 if t >= self.until else self._eased(max((t - self.since) / (self.until - self.since), 0))

    def _eased(self, time: float) -> float:
        return time * time * (3 - 2 * time)

    def at(self, t: float) -> Point:
        if t >= self.until:
            return self.end
        (x0, y0), (x1, y1), along = self.start, self.end, self.along(t)
        return x0 + (x1 - x0) * along, y0 + (y1 - y0) * along


class Glide(Path):
    """The path of something thrown, which starts at full speed."""

    def _eased(self, time: float) -> float:
        return time * (2 - time)


@dataclass(eq=False)
class Lying:
    """A card that was let go at `laid_at`, and may slide before it rests."""

    card: Card
    path: Path
    radians: float
    laid_at: float
    spin: float = 0  # How far it is from `radians` at the start of its path.

    def corners(self, t: float) -> Quad:
        return turned_rectangle(*self.path.at(t), *CARD_MM, self.radians + self.spin * (1 - self.path.along(t)))

    def push(self, path: Path, radians: float) -> None:
        """Along the path, to the nearer of the two angles at which it lies that way."""
        self.spin = (self.radians - radians + pi / 2) % pi - pi / 2
        self.path, self.radians = path, self.radians - self.spin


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
