"""What a zoned game fills in."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Generic

from referee import moves as any_game
from referee.fields import Json
from referee.game import Game
from referee.moves import ImpossibleMoveError
from referee.phrases import phrase
from referee.rulings import Ruling
from referee.zoned.history import History, J
from referee.zoned.moves import Move, Start


class ZonedGame(Game, Generic[J]):
    family = "zoned"
    start_line: ClassVar[type[Start]]
    start: Start

    @abstractmethod
    def new_judge(self) -> J: ...

    @property
    def best_of(self) -> int | None:
        return self.start.best_of

    def history(self, moves: Sequence[any_game.Move] = ()) -> History[J]:
        return History(self.new_judge, self.line(), moves)

    def entered(self, fields: Json, t: float) -> Move:
        move = self.line().validate_python({**fields, "t": t})
        if not isinstance(move, Move) or move.seen is not None:
            raise ImpossibleMoveError(phrase("that is not a move that can be entered"))
        return move

    def judge(self, moves: Sequence[any_game.Move]) -> Sequence[Ruling]:
        return self.judged(moves).rulings

    def judged(self, moves: Sequence[any_game.Move]) -> J:
        """The judge of a transcript, in which only a correction excuses a move that cannot be."""
        history = self.history(moves)
        for number, cause in history.set_aside.items():
            if not any(move.corrects for move in moves[number:]):
                raise ImpossibleMoveError(cause, moves[number - 1])
        return history.judge

    def stands_as_announced(self, moves: Sequence[any_game.Move]) -> bool:
        times = [move.t for move in moves]
        return times == sorted(times) and super().stands_as_announced(moves)
