"""What cards are called, in phrases that the dashboard can translate."""

from referee.cards import JOKER, Card
from referee.phrases import phrase

_RANKS = {"A": phrase("ace"), "T": "10", "J": phrase("jack"), "Q": phrase("queen"), "K": phrase("king")}
_OPENING_RANKS = {"A": phrase("Ace"), "T": "10", "J": phrase("Jack"), "Q": phrase("Queen"), "K": phrase("King")}
_SUITS = {"C": phrase("clubs"), "D": phrase("diamonds"), "H": phrase("hearts"), "S": phrase("spades")}
_INDICES = {"A": phrase("A%(suit)s"), "J": phrase("J%(suit)s"), "Q": phrase("Q%(suit)s"), "K": phrase("K%(suit)s")}


def rank_name(rank: str, opens_sentence: bool = False) -> str:
    return (_OPENING_RANKS if opens_sentence else _RANKS).get(rank, rank)


def rank_label(rank: str) -> str:
    """As printed in a card's corner: a jack is `J`, or in Swedish `Kn`."""
    return _INDICES[rank].filled(suit="") if rank in _INDICES else rank_name(rank)


def suit_name(suit: str) -> str:
    return _SUITS[suit]


def card_label(card: Card) -> str:
    return _INDICES[card.rank].filled(suit=card.label[-1]) if card.rank in _INDICES else card.label


def card_name(card: Card) -> str:
    if card == JOKER:
        return phrase("joker")
    return phrase("%(rank)s of %(suit)s", rank=rank_name(card.rank), suit=_SUITS[card.suit])
