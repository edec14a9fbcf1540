"""What each country prints in the corner of a card."""

from referee.cards import RANKS

_NUMBERS = ("2", "3", "4", "5", "6", "7", "8", "9", "10")


def _lettering(ace: str, jack: str, queen: str, king: str) -> dict[str, str]:
    return dict(zip(RANKS, (ace, *_NUMBERS, jack, queen, king), strict=True))


LETTERINGS = {
    "english": _lettering("A", "J", "Q", "K"),
    "swedish": _lettering("E", "Kn", "D", "K"),
    "french": _lettering("1", "V", "D", "R"),
    "german": _lettering("A", "B", "D", "K"),
    "dutch": _lettering("A", "B", "V", "H"),
}

INDICES = ("A", *_NUMBERS, "J", "Q", "K", "E", "Kn", "D", "1", "V", "R", "B", "H")
"""The reader's classes, in order. Only V names two ranks: a French jack and a Dutch queen."""
