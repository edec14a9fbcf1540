"""Who was dealt which card, as far as that is known."""

from collections.abc import Iterable, Sequence

from referee.bridge.irregularities import ImpossibleCardError
from referee.bridge.seats import Seat
from referee.cards import DECK, JOKER, Card

CARDS_EACH = 13
RANKS_ASCENDING = "23456789TJQKA"

_POINTS = {"A": 4, "K": 3, "Q": 2, "J": 1}


def high_card_points(cards: Iterable[Card]) -> int:
    return sum(_POINTS.get(card.rank, 0) for card in cards)


class Hands:
    def __init__(self) -> None:
        self.dealt: dict[Seat, set[Card]] = {seat: set() for seat in Seat}

    def see(self, player: Seat, cards: Sequence[Card]) -> None:
        """Raises ImpossibleCardError, and then changes nothing."""
        if JOKER in cards:
            raise ImpossibleCardError("bridge is played without jokers")
        for seat, hand in self.dealt.items():
            if seat is not player and (both := hand.intersection(cards)):
                raise ImpossibleCardError(f"{min(both).label} is {seat.label}'s card, not {player.label}'s")
        if len(self.dealt[player].union(cards)) > CARDS_EACH:
            raise ImpossibleCardError(f"{player.label} would have more than {CARDS_EACH} cards")
        self.dealt[player].update(cards)
        self._complete_the_fourth()

    def _complete_the_fourth(self) -> None:
        incomplete = [hand for hand in self.dealt.values() if len(hand) < CARDS_EACH]
        if len(incomplete) == 1:
            incomplete[0].update(set(DECK).difference(*self.dealt.values()))
