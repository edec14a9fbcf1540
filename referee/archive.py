"""Games stored in SQLite: each one's log, the moves made of it, and the rulings as they were announced."""

import json
import sqlite3
import time
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any, Self

from referee.log import ENTRY, Corrected, Entry
from referee.stress.corrections import Correction
from referee.stress.judge import judged
from referee.stress.moves import Move, Start, taken_at
from referee.stress.rulings import Ruling
from referee.transcript import LINE, format_line

FILE_NAME = "games.sqlite3"
FORMAT_VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, start TEXT NOT NULL, started_at TEXT NOT NULL,
    clock_offset REAL NOT NULL, names TEXT NOT NULL, winner TEXT, starred INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS lines (
    id INTEGER PRIMARY KEY, game INTEGER NOT NULL REFERENCES games,
    part TEXT NOT NULL CHECK (part IN ('log', 'move', 'ruling')), json TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS lines_of_a_game ON lines (game, part);
CREATE INDEX IF NOT EXISTS games_to_search ON games (id, started_at, names);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_GAMES_TO_NAME_PLAYERS_FROM = 50
_LATER_S = 10  # A correction made afterwards is stamped beyond every deadline that was running at the end.


class ArchiveError(Exception):
    """The message names the file and the cause."""


class NoSuchGameError(ArchiveError):
    pass


class DamagedArchiveError(ArchiveError):
    pass


class NewerArchiveError(ArchiveError):
    pass


@dataclass(frozen=True)
class StoredGame:
    """`key` names the folder of its recordings. `winner` is as corrected."""

    id: int
    key: str
    start: Start
    started_at: datetime
    winner: str | None
    starred: bool


@dataclass(frozen=True)
class Opening:
    """`clock_offset` is what the monotonic clock read at the game's `t` = 0."""

    start: Start
    started_at: datetime
    clock_offset: float


@dataclass(frozen=True)
class Batch:
    """What a game gained at one time. Its first has an `opening`."""

    key: str
    entries: Sequence[Entry]
    moves: Sequence[Move] = ()
    rulings: Sequence[Ruling] = ()
    winner: str | None = None
    opening: Opening | None = None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


class Archive:
    """One for each thread."""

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
                    f"{self.path}: was written by a newer cardref (format {version}); upgrade to open it"
                )
            # With a write-ahead log, others can read during play.
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
            if version == 0:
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
    def _parsing(self) -> Iterator[None]:
        """SQLite has no checksums, so damage inside a line shows only here."""
        try:
            with self._explained():
                yield
        except ValueError as error:
            raise DamagedArchiveError(f"{self.path}: a stored game is damaged, and cannot be read") from error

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

    # Writing

    def save(self, batches: Sequence[Batch], *, durably: bool = True) -> dict[str, int]:
        """All or nothing, giving the games' ids by key. Unless `durably`, it does not wait for the disk."""
        with self._explained():
            self._db.execute(f"PRAGMA synchronous = {'FULL' if durably else 'NORMAL'}")
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                return {batch.key: game for batch in batches if (game := self._add(batch))}

    def _add(self, batch: Batch) -> int | None:
        if opening := batch.opening:
            started_at, names = opening.started_at.isoformat(timespec="seconds"), map(_folded, opening.start.players)
            self._db.execute(
                "INSERT INTO games (key, start, started_at, clock_offset, names) VALUES (?, ?, ?, ?, ?)",
                (batch.key, format_line(opening.start), started_at, opening.clock_offset, "\n".join(names)),
            )
        found = self._db.execute("SELECT id, winner FROM games WHERE key = ?", (batch.key,)).fetchone()
        if found is None:
            return None  # It has been deleted.
        game, winner = found
        lines = [
            *(("log", entry.model_dump_json(exclude_none=True)) for entry in batch.entries),
            *(("move", format_line(move)) for move in batch.moves),
            *(("ruling", json.dumps(ruling.as_json())) for ruling in batch.rulings),
        ]
        self._db.executemany("INSERT INTO lines VALUES (NULL, ?, ?, ?)", [(game, *line) for line in lines])
        if winner != batch.winner:
            self._db.execute("UPDATE games SET winner = ? WHERE id = ?", (batch.winner, game))
        return int(game)

    def correct(self, game: int, correction: Correction) -> None:
        """Correct a game that is no longer being played. Raises ImpossibleMoveError."""
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            stored, moves = self.game(game), self.moves(game)
            t = round(max([*(entry.t for entry in self.log(game)), *map(taken_at, moves)], default=0) + _LATER_S, 6)
            judge, correction = judged(stored.start, moves), correction.model_copy(update={"t": t})
            before = len(judge.rulings)
            judge.take(correction)
            entry = Corrected(t=t, correction=correction)
            self._add(Batch(stored.key, [entry], [correction], judge.rulings[before:], judge.winner))

    def star(self, game: int, starred: bool) -> None:
        with self._explained(), self._db:
            self._db.execute("UPDATE games SET starred = ? WHERE id = ?", (starred, self.game(game).id))

    def delete(self, game: int) -> None:
        with self._explained(), self._db:
            self._db.execute("DELETE FROM lines WHERE game = ?", (self.game(game).id,))
            self._db.execute("DELETE FROM games WHERE id = ?", (game,))

    # Reading

    def _games(self, clauses: str, *values: object) -> list[StoredGame]:
        with self._parsing():
            rows = self._db.execute(f"SELECT id, key, start, started_at, winner, starred FROM games {clauses}", values)
            return [
                StoredGame(
                    number, key, Start.model_validate_json(start), datetime.fromisoformat(at), winner, bool(star)
                )
                for number, key, start, at, winner, star in rows
            ]

    def games(self) -> list[StoredGame]:
        """Oldest first."""
        return self._games("ORDER BY id")

    def search(
        self,
        *,
        player: str | None = None,
        since: date | None = None,
        until: date | None = None,
        before: int | None = None,
        limit: int = 50,
    ) -> list[StoredGame]:
        """Newest first, with ids below `before`. `player` is any part of a name, and both dates are included."""
        found = (
            "SELECT id FROM games INDEXED BY games_to_search"
            " WHERE id < ? AND instr(names, ?) AND started_at BETWEEN ? AND ? ORDER BY id DESC LIMIT ?"
        )
        below = 2**62 if before is None else max(min(before, 2**62), 0)
        values = below, _folded(player or ""), f"{since or date.min}", f"{until or date.max}T24", limit
        return self._games(f"WHERE id IN ({found}) ORDER BY id DESC", *values)

    def players(self) -> list[str]:
        """Those who have played lately, the latest first."""
        names: dict[str, str] = {}
        for game in self.search(limit=_GAMES_TO_NAME_PLAYERS_FROM):
            for name in game.start.players:
                names.setdefault(_folded(name), name)
        return list(names.values())

    def game(self, game: int) -> StoredGame:
        if not (found := self._games("WHERE id = ?", str(game))):
            raise NoSuchGameError(f"{self.path}: has no game {game}; `cardref games` lists those it has")
        return found[0]

    def last_at_the_table(self) -> StoredGame | None:
        return next(iter(self._games("WHERE NOT json_extract(start, '$.filmed') ORDER BY id DESC LIMIT 1")), None)

    def _lines(self, game: int, part: str) -> list[str]:
        with self._explained():
            query = "SELECT json FROM lines WHERE game = ? AND part = ? ORDER BY id"
            return [line for (line,) in self._db.execute(query, (self.game(game).id, part))]

    def log(self, game: int) -> list[Entry]:
        with self._parsing():
            return [ENTRY.validate_json(line) for line in self._lines(game, "log")]

    def moves(self, game: int) -> list[Move]:
        with self._parsing():
            return [move for move in map(LINE.validate_json, self._lines(game, "move")) if not isinstance(move, Start)]

    def transcript(self, game: int) -> list[str]:
        return [format_line(self.game(game).start), *self._lines(game, "move")]

    def rulings(self, game: int) -> list[dict[str, Any]]:
        """As they were announced."""
        with self._parsing():
            return [json.loads(line) for line in self._lines(game, "ruling")]

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
