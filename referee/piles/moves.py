"""Everything that can happen in a game: the lines of a transcript. See docs/reference/transcripts.md."""

from collections.abc import Iterable
from itertools import groupby
from operator import not_
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from referee import moves
from referee.fields import MatchLength, Name, Number, PlainCard, Record, Seconds
from referee.moves import Move
from referee.phrases import phrase
from referee.piles.corrections import Correction
from referee.piles.rules import Rules
from referee.precision import Precision

Source = Literal["row", "hand", "other_row"]
_Cards = Annotated[tuple[PlainCard, ...], Field(max_length=52)]


class Handicap(Record):
    """`player` is dealt `cards` fewer, which the other gets. In a race, the other's slap counts as `ms` later."""

    player: Name
    cards: Annotated[int, Field(ge=0, le=12), Number] = 0
    ms: Annotated[float, Field(ge=0, le=500), Number] = 0


class Start(moves.Start):
    players: tuple[Name, Name] = ("north", "south")
    rules: Rules = Rules()
    watched: bool = False
    filmed: bool = False
    camera_lag_s: Annotated[float, Field(ge=0, le=1), Number] = Field(default=0, exclude_if=not_)  # At the most.
    buttons_alone: bool = Field(default=False, exclude_if=not_)  # With no camera, only slaps and the win are known.
    handicap: Handicap | None = Field(default=None, exclude_if=not_)
    best_of: MatchLength | None = Field(default=None, exclude_if=not_)  # In place of the house rule.

    cards_each: ClassVar[int]
    side_cards: ClassVar[int]  # Dealt to nobody, to be flipped. With none, players flip their own cards.
    has_rows: ClassVar[bool]  # Without rows, cards are held out of sight and played one at a time.
    has_races: ClassVar[bool]

    @field_validator("rules", mode="before")
    @classmethod
    def _this_games_rules(cls, rules: object) -> object:
        """A table has one set of house rules, of which each game takes those that it knows."""
        known = type(cls.model_fields["rules"].default).model_fields
        return rules.model_dump(include=set(known)) if isinstance(rules, Rules) else rules

    @model_validator(mode="after")
    def _two_people(self) -> Self:
        if self.players[0].casefold() == self.players[1].casefold():
            raise ValueError(phrase("the two players need different names"))
        if self.handicap and self.handicap.player not in self.players:
            raise ValueError(phrase("the handicap is for one of the two players"))
        return self

    def dealt_to(self, player: str) -> int:
        if not (handicap := self.handicap):
            return self.cards_each
        return self.cards_each + handicap.cards * (-1 if player == handicap.player else 1)

    def head_start_ms(self, player: str) -> float:
        return self.handicap.ms if self.handicap and player == self.handicap.player else 0

    def other(self, player: str) -> str:
        return self.players[player == self.players[0]]


class Flip(Move):
    event: Literal["flip"] = "flip"
    pile: Name
    card: PlainCard | None
    giver: Name | None = Field(default=None, alias="from")
    after: Seconds | None = None
    held_until: Seconds | None = None


class Play(Move):
    event: Literal["play"] = "play"
    player: Name | None
    pile: Name | None
    cards: _Cards
    after: Seconds | None = None
    held_until: Seconds | None = None
    sure: bool = True
    taken_from: Source | None = None


class Slap(Move):
    event: Literal["slap"] = "slap"
    player: Name
    held_until: Seconds | None = None
    exact: bool = True
    doubtful: bool = False
    sure: bool = True
    decided: Literal["won", "false"] | None = None
    precision: Precision | None = Field(default=None, exclude_if=not_)


class Row(Move):
    event: Literal["row"] = "row"
    player: Name
    piles: tuple[_Cards, ...] = Field(max_length=26)
    sure: bool = True
    whole: bool = True  # Otherwise a pile of it may have been out of sight.


class TakeBack(Move):
    event: Literal["take_back"] = "take_back"
    player: Name
    cards: _Cards
    pile: Name | None = None

    @model_validator(mode="after")
    def _says_what(self) -> Self:
        if not self.cards and not self.pile:
            raise ValueError(phrase("a take_back names its cards or, for a card that was not seen, its pile"))
        return self


class PickUp(Move):
    event: Literal["pick_up"] = "pick_up"
    player: Name | None = None
    pile: Name | None = None
    leaves: _Cards = ()
    sure: bool = True
    as_ruled: bool = False  # Its player is whoever had been told to, and was not seen.


class Award(Move):
    event: Literal["award"] = "award"
    player: Name


class NoCall(Move):
    """The microphone caught no call in the race that began `at`."""

    event: Literal["no_call"] = "no_call"
    at: Seconds


class Question(Move):
    event: Literal["question"] = "question"
    player: Name


class Answer(Move):
    event: Literal["answer"] = "answer"
    player: Name
    out_of_cards: bool


MOVES = Row | TakeBack | PickUp | Flip | Play | Slap | Award | NoCall | Question | Answer | Correction

_AT_ONE_TIME = ("take_back", "pick_up", "row", "flip", "play", "slap", "no_call", "award", "question", "answer")


def taken_at(move: Move) -> float:
    """A slap waits for the camera to show what lay under the hands, and a card in doubt for what is seen next."""
    return max(move.t, move.held_until or 0) if isinstance(move, Slap | Flip | Play) else move.t


def earliest(move: Move) -> float:
    """A card may have landed at any time since its pile was last seen without it."""
    return min(move.after, move.t) if isinstance(move, Flip | Play) and move.after is not None else move.t


def order(move: Move) -> tuple[float, int, str, str]:
    """Sorts moves the same way however they arrive, and by their cards before their players so as to favour neither."""
    if move.corrects:  # Those made at one time keep their order, since an undo counts them.
        return move.t, len(_AT_ONE_TIME), "", ""
    cards = move.model_dump_json(include={"card", "cards", "piles"})
    return taken_at(move), _AT_ONE_TIME.index(move.event), cards, move.model_dump_json()


def in_order(moves: Iterable[Move]) -> list[Move]:
    """By `order`, which is slow, and so is left to settle ties."""
    at_each_time = (list(tied) for _, tied in groupby(sorted(moves, key=taken_at), taken_at))
    return [move for tied in at_each_time for move in (sorted(tied, key=order) if tied[1:] else tied)]
