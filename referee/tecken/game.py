"""Tecken as a transcript sees it."""

from typing import Annotated

from pydantic import Field, TypeAdapter

from referee.game import Notation
from referee.tecken.judge import judge
from referee.tecken.moves import Move, Start

TECKEN = Notation[Start](
    line=TypeAdapter(Annotated[Start | Move, Field(discriminator="event")]),
    events="start, lap, slap, show, take or guess",
    names=lambda start: start.teams,
    name_keys=("team",),
    judge=judge,
)
