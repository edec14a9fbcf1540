"""Joins the glances at a lane into trips to a pile, and says whether the hand held a card there and back."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

from referee.log import Reach, Seat
from vision.table.lanes import Glance

_A_CARD = 0.07  # Paper, in square card lengths.
_FINGERS_SHOW, _NO_CARD = 0.19, 0.05  # Card lengths into the lane, and paper for each of them.
_TWO_ARMS = 1.22  # Times the usual breadth.
_ON_THE_WAY_S, _TO_FETCH_ANOTHER_S = 0.3, 0.12
_CHANGED_ITS_MIND_S = 0.09  # At a second pile for longer than it takes to pass over it.


@dataclass(eq=False)
class Trip:
    """The glances at a hand on its way in, at the piles, and on its way back."""

    seat: Seat
    coming: list[Glance]
    since: float
    until: float
    there: list[Glance] = field(default_factory=list)
    going: list[Glance] = field(default_factory=list)
    two_arms: bool = False

    @property
    def middle(self) -> float:
        return (self.since + self.until) / 2

    def add(self, glance: Glance) -> None:
        self.until = self.until if self.going else glance.t
        (self.there if glance.pile else self.going).append(glance)
        for summary in ("piles", "reach"):
            vars(self).pop(summary, None)

    @cached_property
    def piles(self) -> list[Seat]:
        """Where it stopped, as opposed to passing over."""
        frames = Counter(glance.pile for glance in self.there)
        turn = self.there[len(self.there) // 2].pile
        step_s = (self.there[-1].t - self.there[0].t) / max(len(self.there) - 1, 1)
        return [pile for pile in frames if pile and (pile == turn or (frames[pile] - 1) * step_s > _CHANGED_ITS_MIND_S)]

    def _holds_a_card(self, in_the_open: Sequence[Glance], at_the_pile: Glance) -> bool | None:
        glare = min(glance.paper or 0 for glance in self.there)  # A white cuff looks like paper.
        seen = [(glance.depth, glance.paper) for glance in in_the_open if glance.paper is not None]
        if any(paper >= _A_CARD + glare * depth / at_the_pile.depth for depth, paper in seen):
            return True
        if any(depth >= _FINGERS_SHOW for depth, _ in seen) and all(paper <= _NO_CARD * depth for depth, paper in seen):
            return False
        return True if (at_the_pile.paper or 0) >= _A_CARD + 2 * glare else None

    @cached_property
    def reach(self) -> Reach:
        if len(self.piles) > 1:
            return Reach(seat=self.seat, since=self.since, until=self.until)
        came = self._holds_a_card(self.coming, self.there[0])
        straight_back = [glance for glance in self.going if glance.t - self.there[-1].t < _TO_FETCH_ANOTHER_S]
        left = self._holds_a_card(straight_back, self.there[-1]) if self.going else None
        if self.two_arms:  # The first hand goes back alongside the second arm, so all of the later half must be clear.
            later = self.there[len(self.there) // 2 :]
            clear = left is False and all(glance.paper is not None and glance.paper < _A_CARD for glance in later)
            came, left = came or None, False if clear else None
        return Reach(
            seat=self.seat,
            since=self.since,
            until=self.until,
            two_hands=self.two_arms,
            came_with_a_card=came,
            left_with_a_card=left,
        )


class Trips:
    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self.all: deque[Trip] = deque(maxlen=12)
        self._coming: list[Glance] = []
        self._breadths: deque[float] = deque(maxlen=61)
        self._last = Glance(0)

    def note(self, glance: Glance | None) -> None:
        """Without a glance, a trip ends with nothing known of its way back."""
        glance = glance or Glance(self._last.t)
        last, self._last = self._last, glance
        trip = self.all[-1] if self.all else None
        if glance.pile:
            if trip is None or not last.pile:
                coming = [each for each in self._coming if glance.t - each.t < _ON_THE_WAY_S]
                trip = Trip(self._seat, coming, glance.t, glance.t)
                self.all.append(trip)
            trip.add(glance)
            self._coming = []
            self._breadths.append(glance.breadth)
            usual = median(self._breadths)
            trip.two_arms |= min(glance.breadth, last.breadth) > _TWO_ARMS * usual
        elif trip and (last.pile or (trip.going and trip.going[-1] is last and glance.depth < last.depth)):
            trip.add(glance)
        else:
            self._coming = [*self._coming[-8:], glance] if glance.depth else []
