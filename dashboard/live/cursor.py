"""The rulings that a listener has yet to hear, by a cursor that outlives a restart."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Self

from dashboard.live.view import View
from dashboard.review.library import Library
from referee.archive import ArchiveError
from referee.games import game_of
from referee.moves import Start
from referee.rulings import Ruling

_GAMES_BACK = 50
_FORM = re.compile(r"([\w-]{1,64}):(\d{1,9})", re.ASCII)


@dataclass(frozen=True)
class Cursor:
    """After so many rulings of the game with that key. What has been announced is only ever added to."""

    key: str
    count: int

    @classmethod
    def of(cls, view: View) -> Self:
        return cls(view.key, len(view.rulings))

    @classmethod
    def parse(cls, text: str) -> Self | None:
        return cls(found[1], int(found[2])) if (found := _FORM.fullmatch(text)) else None

    def __str__(self) -> str:
        return f"{self.key}:{self.count}"


@dataclass(frozen=True)
class Announced:
    cursor: Cursor
    game: int | None
    start: Start
    ruling: Ruling

    @property
    def seat(self) -> str | None:
        """Of its player."""
        game = game_of(self.start)
        return None if (seat := game.seat_of(self.ruling)) is None else game.seats[seat]


def announced_since(heard: Cursor, view: View, library: Library) -> list[Announced]:
    """Oldest first. A game's last rulings can come with the next game's first view, so even then some are stored."""
    begin = heard.count if heard.key == view.key else 0
    rulings = enumerate(view.rulings[begin:], begin + 1)
    current = [Announced(Cursor(view.key, count), view.game, view.start, ruling) for count, ruling in rulings]
    try:
        return current if heard.key == view.key else [*_stored_since(heard, view.key, library), *current]
    except ArchiveError:  # A failing disk must not silence the game in hand.
        return current


def _stored_since(heard: Cursor, current: str, library: Library) -> list[Announced]:
    with library.archive() as archive:
        recent = reversed(archive.search(limit=_GAMES_BACK, at_the_table=True))
        games = list(takewhile(lambda game: game.key != current, recent))
        keys = [game.key for game in games]
        if heard.key in keys:
            games = games[keys.index(heard.key) :]
        else:
            # A game in which no card showed is never stored. Keys begin with the time, which is the next best order.
            # One that seems later than the game in hand is from before the clock went back.
            games = [game for game in games if heard.key < game.key and _second(game.key) <= _second(current)]
        return [
            Announced(Cursor(game.key, count), game.id, game.as_played.start, game.game.ruling_from(ruling))
            for game in games
            for count, ruling in enumerate(archive.rulings(game.id), 1)
            if game.key != heard.key or count > heard.count
        ]


def _second(key: str) -> str:
    return key.rpartition("-")[0]
