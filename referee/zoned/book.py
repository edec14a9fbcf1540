"""The referee's book: every move as it was made, and the game as it stands after its corrections."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from referee.game import ImpossibleMoveError
from referee.phrases import phrase
from referee.zoned.amending import amended
from referee.zoned.calls import calls_of
from referee.zoned.judge import Judge
from referee.zoned.moves import Add, Correction, Fix, Move

MOST_MOVES, MOST_CORRECTIONS = 3000, 200

J = TypeVar("J", bound=Judge)


class Book(Generic[J]):
    """`rulings` are those announced, and never change. `judge` is replaced whenever the game is judged again.

    `standing` has the corrected moves by number. Those that a correction has made impossible are `set_aside`.
    """

    def __init__(self, new_judge: Callable[[], J], line: TypeAdapter[Any], moves: Sequence[Move] = ()) -> None:
        self._new_judge, self._line = new_judge, line
        self.moves, self.standing = list(moves), amended(moves, line)
        self.judge, self.set_aside = self._judged(self.standing)
        self.rulings = list(self.judge.rulings)

    def take(self, move: Move) -> None:
        """A move may be older than the last. Raises ImpossibleMoveError, and then changes nothing."""
        if len(self.moves) >= MOST_MOVES:
            raise ImpossibleMoveError(phrase("a game has at most %(most)s moves", most=MOST_MOVES), move)
        if isinstance(move, Correction) or move.t < next((each.t for each in reversed(self.standing.values())), 0):
            self._judge_again_with(move)
        else:
            self._go_on_with(move)
        self.moves.append(move)

    def _go_on_with(self, move: Move) -> None:
        before = len(self.judge.rulings)
        try:
            self.judge.take(move)
        except ImpossibleMoveError as error:
            raise ImpossibleMoveError(str(error), move) from None
        self.standing[len(self.moves) + 1] = move
        self.rulings += self.judge.rulings[before:]

    def _judge_again_with(self, move: Move) -> None:
        moves = [*self.moves, move]
        if sum(isinstance(each, Correction) for each in moves) > MOST_CORRECTIONS:
            raise ImpossibleMoveError(phrase("a game has at most %(most)s corrections", most=MOST_CORRECTIONS), move)
        standing = amended(moves, self._line)
        judge, set_aside = self._judged(standing)
        # Only the players' word may overturn other moves.
        must_fit = set(standing) - set(self.set_aside)
        if isinstance(move, Correction):
            must_fit = {move.number} if isinstance(move, Fix) else {len(moves)} if isinstance(move, Add) else set()
        if misfits := must_fit.intersection(set_aside):
            raise ImpossibleMoveError(set_aside[min(misfits)], move)
        news = [call.ruling for call in calls_of(self.judge.rulings, judge.rulings) if not call.announced]
        if judge.result and judge.result not in (self.judge.result, *news):
            news.append(judge.result)
        self.standing, self.judge, self.set_aside = standing, judge, set_aside
        self.rulings += news

    def _judged(self, moves: Mapping[int, Move]) -> tuple[J, dict[int, str]]:
        judge, set_aside = self._new_judge(), {}
        for number, move in moves.items():
            try:
                judge.take(move)
            except ImpossibleMoveError as error:
                set_aside[number] = str(error)
        return judge, set_aside
