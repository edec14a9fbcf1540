"""Backups at a running table, as the dashboard uses them."""

import logging
import shutil
from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path
from threading import Thread
from typing import IO

from cardref.backup.checking import TOO_LARGE, check_room
from cardref.backup.contents import CHUNK_BYTES
from cardref.backup.restoring import BENCH, BUSY, restore, restoring_bench
from cardref.backup.writing import Backup
from cardref.setup.settings import RecordingSettings
from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.benches import clear, workbench
from cardref.storage.text_files import InputError
from dashboard.data.keepers import MAX_BACKUP_BYTES, Restoring
from dashboard.review.library import RefusedError
from referee.archive import ArchiveError
from referee.club.tournament import TournamentError
from referee.phrases import phrase, worded

_WITHIN_S = 10.0
_BENCH = "backing-up"
_log = logging.getLogger(__name__)


class Backups:
    def __init__(self, writer: ArchiveWriter, caps: RecordingSettings) -> None:
        self._writer, self._data, self._caps = writer, writer.folder, caps
        self.restoring: Restoring | None = None
        for left_by_a_power_cut in (_BENCH, BENCH):
            clear(self._data / left_by_a_power_cut)

    def backup(self, *, video: bool) -> Generator[bytes]:
        self._writer.wait(_WITHIN_S)
        chunks = self._chunks(video=video)
        try:
            next(chunks)
        except InputError as error:
            raise RefusedError(worded(error)) from error
        return chunks

    def _chunks(self, *, video: bool) -> Generator[bytes]:
        """The first is empty, and comes once all that can be refused is over."""
        with workbench(
            self._data / _BENCH, phrase("Another backup is being made. Try again when it is done.")
        ) as bench:
            backup = Backup(self._data, bench, video=video)
            yield b""
            yield from filter(None, backup)

    def check_room(self, length: int) -> None:
        if length > MAX_BACKUP_BYTES:
            raise RefusedError(TOO_LARGE)
        if self.restoring and not self.restoring.has_ended:
            raise RefusedError(BUSY)
        try:
            check_room(self._data, length)
        except InputError as error:
            raise RefusedError(worded(error)) from error

    def begin_restoring(self, sent: IO[bytes], length: int) -> None:
        self.check_room(length)
        with ExitStack() as stack:
            try:
                bench = stack.enter_context(restoring_bench(self._data))
            except InputError as error:
                raise RefusedError(worded(error)) from error
            with (bench / "upload.zip").open("wb") as file:
                shutil.copyfileobj(sent, file, CHUNK_BYTES)
            self.restoring = Restoring(0)
            Thread(target=self._restore, args=(bench, stack.pop_all()), name="restore", daemon=True).start()

    def _restore(self, bench: Path, held: ExitStack) -> None:
        def advance(done: float) -> None:
            self.restoring = Restoring(done)

        try:
            with held:
                ended = Restoring(1, restore(bench / "upload.zip", self._data, bench, self._caps, advance))
        except (ArchiveError, InputError, TournamentError) as error:
            ended = Restoring(1, problem=worded(error))
        except OSError as error:
            problem = phrase("A file could not be read or written: %(error)s.", error=error.strerror or error)
            ended = Restoring(1, problem=problem)
        except Exception:
            _log.exception("A restore failed")
            ended = Restoring(1, problem=phrase("cardref hit a fault, which it has logged. Try again."))
        self.restoring = ended
