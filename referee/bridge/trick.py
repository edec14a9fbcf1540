"""One trick, as far as it was seen. Whatever rests on something unseen is None."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from referee.bridge.hands import RANKS_ASCENDING
from referee.bridge.seats import Seat
from referee.cards import Card


@dataclass(frozen=True)
class Trick:
    number: int
    trumps: str | None
    due: Seat | None  # The rightful leader: declarer's left-hand opponent, and then each trick's winner.
    cards: dict[Seat, Card | None]  # In the order that they came. None is a card that was not read.
    unordered: frozenset[Seat] = frozenset()  # Whose cards may have come earlier or later than that.

    @property
    def complete(self) -> bool:
        return len(self.cards) == len(Seat)

    @property
    def leader(self) -> Seat | None:
        """Where the order was not seen, the rightful leader is taken to have led."""
        first = next(iter(self.cards), None)
        return self.due if first is None or first in self.unordered else first

    @property
    def out_of_turn(self) -> bool:
        return self.due is not None and self.leader is not self.due

    @property
    def lead(self) -> Card | None:
        return self.cards.get(self.leader) if self.leader else None

    @property
    def _maybe_first(self) -> list[Card | None]:
        return [self.cards[seat] for seat in takewhile(self.unordered.__contains__, self.cards)]

    @property
    def suit_is_certain(self) -> bool:
        """Whether every card that may have come first is of the lead's suit."""
        return all(card and self.lead and card.suit == self.lead.suit for card in self._maybe_first)

    @property
    def turn(self) -> Seat | None:
        if self.leader is None:
            return None
        return next((seat for seat in map(self.leader.clockwise, range(4)) if seat not in self.cards), None)

    @cached_property
    def winner(self) -> Seat | None:
        winners = {self._winner_if_led(card) for card in ([self.lead] if self.lead else self.cards.values())}
        return winners.pop() if len(winners) == 1 else None

    def may_have_been_won_by(self, player: Seat) -> bool:
        """If it was not the rightful leader who led."""
        return player in map(self._winner_if_led, self._maybe_first)

    def _winner_if_led(self, lead: Card | None) -> Seat | None:
        """The highest trump wins, or else the highest card of the suit led."""
        read = {seat: card for seat, card in self.cards.items() if card}
        if not lead or len(read) < len(Seat):
            return None

        def strength(player: Seat) -> tuple[bool, bool, int]:
            card = read[player]
            return card.suit == self.trumps, card.suit == lead.suit, RANKS_ASCENDING.index(card.rank)

        return max(read, key=strength)
