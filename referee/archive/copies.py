"""Copies an archive, and adds to one what another has. A game is known by its key wherever it goes."""

import heapq
import re
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path

from referee.archive.database import Database
from referee.archive.errors import DamagedArchiveError
from referee.archive.records import StoredGame
from referee.archive.seats import player_called
from referee.archive.tallies import FIGURES

KEY = r"[0-9A-Za-z_-]{1,64}"
"""A key names a folder, so another's must be no path."""

_GAME = "key, kind, start, started_at, clock_offset, match, best_of, result, winner, starred"
_SEAT = f"seat, won, forgotten, {FIGURES}"


def is_plain(path: Path) -> bool:
    """Whether it is a sound archive of tables and indexes alone. Ask before opening a file from elsewhere."""
    try:
        with closing(sqlite3.connect(path)) as db:
            kinds = {kind for (kind,) in db.execute("SELECT type FROM sqlite_master")}
            (version,) = db.execute("PRAGMA user_version").fetchone()
            return (
                kinds == {"table", "index"}
                and version > 0
                and db.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
            )
    except sqlite3.DatabaseError:
        return False


class Copies:
    def __init__(self, database: Database, game: Callable[[int], StoredGame]) -> None:
        self._db, self._game = database, game

    def write(self, path: Path) -> None:
        """As it is at one moment, with no trace of what has been deleted. Play goes on meanwhile."""
        self._db.rows("VACUUM INTO ?", str(path))

    def ids(self) -> dict[str, int]:
        return dict(self._db.rows("SELECT key, id FROM games ORDER BY place"))

    def spoilt(self) -> list[int]:
        """The games that cannot be read."""
        torn = {game for (game,) in self._db.rows("SELECT game FROM lines WHERE NOT json_valid(json)")}
        self._db.rows(f"SELECT {_GAME}, {_SEAT} FROM games, seats, figures_due LIMIT 0")  # Raises if any is missing.
        return [game for key, game in self.ids().items() if game in torn or not self._opens(key, game)]

    def _opens(self, key: str, game: int) -> bool:
        try:
            return bool(self._game(game) and re.fullmatch(KEY, str(key)))
        except (DamagedArchiveError, KeyError):
            return False

    def seated(self, game: int) -> list[tuple[str | None, str | None]]:
        """By seat: the player's present name, and the token of one who has been forgotten."""
        query = "SELECT name, forgotten FROM seats LEFT JOIN players ON id = player WHERE game = ? ORDER BY seat"
        return self._db.rows(query, game)

    def add(self, source: "Copies", game: int, known_as: Mapping[str, str]) -> int:
        """Gives its id here. `known_as` has what the source's players are called here."""
        (row,), lines = source._db.rows(f"SELECT {_GAME} FROM games WHERE id = ?", game), source._lines(game)
        names = [name for name, _ in source.seated(game)]
        here = [name and known_as.get(name, name) for name in names]
        seats = source._db.rows(f"SELECT {_SEAT} FROM seats WHERE game = ? ORDER BY seat", game)
        with self._db.transaction(durably=False):
            values = f"{_marks(row)}, TRUE, (SELECT coalesce(max(place), 0) + 1 FROM games)"
            number = (
                self._db.run(f"INSERT INTO games ({_GAME}, restored, place) VALUES ({values})", *row).lastrowid or 0
            )
            # Two who have met cannot be one.
            for name, seat in zip(here if len(set(here)) == len(set(names)) else names, seats, strict=True):
                given = number, name and player_called(self._db.execute, name), *seat
                self._db.run(f"INSERT INTO seats (game, player, {_SEAT}) VALUES ({_marks(given)})", *given)
            self._append(number, lines, due=source._is_due(game))
        return number

    def extend(self, game: int, source: "Copies", theirs: int) -> bool:
        """Adds what a game has gained since, such as its end or a correction, unless it has changed here too."""
        count = "SELECT count(*) FROM lines WHERE game = ?"
        if source._db.rows(count, theirs) <= self._db.rows(count, game):
            return False
        with self._db.transaction(durably=False):
            have, lines = self._lines(game), source._lines(theirs)
            if lines[: len(have)] != have or self._game(game).as_played.names != source._game(theirs).as_played.names:
                return False
            (result,) = source._db.rows("SELECT result, winner FROM games WHERE id = ?", theirs)
            self._db.run("UPDATE games SET result = ?, winner = ? WHERE id = ?", *result, game)
            for won, seat in source._db.rows("SELECT won, seat FROM seats WHERE game = ?", theirs):
                self._db.run("UPDATE seats SET won = ? WHERE game = ? AND seat = ?", won, game, seat)
            self._append(game, lines[len(have) :], due=True)
        return True

    def put_in_order(self, added: Sequence[int]) -> None:
        """By date among the others. Each of the two keeps its own order, since a table's clock can be wrong."""
        with self._db.transaction(), self._db.parsing():
            rows, new = self._db.rows("SELECT id, started_at, place FROM games ORDER BY place"), set(added)
            runs = ([row for row in rows if (row[0] in new) == is_new] for is_new in (False, True))
            merged = heapq.merge(*runs, key=lambda row: datetime.fromisoformat(row[1]).timestamp())
            for place, (game, _, was) in enumerate(merged, 1):
                if place != was:
                    self._db.run("UPDATE games SET place = ? WHERE id = ?", place, game)

    def _lines(self, game: int) -> list[tuple[str, str]]:
        return self._db.rows("SELECT part, json FROM lines WHERE game = ? ORDER BY id", game)

    def _is_due(self, game: int) -> bool:
        return bool(self._db.rows("SELECT 1 FROM figures_due WHERE game = ?", game))

    def _append(self, game: int, lines: Sequence[tuple[str, str]], *, due: bool) -> None:
        for line in lines:
            self._db.run("INSERT INTO lines VALUES (NULL, ?, ?, ?)", game, *line)
        if due:
            self._db.run("INSERT OR IGNORE INTO figures_due VALUES (?)", game)


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))
