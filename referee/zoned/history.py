"""The history of a zoned game."""

from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from referee import history
from referee.moves import ImpossibleMoveError, Move, Start
from referee.phrases import phrase
from referee.rulings import Ruling, calls_of
from referee.zoned.amending import amended
from referee.zoned.judge import Judge
from referee.zoned.moves import Add, Correction, Fix
from referee.zoned.moves import Move as ZonedMove

MOST_MOVES = 3000

J = TypeVar("J", bound=Judge)


class History(history.History, Generic[J]):
    """A move may be older than the last. A correction names what it is about by its number.

    `standing` has the corrected moves by number. Those that a correction has made impossible are `set_aside`.
    """

    judge: J

    def __init__(self, new_judge: Callable[[], J], line: TypeAdapter[Start | Move], moves: Sequence[Move] = ()) -> None:
        history.check_the_corrections(moves)
        _check_the_length(moves[MOST_MOVES:])
        self._new_judge, self._line, self.standing = new_judge, line, amended(moves, line)
        judge, self.set_aside = self._judged(self.standing, _outweighed(moves))
        super().__init__(judge)
        self.moves += moves

    @property
    def standing_moves(self) -> Sequence[Move]:
        return [move for number, move in self.standing.items() if number not in self.set_aside]

    def _check(self, move: Move) -> None:
        _check_the_length([move] * (len(self.moves) >= MOST_MOVES))

    def _comes_late(self, move: Move) -> bool:
        return move.t < next((each.t for each in reversed(self.standing.values())), 0)

    def _go_on(self, move: Move) -> None:
        self.judge.take(move)
        self.standing[len(self.moves) + 1] = move

    def _judged_again(self, move: Move) -> tuple[J, Sequence[Ruling]]:
        moves = [*self.moves, move]
        standing = amended(moves, self._line)
        judge, set_aside = self._judged(standing, _outweighed(moves))
        # Only the players' word may overturn other moves.
        must_fit = set(standing) - set(self.set_aside)
        if isinstance(move, Correction):
            must_fit = {move.number} if isinstance(move, Fix) else {len(moves)} if isinstance(move, Add) else set()
        if misfits := must_fit.intersection(set_aside):
            raise ImpossibleMoveError(set_aside[min(misfits)], move)
        news = [call.ruling for call in calls_of(self.judge.rulings, judge.rulings) if not call.announced]
        if judge.result and judge.result not in (self.judge.result, *news):
            news.append(judge.result)
        self.standing, self.set_aside = standing, set_aside
        return judge, news

    def _judged(self, moves: dict[int, Move], outweighed: Container[int]) -> tuple[J, dict[int, str]]:
        """A card that cannot be, after a correction, was still played. So it becomes unread, in `moves` too."""
        judge, set_aside = self._new_judge(), {}
        for number, move in moves.items():
            try:
                judge.take(move)
            except ImpossibleMoveError as error:
                if number in outweighed and (unread := _taken_as_unread(judge, move)):
                    moves[number] = unread
                else:
                    set_aside[number] = str(error)
        return judge, set_aside


def _outweighed(moves: Sequence[Move]) -> Container[int]:
    """The numbers of the moves that a later correction may have made impossible."""
    number, last = next(((n, move) for n, move in reversed(list(enumerate(moves, 1))) if move.corrects), (0, None))
    return set(range(number)) - {last.number if isinstance(last, Fix) else number}


def _taken_as_unread(judge: Judge, move: Move) -> Move | None:
    """With one of its cards unread if that will do, or else with all of them."""
    if isinstance(move, ZonedMove) and move.own_cards:
        for cards in (*zip(move.own_cards, strict=True), move.own_cards):
            with suppress(ImpossibleMoveError):
                if unread := move.with_cards(dict.fromkeys(cards)):
                    judge.take(unread)
                    return unread
    return None


def _check_the_length(surplus: Sequence[Move]) -> None:
    if surplus:
        raise ImpossibleMoveError(phrase("a game has at most %(most)s moves", most=MOST_MOVES), surplus[0])
