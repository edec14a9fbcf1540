"""The archive's file: its tables, its transactions, and what its faults mean."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from referee.archive.errors import ArchiveError, DamagedArchiveError, NewerArchiveError
from referee.phrases import phrase

FILE_NAME = "games.sqlite3"
FORMAT_VERSION = 3
# Each version so far has only added to the last, so this also migrates an older file.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, start TEXT NOT NULL, started_at TEXT NOT NULL,
    clock_offset REAL NOT NULL, match TEXT, best_of INTEGER NOT NULL, winner TEXT, starred INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS lines (
    id INTEGER PRIMARY KEY, game INTEGER NOT NULL REFERENCES games,
    part TEXT NOT NULL CHECK (part IN ('log', 'move', 'ruling')), json TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS players (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE
);
CREATE TABLE IF NOT EXISTS sides (
    game INTEGER NOT NULL REFERENCES games, seat TEXT NOT NULL CHECK (seat IN ('north', 'south')),
    player INTEGER REFERENCES players, won INTEGER,
    cards INTEGER NOT NULL DEFAULT 0, playing_s REAL NOT NULL DEFAULT 0, fouls INTEGER NOT NULL DEFAULT 0,
    races INTEGER NOT NULL DEFAULT 0, races_won INTEGER NOT NULL DEFAULT 0, slaps INTEGER NOT NULL DEFAULT 0,
    reaction_ms REAL NOT NULL DEFAULT 0, give_or_take_ms REAL NOT NULL DEFAULT 0, exact INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (game, seat)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS zoned_games (game INTEGER PRIMARY KEY REFERENCES games, folded TEXT NOT NULL, result TEXT);
CREATE TABLE IF NOT EXISTS kinds (game INTEGER PRIMARY KEY REFERENCES games, kind TEXT NOT NULL);
INSERT OR IGNORE INTO kinds SELECT game, 'stress' FROM sides; -- Before format 3, no other game had sides.
CREATE TABLE IF NOT EXISTS figures_due (game INTEGER PRIMARY KEY REFERENCES games);
CREATE INDEX IF NOT EXISTS lines_of_a_game ON lines (game, part);
CREATE INDEX IF NOT EXISTS games_to_search ON games (id, started_at);
CREATE INDEX IF NOT EXISTS games_of_a_match ON games (match) WHERE match NOT NULL;
CREATE INDEX IF NOT EXISTS sides_of_a_player ON sides (player, game, won);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Database:
    """Every fault comes out as an ArchiveError."""

    def __init__(self, folder: Path, *, create: bool = True) -> None:
        """Without `create`, an archive that does not exist reads as empty and nothing is written."""
        self.path = folder / FILE_NAME
        with self._explained():
            if create:
                folder.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(self.path if create or self.path.exists() else ":memory:")
        try:
            self._prepare()
        except ArchiveError:
            self._db.close()
            raise

    def _prepare(self) -> None:
        with self._explained():
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise NewerArchiveError(
                    phrase(
                        "%(path)s: was written by a newer cardref (format %(version)s); upgrade to open it",
                        path=self.path,
                        version=version,
                    )
                )
            # With a write-ahead log, others can read during play.
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
            if version < FORMAT_VERSION:
                self._db.executescript(_SCHEMA)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
            kind = DamagedArchiveError if damaged else ArchiveError
            raise kind(f"{self.path}: {getattr(error, 'strerror', None) or error}") from error

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """SQLite has no checksums, so damage inside a line shows only here."""
        try:
            with self._explained():
                yield
        except ValueError as error:
            problem = phrase("%(file)s: a stored game is damaged, and cannot be read", file=self.path)
            raise DamagedArchiveError(problem) from error

    def check(self, within_s: float) -> None:
        """Look for damage, through as much of the file as the time allows."""
        until = time.monotonic() + within_s
        self._db.set_progress_handler(lambda: time.monotonic() > until, 10_000)
        try:
            with self._explained():
                (finding,) = self._db.execute("PRAGMA quick_check(1)").fetchone()
        except ArchiveError as error:
            if isinstance(error, DamagedArchiveError) or time.monotonic() <= until:
                raise
            return
        finally:
            self._db.set_progress_handler(None, 0)
        if finding != "ok":
            raise DamagedArchiveError(f"{self.path}: database disk image is malformed")

    @contextmanager
    def transaction(self, *, durably: bool = True) -> Iterator[None]:
        """All or nothing. Unless `durably`, it does not wait for the disk."""
        with self._explained():
            self._db.execute(f"PRAGMA synchronous = {'FULL' if durably else 'NORMAL'}")
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield

    def run(self, statement: str, *values: object) -> sqlite3.Cursor:
        """Within a transaction."""
        return self._db.execute(statement, values)

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            return self._db.execute(query, values).fetchall()

    def close(self) -> None:
        self._db.close()
