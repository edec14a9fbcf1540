"""A game round by round, as its review shows it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from referee.cards import Card
from referee.tecken.rules import face_value
from referee.tecken.rulings import Ruling


@dataclass(frozen=True)
class Haul:
    """A team's cards in one round, with None for one that is yet to be shown, and its total so far."""

    cards: tuple[Card | None, ...]
    total: int


@dataclass(frozen=True)
class Round:
    number: int
    deciding: tuple[Ruling, ...]  # The rulings that paid cards, or might have.
    hauls: tuple[Haul, ...]


def summed_up(rounds: Sequence[Sequence[Ruling]], teams: Iterable[str]) -> list[Round]:
    """Those in which anything has been decided."""
    by_round = zip(rounds, zip(*(_hauls(rounds, team) for team in teams), strict=True), strict=True)
    return [
        Round(number, deciding, hauls)
        for number, (rulings, hauls) in enumerate(by_round, 1)
        if (deciding := tuple(each for each in rulings if each.ruling in ("pile", "dead_heat", "forfeit", "guess")))
    ]


def _hauls(rounds: Sequence[Sequence[Ruling]], team: str) -> list[Haul]:
    """A card that is shown late is put down to the latest round that still lacks one."""
    won: list[list[Card | None]] = []
    for rulings in rounds:
        won.append([])
        for ruling in rulings:
            won[-1] += [None] * ruling.takes.get(team, 0)
            if (ruling.ruling, ruling.player) == ("card", team):
                lacking = next(cards for cards in reversed(won) if None in cards)
                lacking[lacking.index(None)] = ruling.cards[0]
    totals = accumulate(sum(face_value(card) for card in cards if card) for cards in won)
    return [Haul(tuple(cards), total) for cards, total in zip(won, totals, strict=True)]
