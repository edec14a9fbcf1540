"""One card's way to a centre pile: where it came from, and whose hand brought it."""

from math import dist, inf

from referee.log import SEATS, Seat
from vision.tracking.scene import Vector
from vision.tracking.track import Track

LEGIBLE = 0.4
_JUST_SHOWN_S = 0.15

# In card lengths.
_FLOWN, _READ_IN_FLIGHT, _ACROSS_THE_TABLE = 0.45, 0.25, 0.35
_A_STEP, _WITHIN_REACH, _ON_THE_PILE = 0.12, 1.05, 0.75
_MORE_HAND_THAN_CARD = 0.55
_FIRMLY = 1.0  # Of the way to the arm, which grows with each frame in its hand.


class Passage:
    """`since` and `until` are when the card was over the pile. Places are in card lengths from the pile's middle.

    `rivals` are the seats whose hands had been on the pile by the time that the card was read as what it is.
    """

    def __init__(self, track: Track, origin: Vector) -> None:
        self.track, self._origin = track, origin
        self.since, self.until, self.seen_at = inf, -inf, -inf
        self.rivals: set[Seat] = set()
        self.least_cover, self._read_since = 1.0, inf
        self._here = self._before = self._read_at = origin
        self._rank: str | None = None
        self._way = track.grip.way

    def see(self, here: Vector, rank: str | None, hands: set[Seat], t: float) -> None:
        self._before, self._here, self.seen_at = self._here, here, t
        if rank != self._rank or rank is None:  # A track can slip from one card to another.
            self._rank, self._read_at, self.rivals, self.least_cover = rank, here, hands, 1
            self._read_since = t
        if t - self._read_since < _JUST_SHOWN_S / 2:  # Other hands come to it later.
            self._way = self.track.grip.way
        self.least_cover = min(self.least_cover, self.track.cover)

    @property
    def just_shown(self) -> bool:
        return self.seen_at - self._read_since < _JUST_SHOWN_S

    @property
    def first_read_apart(self) -> float:
        return abs(complex(*self._read_at))

    @property
    def over(self) -> bool:
        return self.since < inf

    @property
    def apart(self) -> float:
        return abs(complex(*self._here))

    @property
    def flew(self) -> bool:
        return abs(complex(*self._origin)) > _FLOWN

    @property
    def read_in_flight(self) -> bool:
        return dist(self._read_at, self._here) > _READ_IN_FLIGHT and self.first_read_apart > _READ_IN_FLIGHT

    @property
    def heading_in(self) -> bool:
        """Two more steps like its last would bring it onto the pile."""
        step = self._here - self._before
        nearer = abs(complex(*self._before)) - self.apart > _A_STEP
        on_it = any(abs(complex(*(self._here + step * steps))) < _ON_THE_PILE for steps in (0, 1, 2))
        return nearer and on_it and self.apart < _WITHIN_REACH

    @property
    def heading_out(self) -> bool:
        return self.apart - abs(complex(*self._before)) > _A_STEP and self.track.cover < _MORE_HAND_THAN_CARD

    def plainly_carried(self, southwards: Vector) -> bool:
        """It came all the way from one player's side in that player's hand."""
        came_from, arm = float(self._origin @ southwards), float(self._way @ southwards)
        return abs(came_from) > _WITHIN_REACH and abs(arm) > _FIRMLY and came_from * arm > 0

    def seat(self, southwards: Vector) -> Seat | None:
        """By where it came from, if it was read on the way. Otherwise mostly by the arm that held it."""
        read_from = float(self._read_at @ southwards)
        if abs(read_from) > _ACROSS_THE_TABLE and self.apart < self.first_read_apart:
            return SEATS[read_from > 0]
        came_from = min(max(float(self._origin @ southwards), -1), 1) * self.flew
        along = float(self._way @ southwards) + came_from * 0.15
        return None if abs(along) < 0.04 else SEATS[along > 0]
