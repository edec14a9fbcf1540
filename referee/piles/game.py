"""What a game of two centre piles fills in. Its start line says how it differs from the others."""

from collections.abc import Sequence
from typing import ClassVar

from referee import moves as any_game
from referee import rulings
from referee.fields import Json, Name, Record
from referee.figures import Figures
from referee.game import Game
from referee.log import SEATS
from referee.moves import Move
from referee.phrases import phrase
from referee.piles.corrections import CORRECTION
from referee.piles.figures import figures_of
from referee.piles.follower import Follower
from referee.piles.history import History, judged
from referee.piles.moves import MOVES, Start
from referee.piles.rulings import Ruling
from referee.player_words import called


class _NewGame(Record):
    game: str = ""
    north: Name = SEATS[0]
    south: Name = SEATS[1]


class PileGame(Game):
    family, seats, moves, can_be_filmed = "piles", SEATS, MOVES, True
    name_keys = ("player", "pile", "from", "giver")
    start_line: ClassVar[type[Start]]
    start: Start

    @classmethod
    def asked_for(cls, fields: Json) -> Start:
        """Its rules are the table's house rules."""
        asked = _NewGame.model_validate(fields)
        return cls.start_line(players=(asked.north, asked.south))

    @property
    def names(self) -> tuple[str, str]:
        return self.start.players

    def with_names(self, names: Sequence[str]) -> any_game.Start:
        return self.start.model_copy(update={"players": tuple(names)})

    @property
    def heading(self) -> str:
        names = phrase("%(first)s and %(second)s", first=called(self.names[0]), second=called(self.names[1]))
        return phrase("%(game)s: %(names)s", game=self.title, names=names)

    def outcome(self, result: rulings.Ruling) -> str:
        return phrase("%(player)s won", player=called(result.player or ""))

    @property
    def filmed(self) -> bool:
        return self.start.filmed

    @property
    def best_of(self) -> int:
        return self.start.rules.best_of

    def history(self, moves: Sequence[Move] = ()) -> History:
        return judged(self.start, moves)

    def follower(self) -> Follower:
        return Follower(self.start)

    def entered(self, fields: Json, t: float) -> Move:
        return CORRECTION.validate_python({**fields, "t": t})

    def ruling_from(self, stored: Json) -> Ruling:
        return Ruling.from_json(stored)

    def figures(self, moves: Sequence[Move], standing: Sequence[rulings.Ruling]) -> list[Figures]:
        return figures_of(self.start, moves, [ruling for ruling in standing if isinstance(ruling, Ruling)])
