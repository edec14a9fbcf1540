"""Keeps track of the cards in one player's place, from one sighting to the next."""

from dataclasses import dataclass
from math import dist, inf
from statistics import fmean

from referee.bridge.seats import Seat
from referee.cards import Card
from referee.log import Lying, Sighting

_SAME_SPOT = 0.3  # Card lengths. A bumped camera shifts the picture by less.
_UNMOVED = 0.1  # Or a card that is read may be a new one, on top of what was not.


@dataclass(frozen=True)
class Spot:
    centre_px: tuple[float, float]
    length_px: float

    @classmethod
    def of(cls, lying: Lying) -> "Spot":
        corners = lying.corners_px
        xs, ys = zip(*corners, strict=True)
        return cls((fmean(xs), fmean(ys)), max(dist(corners[0], corners[1]), dist(corners[1], corners[2]), 1))

    def lengths_to(self, other: "Spot") -> float:
        return dist(self.centre_px, other.centre_px) / max(self.length_px, other.length_px)


@dataclass(eq=False)
class Seen:
    """A card that came between `after` and `by`, and was reported at `t`. It keeps its name if it gets covered."""

    seat: Seat
    card: Card | None
    spot: Spot
    after: float
    by: float
    t: float
    legible: bool
    left_at: float = inf
    counted: bool = False
    in_order: bool = True
    uncovered: bool = False  # It showed as a played card left, and may have lain under that.
    was: "Seen | None" = None  # The card that was counted unread on this spot.

    @property
    def gone(self) -> bool:
        return self.left_at < inf

    def may_lie_under(self, other: "Seen") -> bool:
        return self.by <= other.by and self.spot.lengths_to(other.spot) < 1


class Place:
    """`cards` are those last seen. `visit` is when a hand last came and went, and found and left the place empty."""

    def __init__(self, seat: Seat) -> None:
        self.seat, self.hidden, self.ever_seen = seat, True, False
        self.cards: list[Seen] = []
        self.visit = -inf, -inf
        self._hidden_since = -inf
        self._passed_over: dict[Card | None, Seen] = {}  # Such a card that shows again has only been covered.

    def shows(self, seen: Seen) -> bool:
        return not self.hidden and seen in self.cards

    def see(self, shown: Sighting) -> list[Seen]:
        """Gives the cards that are new."""
        if shown.hidden:
            self.hidden, self._hidden_since = True, self._hidden_since if self.hidden else shown.since
            return []
        after = self._hidden_since if self.hidden else shown.since
        if self.hidden and self.ever_seen and not self.cards and not shown.cards:
            self.visit = after, shown.since
        before, unmatched, self.cards = self.cards, list(self.cards), []
        known = {seen.card for seen in before if seen.card}
        for lying in sorted(shown.cards, key=lambda lying: (lying.card not in known, lying.card is None)):
            new = Seen(self.seat, lying.card, Spot.of(lying), after, shown.since, shown.t, lying.card is not None)
            if old := _the_same(new, unmatched):
                unmatched.remove(old)
            self.cards.append(seen := _merged(old, new) if old else new)
            if (earlier := self._passed_over.pop(seen.card, None)) and earlier.spot.lengths_to(seen.spot) < _SAME_SPOT:
                seen.after, seen.by, seen.uncovered = earlier.after, earlier.by, earlier.uncovered
        for seen in before:
            seen.left_at = inf if seen in self.cards else shown.t
        self._passed_over |= {seen.card: seen for seen in before if seen.card and seen.gone and not seen.counted}
        self.hidden, self.ever_seen = False, True
        for seen in self.cards:
            seen.uncovered |= seen.t == shown.t and any(old.counted and old.gone for old in before)
        return [seen for seen in self.cards if seen not in before]


def _the_same(new: Seen, earlier: list[Seen]) -> Seen | None:
    if new.card and (named := [old for old in earlier if old.card == new.card]):
        return named[0]
    near = [old for old in earlier if not (old.card and new.card) and old.spot.lengths_to(new.spot) < _SAME_SPOT]
    return min(near, key=lambda old: old.spot.lengths_to(new.spot), default=None)


def _merged(old: Seen, new: Seen) -> Seen:
    moved = old.spot.lengths_to(new.spot) >= (_UNMOVED if new.card and not old.card else _SAME_SPOT)
    if new.card and not old.card:
        if old.counted:
            new.was = old
            return new
        old.card, old.t = new.card, new.t
    if moved and not old.counted:
        # One of dummy's that had strayed here may now be played.
        old.after, old.by, old.t, old.uncovered = new.after, new.by, new.t, False
    old.spot, old.legible = new.spot, new.legible
    return old
