"""What the lines of every such game's transcript have, and its corrections. docs/formats.md explains each field."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from referee.fields import Number, Record, Seconds

_Numbered = Annotated[int, Field(ge=1), Number]  # A game's moves, corrections included, count from 1.


class Start(Record):
    t: Seconds = 0
    event: Literal["start"] = "start"
    version: Literal[1] = 1
    game: str


class Move(Record):
    """`seen` is the `t` of the sighting that it was read from, if any was."""

    t: Seconds
    event: str
    seen: Seconds | None = None


class Fix(Move):
    """That move really had these values."""

    event: Literal["fix"] = "fix"
    number: _Numbered
    to: dict[str, JsonValue] = Field(min_length=1)


class Drop(Move):
    """That move did not happen. Dropping a correction undoes it."""

    event: Literal["drop"] = "drop"
    number: _Numbered


class Add(Move):
    """This move, at its own `t`, was missed."""

    event: Literal["add"] = "add"
    move: dict[str, JsonValue]


Correction = Fix | Drop | Add
