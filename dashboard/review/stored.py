"""A stored game with all that its pages draw on, under its players' present names."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from dashboard.review.footage import Footage
from dashboard.review.library import Library
from referee.archive import StoredGame
from referee.fields import Record, Seconds
from referee.log import Entry
from referee.review import Review


class Moment(Record):
    t: Seconds | None = None


class Subject(Record):
    """What evidence is asked for. A race and a card can have one time, so `t` alone will not always do."""

    t: Seconds
    about: Literal["play", "race", "game", "other"] = "play"
    fixing: bool = False


@dataclass(frozen=True)
class Stored:
    library: Library
    game: StoredGame
    review: Review
    log: list[Entry]

    @cached_property
    def footage(self) -> Footage:
        return Footage(self.library.segments(self.game), self.library.stills(self.game))

    @cached_property
    def sealed(self) -> bool:
        return self.library.is_sealed(self.game)

    @property
    def shown(self) -> dict[str, object]:
        """What each of its templates is given."""
        game = self.game
        return {"game": game, "start": game.start, "footage": self.footage, "sealed": self.sealed}


def stored_game(library: Library, game: int) -> StoredGame:
    with library.archive() as archive:
        return archive.game(game)


def opened(library: Library, game: int) -> Stored:
    with library.archive() as archive:
        # The log last, since during play a move must not be read without the entries behind it.
        return Stored(library, archive.game(game), archive.review(game), archive.log(game))
