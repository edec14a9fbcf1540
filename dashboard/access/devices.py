"""The paired devices and the unused codes, in a file that `cardref pair` shares with a running table."""

import hashlib
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from referee.archive import ArchiveError, NewerArchiveError
from referee.phrases import phrase

Role = Literal["player", "spectator"]

MOST_DEVICES = 200
_FORMAT_VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS devices (
    id INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL UNIQUE, name TEXT NOT NULL, role TEXT NOT NULL,
    paired_on TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS codes (digest TEXT PRIMARY KEY, role TEXT NOT NULL, expires REAL NOT NULL, shown_on INTEGER);
CREATE TABLE IF NOT EXISTS secret (key TEXT NOT NULL);
PRAGMA user_version = {_FORMAT_VERSION};
COMMIT;
"""
_CODE_LETTERS, _CODE_LENGTH = "23456789ABCDEFGHJKMNPQRSTUVWXYZ", 8  # None that can be taken for another.


@dataclass(frozen=True)
class Device:
    id: int
    name: str
    role: Role
    paired_on: str

    @property
    def paired(self) -> date:
        return date.fromisoformat(self.paired_on)


def _digest(secret: str) -> str:
    """A copy of the data folder pairs nobody."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _code_digest(typed: str) -> str:
    return _digest("".join(filter(str.isalnum, typed.upper())))


class Devices:
    """Any thread may use it. Raises ArchiveError."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "devices.sqlite3"

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self.path.exists():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.path.touch(0o600)
            with closing(sqlite3.connect(self.path)) as db:
                (version,) = db.execute("PRAGMA user_version").fetchone()
                if version > _FORMAT_VERSION:
                    raise NewerArchiveError(
                        phrase("%(path)s: was written by a newer cardref; upgrade to open it", path=self.path)
                    )
                if version == 0:
                    db.executescript(_SCHEMA)
                with db:
                    yield db
        except (sqlite3.OperationalError, OSError) as error:
            raise ArchiveError(f"{self.path}: {getattr(error, 'strerror', None) or error}") from error
        except sqlite3.DatabaseError as error:
            raise ArchiveError(
                phrase("%(path)s: %(error)s; delete it, and pair the devices again", path=self.path, error=error)
            ) from error

    def secret(self) -> str:
        """It is kept, so that pages left open outlive a restart."""
        with self._open() as db:
            if (found := db.execute("SELECT key FROM secret").fetchone()) is None:
                db.execute("INSERT INTO secret VALUES (?)", found := (secrets.token_hex(),))
            return str(found[0])

    def new_code(self, role: Role, lasts_s: float, shown_on: Device | None = None) -> str:
        code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
        with self._open() as db:
            db.execute("DELETE FROM codes WHERE expires < ?", (time.time(),))
            row = _code_digest(code), role, time.time() + lasts_s, shown_on and shown_on.id
            db.execute("INSERT INTO codes VALUES (?, ?, ?, ?)", row)
        return f"{code[:4]}-{code[4:]}"

    def seconds_left(self, code: str) -> float:
        with self._open() as db:
            found = db.execute("SELECT expires FROM codes WHERE digest = ?", (_code_digest(code),)).fetchone()
        return max(float(found[0]) - time.time(), 0) if found else 0

    def redeem(self, code: str, name: str) -> str | None:
        """A new device's token, if the code is good. It then no longer is."""
        with self._open() as db:
            query = "DELETE FROM codes WHERE digest = ? AND expires > ? RETURNING role"
            found = db.execute(query, (_code_digest(code), time.time())).fetchone()
            return self._add(db, name, found[0]) if found else None

    def add(self, name: str, role: Role) -> str:
        """The new device's token."""
        with self._open() as db:
            return self._add(db, name, role)

    def _add(self, db: sqlite3.Connection, name: str, role: Role) -> str:
        if db.execute("SELECT count(*) FROM devices").fetchone()[0] >= MOST_DEVICES:
            raise ArchiveError(
                phrase(
                    "%(path)s: holds %(limit)s devices, which is the limit; remove some",
                    path=self.path,
                    limit=MOST_DEVICES,
                )
            )
        token = secrets.token_urlsafe()
        db.execute("INSERT INTO devices VALUES (NULL, ?, ?, ?, ?)", (_digest(token), name, role, f"{date.today()}"))
        return token

    def _devices(self, where: str, *values: object) -> list[Device]:
        with self._open() as db:
            return [
                Device(*row) for row in db.execute(f"SELECT id, name, role, paired_on FROM devices {where}", values)
            ]

    def holder(self, token: str) -> Device | None:
        return next(iter(self._devices("WHERE digest = ?", _digest(token))), None)

    def all(self) -> list[Device]:
        return self._devices("ORDER BY id")

    def revoke(self, device: int) -> bool:
        """With the codes that it has been shown, by which it could otherwise come back."""
        with self._open() as db:
            db.execute("DELETE FROM codes WHERE shown_on = ?", (str(device),))
            return db.execute("DELETE FROM devices WHERE id = ?", (str(device),)).rowcount > 0
