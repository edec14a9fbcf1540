"""Everything that can happen in a game: the lines of a transcript. See docs/reference/tecken.md."""

from collections.abc import Mapping
from operator import not_
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator

from referee.cards import JOKER, Card
from referee.fields import AnyCase, CardField, Name
from referee.moves import Move
from referee.phrases import phrase
from referee.precision import Precision
from referee.tecken.rules import COLOURS, MOST_IN_A_HAND, Pile, Rules, playing_pack, score_cards
from referee.zoned import moves as zoned

# People type the joker by its name.
_Card = Annotated[CardField, BeforeValidator(lambda card: JOKER if str(card).strip().lower() == "joker" else card)]
_Pile = Annotated[Pile, AnyCase]


class Start(zoned.Start):
    """`teams` are in the order of `COLOURS`. A game is `watched` if it is refereed at the table, and not typed."""

    game: Literal["tecken"] = "tecken"
    teams: tuple[Name, Name] = COLOURS
    joker: _Card = JOKER
    rules: Rules = Rules()
    watched: bool = True

    @field_validator("teams", mode="before")
    @classmethod
    def _by_colour(cls, teams: object) -> object:
        """A form names the teams by colour, since it may leave out either."""
        if isinstance(teams, dict) and set(teams) <= set(COLOURS):
            return [teams.get(colour, colour) for colour in COLOURS]
        return teams

    @field_validator("teams")
    @classmethod
    def _two_teams(cls, teams: tuple[str, str]) -> tuple[str, str]:
        if len({team.casefold() for team in teams}) == 1:
            raise ValueError(phrase("the two teams need different names"))
        return teams

    @field_validator("joker")
    @classmethod
    def _joker_or_ten(cls, card: Card) -> Card:
        if card != JOKER and card.rank != "T":
            raise ValueError(phrase("should be JK or a ten, not %(card)s", card=card))
        return card

    @property
    def playing_pack(self) -> frozenset[Card]:
        return playing_pack(self.joker)

    @property
    def score_cards(self) -> frozenset[Card]:
        return score_cards(self.joker)

    def opponents(self, team: str) -> str:
        return self.teams[team == self.teams[0]]

    def colour(self, team: str) -> str:
        return COLOURS[team != self.teams[0]]


class Lap(zoned.Move):
    """Everyone has taken and passed a card."""

    event: Literal["lap"] = "lap"


class Slap(zoned.Move):
    event: Literal["slap"] = "slap"
    team: Name
    pile: _Pile
    exact: bool = True  # Stamped at the button itself.
    doubtful: bool = False  # The stamp may be late, or another slap lost.
    precision: Precision | None = Field(default=None, exclude_if=not_)


class Close(zoned.Move):
    """A race's time has run out. Any later move says as much, so a typed game needs none."""

    event: Literal["close"] = "close"


class Show(zoned.Move):
    """None is a card that was not read. With no cards at all, the team says that it has no set."""

    event: Literal["show"] = "show"
    team: Name
    cards: tuple[_Card | None, ...] = Field(max_length=MOST_IN_A_HAND)


class Agree(zoned.Move):
    """The players agree that this team has a set or, without a team, that no set is left to show."""

    event: Literal["agree"] = "agree"
    team: Name | None = None


class Award(zoned.Move):
    """The players agree that this team, or neither, was first: on this pile or, without a pile, of all."""

    event: Literal["award"] = "award"
    team: Name | None = None
    pile: _Pile | None = None


class Waive(zoned.Move):
    """The players agree that the slaps were an accident."""

    event: Literal["waive"] = "waive"


class Take(zoned.Move):
    """A card that the team has won, or None for one that was not read."""

    event: Literal["take"] = "take"
    team: Name
    card: _Card | None

    @property
    def own_cards(self) -> tuple[Card, ...]:
        return (self.card,) if self.card else ()

    def with_cards(self, instead: Mapping[Card, Card | None]) -> Self:
        return self.model_copy(update={"card": self.card and instead.get(self.card, self.card)})


class Guess(zoned.Move):
    event: Literal["guess"] = "guess"
    team: Name
    right: bool


MOVES = Lap | Slap | Close | Show | Agree | Award | Waive | Take | Guess

_AT_ONE_TIME = (Lap, Slap, Close, Show, Agree, Award, Waive, Guess, Take)


def order(move: Move) -> tuple[float, int]:
    """Typed times are rough, so moves that share one are taken in the order of a round."""
    return move.t, _AT_ONE_TIME.index(type(move))
