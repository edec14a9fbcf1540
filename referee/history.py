"""A game's moves as they were made, its rulings as they were announced, and how it stands after its corrections."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Protocol

from referee.moves import ImpossibleMoveError, Move
from referee.phrases import phrase
from referee.rulings import Ruling

MOST_CORRECTIONS = 200


class Judge(Protocol):
    """A game's rules. It takes the moves one at a time, only goes forwards, and never sees a correction."""

    @property
    def rulings(self) -> Sequence[Ruling]:
        """Only ever added to."""

    @property
    def result(self) -> Ruling | None:
        """Once the game is over, the ruling that says how it ended."""

    def take(self, move: Move) -> None:
        """Raises ImpossibleMoveError."""


class History(ABC):
    """A correction is itself a move. It has the game judged again from its first move, by a new `judge`."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.moves: list[Move] = []
        self._announced: list[Ruling] = []
        self._known = 0  # How many of this judge's rulings came of judging the game again.

    @property
    def rulings(self) -> list[Ruling]:
        """As they were announced. They are only ever added to."""
        return [*self._announced, *self.judge.rulings[self._known :]]

    @property
    @abstractmethod
    def standing_moves(self) -> Sequence[Move]:
        """As corrected, in the order judged."""

    def take(self, move: Move) -> None:
        """Raises ImpossibleMoveError, and then changes nothing."""
        try:
            if move.corrects:
                check_the_corrections([*self.moves, move])
            self._check(move)
            if move.corrects or self._comes_late(move):
                judge, news = self._judged_again(move)
                self.judge, self._announced, self._known = judge, [*self.rulings, *news], len(judge.rulings)
            else:
                self._go_on(move)
        except ImpossibleMoveError as error:
            error.move = move
            raise
        self.moves.append(move)

    @abstractmethod
    def _check(self, move: Move) -> None:
        """Refuse what cannot be at any point of the game."""

    def _comes_late(self, move: Move) -> bool:
        return False

    @abstractmethod
    def _go_on(self, move: Move) -> None: ...

    @abstractmethod
    def _judged_again(self, move: Move) -> tuple[Judge, Sequence[Ruling]]:
        """The new judge, and those of its rulings that are to be announced."""


def check_the_corrections(moves: Iterable[Move]) -> None:
    if surplus := [move for move in moves if move.corrects][MOST_CORRECTIONS:]:
        raise ImpossibleMoveError(phrase("a game has at most %(most)s corrections", most=MOST_CORRECTIONS), surplus[0])


def undone(undoes: Sequence[int | None]) -> set[int]:
    """Given the number that each move undoes, counted from 1, those that no longer hold. Undoing an undo restores."""
    numbers: set[int] = set()
    for number, undone_by_it in reversed(list(enumerate(undoes, 1))):
        if undone_by_it and number not in numbers:
            numbers.add(undone_by_it)
    return numbers
