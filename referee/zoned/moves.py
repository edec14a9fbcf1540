"""What the lines of every such game's transcript have, and its corrections. See docs/reference/transcripts.md."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import Field, JsonValue

from referee import moves
from referee.cards import Card
from referee.fields import MatchLength, Number, Seconds

_Numbered = Annotated[int, Field(ge=1), Number]  # A game's moves, corrections included, count from 1.


class Start(moves.Start):
    best_of: MatchLength | None = None


class Move(moves.Move):
    """`seen` is the `t` of the sighting that it was read from, if any was."""

    seen: Seconds | None = None

    @property
    def own_cards(self) -> tuple[Card, ...]:
        """The cards that no other move of the game can have, unless one of the two is withdrawn."""
        return ()

    def with_cards(self, instead: Mapping[Card, Card | None]) -> "Move | None":
        """With others in place of its own cards, where None is an unread one. None if it then says nothing."""
        return self

    def withdraws(self, earlier: Sequence[moves.Move]) -> Sequence[moves.Move]:
        return ()


class _Correction(Move):
    corrects: ClassVar[bool] = True


class Fix(_Correction):
    """That move really had these values. A move that had one of its cards loses it, or with `swap` gets the old one."""

    event: Literal["fix"] = "fix"
    number: _Numbered
    to: dict[str, JsonValue] = Field(min_length=1)
    swap: bool = False


class Drop(_Correction):
    """That move did not happen. Dropping a correction undoes it."""

    event: Literal["drop"] = "drop"
    number: _Numbered


class Add(_Correction):
    """This move, at its own `t`, was missed."""

    event: Literal["add"] = "add"
    move: dict[str, JsonValue]


Correction = Fix | Drop | Add
