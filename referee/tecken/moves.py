"""Everything that can happen in a game: the lines of a transcript. docs/tecken.md explains each field."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator

from referee.cards import JOKER, Card
from referee.fields import AnyCase, CardField, Name, Record, Seconds
from referee.tecken.rules import MOST_IN_A_HAND, Rules

Pile = Literal["left", "right"]

# People type the joker by its name.
_Card = Annotated[CardField, BeforeValidator(lambda card: JOKER if str(card).strip().lower() == "joker" else card)]


class Start(Record):
    t: Seconds = 0
    event: Literal["start"] = "start"
    version: Literal[1] = 1
    game: Literal["tecken"] = "tecken"
    teams: tuple[Name, Name] = ("red", "blue")
    joker: _Card = JOKER
    rules: Rules = Rules()

    @field_validator("teams")
    @classmethod
    def _two_teams(cls, teams: tuple[str, str]) -> tuple[str, str]:
        if len({team.casefold() for team in teams}) == 1:
            raise ValueError("the two teams need different names")
        return teams

    @field_validator("joker")
    @classmethod
    def _joker_or_ten(cls, card: Card) -> Card:
        if card != JOKER and card.rank != "T":
            raise ValueError(f"should be JK or a ten, not {card}")
        return card

    def opponents(self, team: str) -> str:
        return self.teams[team == self.teams[0]]


class Lap(Record):
    """Everyone has taken and passed a card."""

    t: Seconds
    event: Literal["lap"] = "lap"


class _ByATeam(Record):
    t: Seconds
    team: Name


class Slap(_ByATeam):
    event: Literal["slap"] = "slap"
    pile: Annotated[Pile, AnyCase]


class Show(_ByATeam):
    """None is a card that was not read. With no cards at all, the team says that it has no set."""

    event: Literal["show"] = "show"
    cards: tuple[_Card | None, ...] = Field(max_length=MOST_IN_A_HAND)


class Take(_ByATeam):
    """A card that the team has won, or None for one that was not read."""

    event: Literal["take"] = "take"
    card: _Card | None


class Guess(_ByATeam):
    event: Literal["guess"] = "guess"
    right: bool


Move = Lap | Slap | Show | Take | Guess

_AT_ONE_TIME = (Lap, Slap, Show, Guess, Take)


def order(move: Move) -> tuple[float, int]:
    return move.t, _AT_ONE_TIME.index(type(move))
