"""Tecken, as the rest of cardref sees it."""

from collections.abc import Sequence

from referee.fields import Json
from referee.moves import Move
from referee.phrases import phrase
from referee.tecken.follower import Follower
from referee.tecken.judge import Judge
from referee.tecken.moves import MOVES, Start, order
from referee.tecken.rules import COLOURS
from referee.tecken.rulings import Ruling
from referee.tecken.words import called
from referee.tecken.zones import BUTTONS
from referee.zoned.game import ZonedGame
from referee.zoned.moves import Correction


class Tecken(ZonedGame[Judge]):
    name, title = "tecken", phrase("Tecken")
    seats, start_line, moves = COLOURS, Start, MOVES | Correction
    events = "start, lap, slap, close, show, agree, award, waive, take, guess, fix, drop or add"
    name_keys = ("team",)
    buttons = BUTTONS
    hears_the_table_button = True
    start: Start

    @property
    def names(self) -> tuple[str, str]:
        return self.start.teams

    def with_names(self, names: Sequence[str]) -> Start:
        return self.start.model_copy(update={"teams": tuple(names)})

    @property
    def side_names(self) -> tuple[str, ...]:
        return tuple(map(called, self.names))

    def new_judge(self) -> Judge:
        return Judge(self.start)

    def follower(self) -> Follower:
        return Follower(self.history(), self.entered)

    def ruling_from(self, stored: Json) -> Ruling:
        return Ruling.from_json(stored)

    def judge(self, moves: Sequence[Move]) -> Sequence[Ruling]:
        """An exported game says that it was watched. A transcript that does not say so was typed."""
        if self.start.watched and "watched" in self.start.model_fields_set:
            return self.judged(moves).rulings
        if not any(move.corrects for move in moves):  # Corrections go by the order of the lines.
            moves = sorted(moves, key=order)
        judge = Tecken(self.start.model_copy(update={"watched": False})).judged(moves)
        judge.finish()
        return judge.rulings
