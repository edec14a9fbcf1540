"""The packs, the set, and the figures that the rules leave open."""

from collections import Counter
from collections.abc import Collection
from functools import cache
from typing import Annotated, Literal

from pydantic import Field

from referee.cards import DECK, Card
from referee.fields import Number, Record

Pile = Literal["left", "right"]
PILES: tuple[Pile, Pile] = ("left", "right")
COLOURS = ("red", "blue")

SET_SIZE = 4
MOST_IN_A_HAND = 5
RACE_S = 2.0
TOGETHER_MS = 1000  # The most between partners' slaps.

_PLAYING_RANKS = ("J", "Q", "K", "A")


class Rules(Record):
    tie_ms: Annotated[float, Number] = Field(default=2, ge=0, le=100)


@cache
def playing_pack(joker: Card) -> frozenset[Card]:
    """The 16 jacks, queens, kings and aces, and the joker or the ten that stands for it."""
    return frozenset({joker, *(card for card in DECK if card.rank in _PLAYING_RANKS)})


@cache
def score_cards(joker: Card) -> frozenset[Card]:
    return frozenset(DECK) - playing_pack(joker)


def face_value(card: Card) -> int:
    return 10 if card.rank == "T" else int(card.rank)


def short_of_a_set(cards: Collection[Card], joker: Card) -> int:
    """A set is four of a rank, or three and the joker."""
    of_a_rank = Counter(card.rank for card in cards if card != joker)
    return max(0, SET_SIZE - max(of_a_rank.values(), default=0) - (joker in cards))


def holds_a_set(cards: Collection[Card], joker: Card) -> bool:
    return not short_of_a_set(cards, joker)
