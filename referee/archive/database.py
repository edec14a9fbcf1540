"""The archive's file: its transactions, and what its faults mean."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from referee.archive.errors import ArchiveError, DamagedArchiveError, NewerArchiveError
from referee.archive.schema import FORMAT_VERSION, bring_up_to_date
from referee.phrases import phrase

FILE_NAME = "games.sqlite3"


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
            self._db.execute("PRAGMA secure_delete = ON")  # A forgotten name is overwritten, not just unlinked.
            if version < FORMAT_VERSION:
                with self.transaction(), self.parsing():
                    bring_up_to_date(self._db)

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
        except (TypeError, ValueError) as error:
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

    def shrink_the_log(self) -> None:
        """Give the disk back the room of the write-ahead log, if nobody is reading it for long."""
        with suppress(sqlite3.Error):
            self._db.executescript("PRAGMA busy_timeout = 200; PRAGMA wal_checkpoint(TRUNCATE);")
        self._db.execute("PRAGMA busy_timeout = 5000")

    def run(self, statement: str, *values: object) -> sqlite3.Cursor:
        """Within a transaction."""
        return self._db.execute(statement, values)

    def execute(self, statement: str, values: Sequence[object]) -> sqlite3.Cursor:
        return self.run(statement, *values)

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            return self._db.execute(query, values).fetchall()

    def close(self) -> None:
        self._db.close()
