"""Who was dealt which card, as far as that is known."""

from collections.abc import Collection, Iterable

from referee.bridge.seats import Seat
from referee.card_words import card_label
from referee.cards import DECK, JOKER, Card
from referee.moves import ImpossibleMoveError
from referee.phrases import phrase

CARDS_EACH = 13
RANKS_ASCENDING = "23456789TJQKA"
SUITS_DESCENDING = "SHDC"
OPENING_GUIDE = 12

_POINTS = {"A": 4, "K": 3, "Q": 2, "J": 1}


def high_card_points(cards: Iterable[Card]) -> int:
    return sum(_POINTS.get(card.rank, 0) for card in cards)


def by_suit(cards: Iterable[Card]) -> dict[str, list[Card]]:
    """As a hand is written: spades first, and each suit from the top."""
    ranked = sorted(cards, key=lambda card: -RANKS_ASCENDING.index(card.rank))
    return {suit: [card for card in ranked if card.suit == suit] for suit in SUITS_DESCENDING}


class Hands:
    """`dealt` has the cards that were seen. Three whole hands give away the fourth."""

    def __init__(self) -> None:
        self._seen: dict[Seat, frozenset[Card]] = dict.fromkeys(Seat, frozenset())
        self.dealt = self._seen

    def see(self, player: Seat, cards: Collection[Card], instead_of: Collection[Card] = ()) -> None:
        """Raises ImpossibleMoveError, and then changes nothing."""
        if JOKER in cards:
            raise ImpossibleMoveError(phrase("bridge is played without jokers"))
        for seat, hand in self._seen.items():
            if seat is not player and (both := hand.intersection(cards)):
                cause = phrase("%(card)s belongs to %(owner)s, not to %(player)s")
                raise ImpossibleMoveError(
                    cause.filled(card=card_label(min(both)), owner=seat.label, player=player.label)
                )
        hand = self._seen[player].difference(instead_of).union(cards)
        if len(hand) > CARDS_EACH:
            raise ImpossibleMoveError(phrase("%(player)s would have more than 13 cards", player=player.label))
        self.dealt = self._seen = self._seen | {player: hand}
        if len(incomplete := [seat for seat in Seat if len(self._seen[seat]) < CARDS_EACH]) == 1:
            others = (self._seen[seat] for seat in Seat if seat not in incomplete)
            self.dealt = self._seen | {incomplete[0]: frozenset(DECK).difference(*others)}
