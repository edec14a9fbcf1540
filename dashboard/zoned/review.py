"""A stored zoned game, as its page and the evidence dialog show it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from dashboard.footage import Footage
from dashboard.library import Library, Still
from referee.archive import StoredGame
from referee.game import Call
from referee.games import ZONED
from referee.log import Entry, Pushed, Shown
from referee.zoned.amending import dropped
from referee.zoned.book import Book
from referee.zoned.judge import Ruling, Scene
from referee.zoned.moves import Add, Correction, Drop, Fix, Move


@dataclass(frozen=True)
class Line:
    """A move as it `stands`, or None if it was dropped, beside how it was first made.

    `corrections` are the numbers of those in force on it, and `misfit` why it does not count after another's.
    """

    number: int
    made: Move | None
    stands: Move | None
    corrections: tuple[int, ...]
    misfit: str | None

    @property
    def move(self) -> Move:
        return next(filter(None, (self.stands, self.made)))


@dataclass(frozen=True)
class Reviewed:
    game: StoredGame
    log: Sequence[Entry]
    book: Book[Any]
    calls: Sequence[Call[Ruling]]

    @property
    def lines(self) -> list[Line]:
        """In order of time."""
        book, void = self.book, dropped(self.book.moves)
        in_force = [(number, move) for number, move in enumerate(book.moves, 1) if number not in void]
        changes = [(number, move.number) for number, move in in_force if isinstance(move, Fix | Drop)]
        lines = [
            Line(
                number,
                None if isinstance(move, Add) else move,
                book.standing.get(number),
                tuple(correction for correction, of in changes if of == number),
                book.set_aside.get(number),
            )
            for number, move in enumerate(book.moves, 1)
            if number in book.standing or not isinstance(move, Correction)
        ]
        return sorted(lines, key=lambda line: line.move.t)

    @property
    def span(self) -> tuple[float, float]:
        times = [line.move.t for line in self.lines]
        return min(times, default=0), max(times, default=0)

    def scenes(self) -> Iterator[tuple[float, Scene]]:
        """From each time on, the game stood so."""
        judge = ZONED[self.game.start.game].new_judge(self.game.start)
        yield 0, judge.scene()
        for number, move in self.book.standing.items():
            if number not in self.book.set_aside:
                judge.take(move)
                yield move.t, judge.scene()

    def seen(self, move: Move) -> list[Shown]:
        """What the camera read for it."""
        return [entry for entry in self.log if isinstance(entry, Shown) and entry.t == move.seen and entry.cards]

    def beside_the_pushes(self, moves: Sequence[Move], footage: Footage) -> list[Still]:
        times = {move.t for move in moves}
        pushes = [entry.t for entry in self.log if isinstance(entry, Pushed) and entry.t in times]
        return footage.beside(min(pushes), max(pushes)) if pushes else []


def reviewed(library: Library, game: int) -> Reviewed:
    with library.archive() as archive:
        # In this order, since during play a ruling must not be read without the moves and the log behind it.
        found, rulings, moves, log = archive.game(game), archive.rulings(game), archive.moves(game), archive.log(game)
    zoned = ZONED[found.start.game]
    return Reviewed(found, log, zoned.book(found.start, moves), zoned.calls(found.start, moves, rulings))
