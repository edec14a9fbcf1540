"""Changes on the centre piles that have been seen but not yet explained."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from referee.cards import Card
from referee.log import Reach, Seat
from referee.stress.reaches import (
    brought_nothing_back,
    laid_a_card,
    laid_nothing,
    lingered,
    may_have_taken_a_card,
    middle,
    one_hand,
    took_a_card,
)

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

    @cached_property
    def layings(self) -> tuple[Reach, ...]:
        """The reaches that may have left a card here."""
        return tuple(reach for reach in self.reaches if not laid_nothing(reach)) or self.reaches

    @property
    def reached_from(self) -> set[Seat]:
        return {reach.seat for reach in self.layings}

    @property
    def one_card_only(self) -> bool:
        """One hand came, once and briefly."""
        return len(self.layings) == 1 and one_hand(self.layings[0]) and not lingered(self.layings[0])

    @property
    def only_taken_from_by(self) -> Seat | None:
        """Whose hand took a card away, if no hand left one."""
        takers = {reach.seat for reach in self.reaches if took_a_card(reach)}
        return takers.pop() if len(takers) == 1 and all(map(laid_nothing, self.reaches)) else None

    @property
    def all_came_empty(self) -> bool:
        return bool(self.reaches) and all(reach.came_with_a_card is False for reach in self.reaches)

    def _by(self, seat: Seat) -> list[Reach]:
        return [reach for reach in self.layings if reach.seat == seat]

    def cards_laid_by(self, seat: Seat) -> int:
        """At the least."""
        return sum(map(laid_a_card, self._by(seat)))

    def most_cards_by(self, seat: Seat) -> float:
        return sum(1 if one_hand(reach) and not lingered(reach) else inf for reach in self._by(seat))

    def delivered(self, seat: Seat) -> bool:
        """Whatever this player's hands brought seems to have stayed here."""
        return bool(self._by(seat)) and all(map(brought_nothing_back, self._by(seat)))

    def left_empty(self, seat: Seat) -> bool:
        return bool(self._by(seat)) and all(reach.left_with_a_card is False for reach in self._by(seat))

    def may_have_reached(self, seat: Seat) -> bool:
        """Where no hand at all was noticed, that says nothing about either player."""
        return not self.reaches or seat in self.reached_from

    def may_have_laid(self, seat: Seat) -> bool:
        """A hand that only swept across the pile left nothing on it."""
        return not self.reaches or any(reach.until - reach.since > _SWEEP_S for reach in self._by(seat))

    def may_have_taken(self, seat: Seat) -> bool:
        return not self.reaches or any(may_have_taken_a_card(reach) for reach in self.reaches if reach.seat == seat)

    def first_reach(self, seat: Seat) -> float:
        return min((reach.since for reach in self._by(seat)), default=inf)

    def earliest_by(self, seat: Seat | None) -> float:
        """The earliest that this player's card can have landed."""
        first = self.first_reach(seat) if seat and self.cards_laid_by(seat) else self.after
        return min(max(first, self.after), self.t)

    def last_reach(self, seat: Seat) -> float:
        return max((reach.since for reach in self._by(seat)), default=-inf)

    def last_laid(self, seat: Seat) -> float:
        """About when this player's hand last came to a stop here."""
        return max(map(middle, self._by(seat)), default=-inf)

    def last_left(self, seat: Seat) -> float:
        """The latest that this player can have let go of a card here."""
        return max((reach.until for reach in self._by(seat)), default=self.t)


class Changes(list[Change]):
    """In order of time. `last_t` is the time of the last that was explained."""

    def __init__(self, piles: Iterable[str]) -> None:
        self.hidden_since: dict[str, float | None] = dict.fromkeys(piles, 0.0)
        self.shaky: set[str] = set()  # Piles whose top card may have been misread.
        self._in_doubt: set[str] = set()
        self.last_t = -inf

    def trust(self, change: Change, *, sure: bool = True, from_a_row: bool = False) -> None:
        """The card is now on top. It is not `sure` if there is more to doubt about it than the reading."""
        self._in_doubt = self._in_doubt - {change.pile} if sure else self._in_doubt | {change.pile}
        trusted = from_a_row or (sure and change.confidence >= CLEARLY_READ)
        self.shaky = self.shaky - {change.pile} if trusted else self.shaky | {change.pile}

    def read_again(self, pile: str, confidence: float) -> None:
        """A clear look at the card that shows on a pile makes up for a doubtful one."""
        if confidence < CLEARLY_READ:
            return
        if waiting := [n for n, change in enumerate(self) if change.pile == pile]:
            self[waiting[-1]] = replace(self[waiting[-1]], confidence=confidence)
        elif pile not in self._in_doubt:
            self.shaky.discard(pile)

    def following(self, change: Change) -> Change | None:
        """The next on the same pile."""
        return next((each for each in self[self.index(change) + 1 :] if each.pile == change.pile), None)

    def first_on(self, pile: str) -> Change | None:
        return next((each for each in self if each.pile == pile), None)

    @property
    def cards(self) -> set[Card | None]:
        return {change.card for change in self}
