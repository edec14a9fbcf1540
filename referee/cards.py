"""Playing cards, and the ways people type them."""

import re
from typing import Self

from referee.phrases import phrase

RANKS = "A23456789TJQK"
SUITS = "CDHS"

_SUIT_SIGNS = dict(zip(SUITS, "♣♦♥♠", strict=True))
_TYPED_SUITS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, " \ufe0e\ufe0f")  # Phones add a variation selector to ♥.


class Card(str):
    """A rank and a suit, such as `TH`, or the joker, `JK`. Takes `10h`, `Th` and `10♥` alike."""

    __slots__ = ()

    def __new__(cls, typed: str) -> Self:
        code = typed.translate(_TYPED_SUITS).upper().replace("10", "T")
        if not re.fullmatch(f"[{RANKS}][{SUITS}]|JK", code):
            raise ValueError(
                phrase("unknown card %(typed)r: write a rank and a suit, such as 7S, 10h or Q♥", typed=typed[:20])
            )
        return super().__new__(cls, code)

    @property
    def rank(self) -> str:
        """One of `RANKS`, or `JK` for the joker."""
        return "JK" if self == "JK" else self[0]

    @property
    def suit(self) -> str:
        """One of `SUITS`, or nothing for the joker."""
        return "" if self == "JK" else self[1]

    @property
    def label(self) -> str:
        """The card as people write it: `10♥`."""
        return "Joker" if self == "JK" else self.rank.replace("T", "10") + _SUIT_SIGNS[self.suit]


JOKER = Card("JK")
DECK = tuple(Card(rank + suit) for suit in SUITS for rank in RANKS)
