"""What teams and piles are called, in phrases that the dashboard can translate."""

from collections.abc import Iterable

from referee.card_words import card_label
from referee.cards import Card
from referee.phrases import joined, phrase
from referee.tecken.rules import Pile

_UNNAMED = {"red": phrase("red"), "blue": phrase("blue")}
_PILES = {"left": phrase("the left pile"), "right": phrase("the right pile"), None: phrase("the last card")}


def called(team: str) -> str:
    """A team that gave no name goes by its colour, which is a word to translate. No other name is."""
    return _UNNAMED.get(team, team)


def pile_name(pile: Pile | None) -> str:
    return _PILES[pile]


def listed(cards: Iterable[Card]) -> str:
    return joined(phrase("%(first)s %(second)s"), map(card_label, cards))
