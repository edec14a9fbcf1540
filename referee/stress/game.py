"""Stress behind the interface that every game has."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from referee.game import Game, Notation
from referee.phrases import phrase
from referee.stress.follower import Follower
from referee.stress.judge import judge
from referee.stress.moves import Move, Start
from referee.stress.rulings import Ruling


class _Stress(Game[Start]):
    title, start = phrase("Stress"), Start
    notation = Notation[Start](
        line=TypeAdapter(Annotated[Start | Move, Field(discriminator="event")]),
        events="start, flip, play, slap, row, take_back, pick_up, award, question, answer or a correction such as fix",
        names=lambda start: start.players,
        name_keys=("player", "pile", "from"),
        judge=judge,
    )

    def follower(self, start: Start) -> Follower:
        return Follower(start)

    def ruling_from(self, stored: Mapping[str, Any]) -> Ruling:
        return Ruling.from_json(stored)


STRESS = _Stress()
