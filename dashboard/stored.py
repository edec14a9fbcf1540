"""A stored game with all that its pages draw on, under its players' present names."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dashboard.library import Library
from referee.archive import StoredGame
from referee.fields import Record, Seconds
from referee.game import Call, Ruling
from referee.log import Entry, Press, Sighting
from referee.names import renamed
from referee.stress.moves import Move, taken_at
from referee.stress.renaming import renamed_review
from referee.stress.review import Review


class Moment(Record):
    t: Seconds | None = None


@dataclass(frozen=True)
class Stored:
    """`moves` are as they were first made. The review has them as corrected."""

    game: StoredGame
    log: list[Entry]
    moves: list[Move]
    review: Review

    @property
    def span(self) -> tuple[float, float]:
        """From the first card to the last thing that happened. A table may have lain bare for days before."""
        times = [
            entry.t for entry in self.log if isinstance(entry, Press) or (isinstance(entry, Sighting) and entry.card)
        ]
        times += map(taken_at, self.review.moves)
        return min(times, default=0), max(times, default=0)


def stored_game(library: Library, game: int) -> StoredGame:
    with library.archive() as archive:
        return archive.game(game).as_shown()


def present_calls(
    game: StoredGame, moves: Sequence[Any], announced: Sequence[dict[str, Any]]
) -> Sequence[Call[Ruling]]:
    """Of any game. Only the players of Stress and Speed can have been renamed."""
    if game.zoned:
        return game.zoned.calls(game.start, moves, announced)
    return renamed_review(Review(game.start, moves, announced), game.renames).calls


def opened(library: Library, game: int) -> Stored:
    """A game of Stress or Speed."""
    with library.archive() as archive:
        # In this order, since during play a ruling must not be read without the moves and the log behind it.
        found, rulings, moves, log = archive.game(game), archive.rulings(game), archive.moves(game), archive.log(game)
    names, review = found.renames, Review(found.start, moves, rulings)
    return Stored(found.as_shown(), log, [renamed(move, names) for move in moves], renamed_review(review, names))
