"""Tecken, as the rest of cardref sees it."""

from collections.abc import Mapping, Sequence
from typing import Any

from referee.phrases import phrase
from referee.tecken import moves as m
from referee.tecken.follower import Follower
from referee.tecken.judge import Judge
from referee.tecken.rulings import Ruling
from referee.tecken.table import BUTTONS
from referee.zoned.game import ZonedGame
from referee.zoned.moves import Correction, Move


class Tecken(ZonedGame[m.Start]):
    title = phrase("Tecken")
    start = m.Start
    moves = m.Move
    events = "lap, slap, close, show, agree, award, waive, take, guess"
    name_keys = ("team",)
    buttons = BUTTONS
    hears_the_table_button = True

    def names(self, start: m.Start) -> Sequence[str]:
        return start.teams

    def new_judge(self, start: m.Start) -> Judge:
        return Judge(start)

    def follower(self, start: m.Start) -> Follower:
        return Follower(self.book(start), self.notation.line)

    def ruling_from(self, stored: Mapping[str, Any]) -> Ruling:
        return Ruling.from_json(stored)

    def judge(self, start: m.Start, moves: Sequence[Move]) -> Sequence[Ruling]:
        """An exported game says that it was watched. A transcript that does not say so was typed."""
        if start.watched and "watched" in start.model_fields_set:
            return list(self.judged(start, moves).rulings)
        if not any(isinstance(move, Correction) for move in moves):  # They go by the order of the lines.
            moves = sorted(moves, key=m.order)
        judge: Judge = self.judged(start.model_copy(update={"watched": False}), moves)
        judge.finish()
        return list(judge.rulings)


TECKEN = Tecken()
