"""What players can put right. A correction is itself a move, made at `t`, about the move or ruling at `at`."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field, TypeAdapter

from referee.fields import Name, PlainCard, Seconds
from referee.history import MOST_CORRECTIONS
from referee.moves import Move


class _Correction(Move):
    t: Seconds = 0

    corrects: ClassVar[bool] = True


class Fix(_Correction):
    """A play or a flip really was these cards, and was plainly laid. A null `player` or `pile` stays as it was.

    If the camera had one of them elsewhere, that card is now unseen, or with `swap` the one that this was taken for.
    """

    event: Literal["fix"] = "fix"
    at: Seconds
    cards: tuple[PlainCard, ...] = Field(min_length=1, max_length=4)
    player: Name | None = None
    pile: Name | None = None
    swap: bool = False


class AddPlay(_Correction):
    event: Literal["add_play"] = "add_play"
    at: Seconds
    player: Name
    pile: Name
    cards: tuple[PlainCard, ...] = Field(min_length=1, max_length=4)


class DropPlay(_Correction):
    """Nothing was played after all."""

    event: Literal["drop_play"] = "drop_play"
    at: Seconds


class AddSlap(_Correction):
    event: Literal["add_slap"] = "add_slap"
    at: Seconds
    player: Name


class VoidSlap(_Correction):
    """With no `player`, both players' slaps in the race."""

    event: Literal["void_slap"] = "void_slap"
    at: Seconds
    player: Name | None = None


class DecideRace(_Correction):
    """The player won the race, or with `false_slap` made a false slap."""

    event: Literal["decide_race"] = "decide_race"
    at: Seconds
    player: Name
    false_slap: bool = False


class DecideGame(_Correction):
    """The player was out of cards."""

    event: Literal["decide_game"] = "decide_game"
    at: Seconds
    player: Name


class Undo(_Correction):
    """A game's corrections, undos included, are numbered from 1."""

    event: Literal["undo"] = "undo"
    number: int = Field(ge=1, le=MOST_CORRECTIONS)


Correction = Fix | AddPlay | DropPlay | AddSlap | VoidSlap | DecideRace | DecideGame | Undo
CORRECTION: TypeAdapter[Correction] = TypeAdapter(Annotated[Correction, Field(discriminator="event")])
