"""Stress as a transcript sees it."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field, TypeAdapter

from referee import game
from referee.stress.judge import judge
from referee.stress.moves import ImpossibleMoveError, Move, Start
from referee.stress.rulings import Ruling


def _judge(start: Start, moves: Sequence[Move]) -> list[Ruling]:
    try:
        return judge(start, moves)
    except ImpossibleMoveError as error:
        raise game.ImpossibleMoveError(str(error), error.move) from None


STRESS = game.Game[Start, Move](
    line=TypeAdapter(Annotated[Start | Move, Field(discriminator="event")]),
    events="start, flip, play, slap, row, take_back, pick_up, award, question, answer or a correction such as fix",
    names=lambda start: start.players,
    name_keys=("player", "pile", "from"),
    judge=_judge,
)
