"""Changes on the centre piles that have been seen but not yet explained."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

from referee.cards import Card
from referee.log import Reach, Seat

CLEARLY_READ = 0.8
_SWEEP_S = 0.05


@dataclass(frozen=True, eq=False)
class Change:
    """A centre pile came to show `card`, or nothing, between `after` and `t`."""

    pile: str
    card: Card | None
    after: float
    t: float
    confidence: float = 1
    reaches: tuple[Reach, ...] = ()

    @property
    def reached_from(self) -> set[Seat]:
        return {reach.seat for reach in self.reaches}

    def may_have_reached(self, seat: Seat) -> bool:
        """Where no hand at all was noticed, that says nothing about either player."""
        return not self.reaches or seat in self.reached_from

    def may_have_laid(self, seat: Seat) -> bool:
        """A hand that only swept across the pile left nothing on it."""
        stays = (reach.until - reach.since for reach in self.reaches if reach.seat == seat)
        return not self.reaches or max(stays, default=0) > _SWEEP_S

    def first_reach(self, seat: Seat) -> float:
        return min((reach.since for reach in self.reaches if reach.seat == seat), default=inf)

    def last_reach(self, seat: Seat) -> float:
        return max((reach.since for reach in self.reaches if reach.seat == seat), default=-inf)

    def last_left(self, seat: Seat) -> float:
        """The latest that this player can have let go of a card here."""
        return max((reach.until for reach in self.reaches if reach.seat == seat), default=self.t)


class Changes(list[Change]):
    """In order of time. `last_t` is the time of the last that was explained."""

    def __init__(self, piles: Iterable[str]) -> None:
        self.hidden_since: dict[str, float | None] = dict.fromkeys(piles, 0.0)
        self.shaky: set[str] = set()  # Piles whose top card may have been misread.
        self.last_t = -inf

    def trust(self, change: Change, trusted: bool) -> None:
        self.shaky = self.shaky - {change.pile} if trusted else self.shaky | {change.pile}

    def following(self, change: Change) -> Change | None:
        """The next on the same pile."""
        return next((each for each in self[self.index(change) + 1 :] if each.pile == change.pile), None)

    def first_on(self, pile: str) -> Change | None:
        return next((each for each in self if each.pile == pile), None)

    @property
    def cards(self) -> set[Card | None]:
        return {change.card for change in self}
