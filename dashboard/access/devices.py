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

from dashboard import clock
from dashboard.access.device_names import unlike
from referee.archive import ArchiveError, NewerArchiveError
from referee.phrases import phrase

Role = Literal["player", "spectator"]

MOST_DEVICES = 200
_FORMAT_VERSION = 2
_FIRST_FORMAT = (
    """CREATE TABLE devices (
        id INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL UNIQUE, name TEXT NOT NULL, role TEXT NOT NULL,
        paired_on TEXT NOT NULL
    )""",
    "CREATE TABLE codes (digest TEXT PRIMARY KEY, role TEXT NOT NULL, expires REAL NOT NULL, shown_on INTEGER)",
    "CREATE TABLE secret (key TEXT NOT NULL)",
)
# A code expires by the monotonic clock, which says nothing of how long ago an earlier boot was.
_STILL_GOOD = "boot = ? AND expires > ?"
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


@dataclass(frozen=True)
class Offer:
    role: Role
    seconds_left: float


def _digest(secret: str) -> str:
    """A copy of the data folder pairs nobody."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _code_digest(typed: str) -> str:
    return _digest("".join(filter(str.isalnum, typed.upper())))


def _now() -> tuple[str, float]:
    return clock.boot_id(), time.monotonic()


def _upgrade(db: sqlite3.Connection) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        (version,) = db.execute("PRAGMA user_version").fetchone()  # Again, now that nobody else can change it.
        if version < 1:
            for statement in _FIRST_FORMAT:
                db.execute(statement)
        if version < 2:
            db.execute("ALTER TABLE codes ADD COLUMN boot TEXT NOT NULL DEFAULT ''")
            db.execute("UPDATE codes SET boot = ?, expires = ? + expires - ?", (*_now(), time.time()))
            db.execute("PRAGMA user_version = 2")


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
                if version < _FORMAT_VERSION:
                    _upgrade(db)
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
            boot, now = _now()
            db.execute(f"DELETE FROM codes WHERE NOT ({_STILL_GOOD})", (boot, now))
            row = _code_digest(code), role, now + lasts_s, shown_on and shown_on.id, boot
            db.execute("INSERT INTO codes VALUES (?, ?, ?, ?, ?)", row)
        return f"{code[:4]}-{code[4:]}"

    def offer(self, code: str) -> Offer | None:
        """If the code is good. It stays so."""
        boot, now = _now()
        with self._open() as db:
            query = f"SELECT role, expires FROM codes WHERE digest = ? AND {_STILL_GOOD}"
            found = db.execute(query, (_code_digest(code), boot, now)).fetchone()
        return Offer(found[0], found[1] - now) if found else None

    def redeem(self, code: str, name: str, replacing: Device | None = None) -> str | None:
        """A new device's token, if the code is good. It then no longer is."""
        with self._open() as db:
            query = f"DELETE FROM codes WHERE digest = ? AND {_STILL_GOOD} RETURNING role"
            found = db.execute(query, (_code_digest(code), *_now())).fetchone()
            return self._add(db, name, found[0], replacing) if found else None

    def add(self, name: str, role: Role, replacing: Device | None = None) -> str:
        """The new device's token."""
        with self._open() as db:
            return self._add(db, name, role, replacing)

    def _add(self, db: sqlite3.Connection, name: str, role: Role, replacing: Device | None) -> str:
        if replacing:
            self._remove(db, replacing.id)
        names = [each for (each,) in db.execute("SELECT name FROM devices")]
        if len(names) >= MOST_DEVICES:
            raise ArchiveError(
                phrase(
                    "%(path)s: holds %(limit)s devices, which is the limit; remove some",
                    path=self.path,
                    limit=MOST_DEVICES,
                )
            )
        token = secrets.token_urlsafe()
        row = _digest(token), unlike(names, name), role, f"{clock.now().date()}"
        db.execute("INSERT INTO devices VALUES (NULL, ?, ?, ?, ?)", row)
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
        with self._open() as db:
            return self._remove(db, device)

    def _remove(self, db: sqlite3.Connection, device: int) -> bool:
        """With the codes that it has been shown, by which it could otherwise come back."""
        db.execute("DELETE FROM codes WHERE shown_on = ?", (str(device),))
        return db.execute("DELETE FROM devices WHERE id = ?", (str(device),)).rowcount > 0
