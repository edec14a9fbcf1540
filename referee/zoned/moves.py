"""What the lines of every such game's transcript have, and its corrections. docs/formats.md explains each field."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field, JsonValue

from referee import moves
from referee.fields import MatchLength, Number, Seconds

_Numbered = Annotated[int, Field(ge=1), Number]  # A game's moves, corrections included, count from 1.


class Start(moves.Start):
    best_of: MatchLength | None = None


class Move(moves.Move):
    """`seen` is the `t` of the sighting that it was read from, if any was."""

    seen: Seconds | None = None


class _Correction(Move):
    corrects: ClassVar[bool] = True


class Fix(_Correction):
    """That move really had these values."""

    event: Literal["fix"] = "fix"
    number: _Numbered
    to: dict[str, JsonValue] = Field(min_length=1)


class Drop(_Correction):
    """That move did not happen. Dropping a correction undoes it."""

    event: Literal["drop"] = "drop"
    number: _Numbered


class Add(_Correction):
    """This move, at its own `t`, was missed."""

    event: Literal["add"] = "add"
    move: dict[str, JsonValue]


Correction = Fix | Drop | Add
