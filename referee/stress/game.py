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


class PileGame(Game[Start]):
    """A game for two on two centre piles: Stress, or a relative whose `start` says how it differs."""

    def __init__(self, title: str, start: type[Start], events: str) -> None:
        self._title, self.start = title, start
        line: Any = Annotated[start | Move, Field(discriminator="event")]
        self._notation = Notation[Start](
            line=TypeAdapter(line),
            events=events,
            names=lambda start: start.players,
            name_keys=("player", "pile", "from"),
            judge=judge,
        )

    @property
    def title(self) -> str:
        return self._title

    @property
    def notation(self) -> Notation[Start]:
        return self._notation

    def follower(self, start: Start) -> Follower:
        return Follower(start)

    def ruling_from(self, stored: Mapping[str, Any]) -> Ruling:
        return Ruling.from_json(stored)


STRESS = PileGame(
    phrase("Stress"),
    Start,
    "start, flip, play, slap, row, take_back, pick_up, award, question, answer or a correction such as fix",
)
