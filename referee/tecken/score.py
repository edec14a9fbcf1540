"""The cards that each team has won."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from referee.cards import Card
from referee.tecken.rules import face_value


@dataclass(frozen=True)
class Score:
    """`owed` counts the cards that a team has won and not yet shown. Those in `asked` have been asked to name one.

    `strays` were laid in the place of a team that was owed none, and have not been scored since.
    """

    cards: Mapping[str, tuple[Card, ...]]
    owed: Mapping[str, int]
    asked: frozenset[str] = frozenset()
    strays: tuple[Card, ...] = ()

    @classmethod
    def opening(cls, teams: tuple[str, str]) -> Self:
        return cls(dict.fromkeys(teams, ()), dict.fromkeys(teams, 0))

    @property
    def totals(self) -> dict[str, int]:
        return {team: sum(map(face_value, cards)) for team, cards in self.cards.items()}

    @property
    def owed_a_card(self) -> list[str]:
        return [team for team, cards in self.owed.items() if cards]

    @property
    def leader(self) -> str | None:
        totals = self.totals
        return max(totals, key=totals.__getitem__) if len(set(totals.values())) > 1 else None

    def holder(self, card: Card) -> str | None:
        return next((team for team, cards in self.cards.items() if card in cards), None)

    def owing(self, team: str, cards: int) -> Self:
        return replace(self, owed={**self.owed, team: self.owed[team] + cards})

    def asking(self, team: str) -> Self:
        return replace(self, asked=self.asked | {team})

    def with_stray(self, card: Card) -> Self:
        return self if card in self.strays or self.holder(card) else replace(self, strays=(*self.strays, card))

    def scoring(self, team: str, card: Card) -> Self:
        return replace(
            self.owing(team, -1),
            cards={**self.cards, team: (*self.cards[team], card)},
            asked=self.asked - {team},
            strays=tuple(stray for stray in self.strays if stray != card),
        )
