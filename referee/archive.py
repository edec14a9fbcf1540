"""Games stored in SQLite: each one's log, the moves made of it, and the rulings as they were announced."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from referee.log import ENTRY, Entry
from referee.stress.moves import Move, Start
from referee.stress.rulings import Ruling
from referee.transcript import format_line

FORMAT_VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (
    id INTEGER PRIMARY KEY AUTOINCREMENT, start TEXT NOT NULL, started_at TEXT NOT NULL,
    clock_offset REAL NOT NULL, winner TEXT
);
CREATE TABLE IF NOT EXISTS lines (
    id INTEGER PRIMARY KEY, game INTEGER NOT NULL REFERENCES games,
    part TEXT NOT NULL CHECK (part IN ('log', 'move', 'ruling')), json TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS lines_of_a_game ON lines (game, part);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class ArchiveError(Exception):
    """The message names the file and the cause."""


@dataclass(frozen=True)
class StoredGame:
    id: int
    start: Start
    started_at: datetime
    winner: str | None


class Archive:
    def __init__(self, folder: Path, *, create: bool = True) -> None:
        """Without `create`, an archive that does not exist reads as empty and nothing is written."""
        self.path = folder / "games.sqlite3"
        with self._explained():
            if create:
                folder.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(self.path if create or self.path.exists() else ":memory:")
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                self._db.close()
                raise ArchiveError(
                    f"{self.path}: was written by a newer cardref (format {version}); upgrade to open it"
                )
            # With a write-ahead log, a commit does not wait for the SD card, and `games` can read during play.
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            if version == 0:
                self._db.executescript(_SCHEMA)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise ArchiveError(f"{self.path}: {getattr(error, 'strerror', None) or error}") from error

    def begin(self, start: Start, started_at: datetime, clock_offset: float) -> int:
        """Store a new game. `clock_offset` is what the monotonic clock read at its `t` = 0."""
        with self._explained(), self._db:
            row = (format_line(start), started_at.isoformat(timespec="seconds"), clock_offset)
            return self._db.execute("INSERT INTO games VALUES (NULL, ?, ?, ?, NULL)", row).lastrowid or 0

    def append(self, game: int, entries: Sequence[Entry], moves: Sequence[Move], rulings: Sequence[Ruling]) -> None:
        lines = [
            *(("log", entry.model_dump_json(exclude_none=True)) for entry in entries),
            *(("move", format_line(move)) for move in moves),
            *(("ruling", json.dumps(ruling.as_json())) for ruling in rulings),
        ]
        with self._explained(), self._db:
            self._db.executemany("INSERT INTO lines VALUES (NULL, ?, ?, ?)", [(game, *line) for line in lines])
            wins = [(ruling.player, game) for ruling in rulings if ruling.ruling == "win"]
            self._db.executemany("UPDATE games SET winner = ? WHERE id = ?", wins)

    def games(self) -> list[StoredGame]:
        with self._explained():
            rows = self._db.execute("SELECT id, start, started_at, winner FROM games ORDER BY id").fetchall()
        return [
            StoredGame(number, Start.model_validate_json(start), datetime.fromisoformat(started_at), winner)
            for number, start, started_at, winner in rows
        ]

    def _start_line(self, game: int) -> str:
        with self._explained():
            row = self._db.execute("SELECT start FROM games WHERE id = ?", (str(game),)).fetchone()
        if row is None:
            raise ArchiveError(f"{self.path}: has no game {game}; `cardref games` lists those it has")
        return str(row[0])

    def _lines(self, game: int, part: str) -> list[str]:
        self._start_line(game)
        with self._explained():
            rows = self._db.execute("SELECT json FROM lines WHERE game = ? AND part = ? ORDER BY id", (game, part))
            return [line for (line,) in rows]

    def log(self, game: int) -> list[Entry]:
        return [ENTRY.validate_json(line) for line in self._lines(game, "log")]

    def transcript(self, game: int) -> list[str]:
        return [self._start_line(game), *self._lines(game, "move")]

    def rulings(self, game: int) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self._lines(game, "ruling")]

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
