"""Writes to the archive on a thread of its own, so that a slow or full disk never holds up the game."""

import logging
import time
from collections import deque
from itertools import groupby
from pathlib import Path
from threading import Condition, Thread
from typing import Self

from referee.archive import Archive, ArchiveError, Batch
from referee.log import Progress, Sighting
from referee.phrases import phrase

_log = logging.getLogger(__name__)
_PATIENCE_S = 0.01
_SLOW_S = 2.0
_RETRY_S = 2.0
_LAST_TRY_S = 10.0
_MOST_WAITING = 50_000  # Batches: about half an hour of play, in some 100 MB.
_TOO_LONG = phrase("The disk was out of use for too long. The next game will be saved.")
_OWN_FAULT = phrase("cardref hit a fault, which it has logged. The next game will be saved.")


class ArchiveWriter:
    """What cannot be written waits in memory, and is tried again. If `patient`, `write` waits for a working disk."""

    def __init__(self, folder: Path, *, patient: bool = True) -> None:
        self.folder = folder
        self.ticket = 0
        """The number of the last batch that must be on disk before anyone hears of it."""
        self._patience_s = None if patient else _PATIENCE_S
        self._waiting: deque[tuple[float, Batch]] = deque()
        self._given = self._saved = 0
        self._ids: dict[str, int] = {}
        self._cut_short: dict[str, str] = {}  # By key, why the rest of a game is not being saved.
        self._failure: str | None = None
        self._closing, self._changed = False, Condition()
        self._thread = Thread(target=self._keep_writing, name="archive writer", daemon=True)
        self._thread.start()

    def write(self, batch: Batch) -> None:
        routine = all(isinstance(entry, Sighting | Progress) for entry in batch.entries)
        matters = batch.moves or batch.rulings or not routine
        with self._changed:
            if batch.key in self._cut_short or len(self._waiting) >= _MOST_WAITING:
                self._cut_short.setdefault(batch.key, _TOO_LONG)  # A log with a hole would replay to other rulings.
                return
            self._waiting.append((time.monotonic(), batch))
            self._given += 1
            self._changed.notify_all()
            if matters or batch.opening:
                self.ticket = self._given
                self.wait(self._patience_s)

    def wait(self, timeout_s: float | None) -> bool:
        """Whether everything so far was saved in that time."""
        with self._changed:
            given = self._given
            self._changed.wait_for(lambda: self._saved >= given or self._failure, timeout_s)
            return self._saved >= given

    def has_saved(self, ticket: int) -> bool:
        return self._saved >= ticket

    def id_of(self, key: str) -> int | None:
        return self._ids.get(key)

    def problem(self, key: str) -> str | None:
        """Why that game is not being saved just now."""
        with self._changed:
            slow = self._waiting and time.monotonic() - self._waiting[0][0] > _SLOW_S
        if key in self._cut_short:
            return self._failure or self._cut_short[key]
        return self._failure or (phrase("The disk is not keeping up.") if slow else None)

    def _keep_writing(self) -> None:
        while True:
            try:
                with Archive(self.folder) as archive:
                    while self._save_what_waits(archive):
                        pass
                return
            except Exception as error:
                _log.warning("Could not save: %s", error, exc_info=not isinstance(error, ArchiveError))
                with self._changed:
                    self._failure = str(error)
                    self._changed.notify_all()
                    if self._closing:
                        return
                    self._changed.wait_for(lambda: self._closing, _RETRY_S)

    def _save_what_waits(self, archive: Archive) -> bool:
        with self._changed:
            self._failure = self._failure if self._waiting else None
            self._changed.wait_for(lambda: self._waiting or self._closing)
            # One game at a time, so that a fault can be laid to it.
            games = groupby((batch for _, batch in self._waiting), lambda batch: batch.key)
            batches, durably = next((list(its) for _, its in games), []), self.ticket > self._saved
        if not batches:
            return False
        ids = self._save(archive, batches, durably=durably)
        with self._changed:
            for _ in batches:
                self._waiting.popleft()
            self._ids |= ids
            self._saved, self._failure = self._saved + len(batches), None
            self._changed.notify_all()
        if durably:
            archive.tallies.catch_up(most=len(ids))
        return True

    def _save(self, archive: Archive, batches: list[Batch], *, durably: bool) -> dict[str, int]:
        """A game that cannot be saved on a working disk is left out, since trying again would hold up all others."""
        key = batches[0].key
        try:
            return {} if self._cut_short.get(key) == _OWN_FAULT else archive.save(batches, durably=durably)
        except ArchiveError:
            raise
        except Exception:
            _log.exception("Could not save the game %s", key)
            self._cut_short[key] = _OWN_FAULT
            return {}

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        self._thread.join(_LAST_TRY_S)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
