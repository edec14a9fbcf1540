"""Films sent from the dashboard, imported one at a time beside the live game."""

import multiprocessing
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Event, Lock, Thread
from typing import IO, Self

from cardref.cli.seeing import eyes_for
from cardref.importing import slaps as slaps_csv
from cardref.importing.film import Film
from cardref.importing.importer import BENCH, filmed_start
from cardref.importing.process import STOPPED, THE_FILM, Connection, Job, carry_out
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import RecordingSettings
from cardref.storage.benches import clear
from cardref.storage.disk import MB, VIDEO_LEAVES_MB, free_mb
from cardref.storage.text_files import InputError, decoded
from dashboard.review.library import MAX_UPLOAD_BYTES, Import, RefusedError
from hardware.errors import HardwareError
from referee.phrases import phrase, worded
from vision.eyes import Eyes

_LONGEST_REST_S = 0.5
_STOP_WITHIN_S = 10.0
_PREFIX, _SUFFIX = "upload-", ".part"
_BUSY = phrase("Another film is being imported. Try again when it is done.")
_CUT_OFF = phrase("The import was cut off, perhaps for lack of memory. Try again, or send a smaller video.")


def read_slaps(content: bytes, players: tuple[str, str]) -> list[slaps_csv.Slap]:
    try:
        name = phrase("The slaps")
        return slaps_csv.read_slaps(decoded(content, name, slaps_csv.MAX_BYTES), name, players)
    except InputError as error:
        raise RefusedError(worded(error)) from error


class Uploads:
    """While a game is `under_way`, an import rests as long as it works, to leave the game the processor."""

    def __init__(self, runtime: RuntimeSettings, under_way: Callable[[], bool]) -> None:
        self._runtime, self._under_way = runtime, under_way
        self._imports: list[Import] = []
        self._beginning, self._closing = Lock(), Event()
        self._thread: Thread | None = None
        self._clear_the_workbench()
        with suppress(OSError):
            for left_by_a_power_cut in runtime.data.glob(f"{_PREFIX}*{_SUFFIX}"):
                left_by_a_power_cut.unlink()

    def _clear_the_workbench(self) -> None:
        clear(self._runtime.data / BENCH)

    @property
    def _busy(self) -> bool:
        return any(not each.has_ended for each in self._imports[-1:])

    @property
    def caps(self) -> RecordingSettings:
        return self._runtime.settings.recording

    def eyes(self) -> Eyes:
        return eyes_for(self._runtime.settings, None, self._runtime.deck, self._runtime.data)

    def file(self, length: int) -> IO[bytes]:
        """It is deleted as it is closed."""
        if length > MAX_UPLOAD_BYTES:
            raise RefusedError(
                phrase(
                    "That is over the limit of %(limit)g GB. Cut the film down to the game.",
                    limit=MAX_UPLOAD_BYTES / 1e9,
                )
            )
        if self._busy:
            raise RefusedError(_BUSY)
        try:
            if (room_mb := free_mb(self._runtime.data) - VIDEO_LEAVES_MB) < length / MB:
                raise RefusedError(
                    phrase("There is room for only %(room).0f MB. Delete some games first.", room=max(room_mb, 0))
                )
            return tempfile.NamedTemporaryFile(prefix=_PREFIX, suffix=_SUFFIX, dir=self._runtime.data)
        except OSError as error:
            raise RefusedError(phrase("The film cannot be stored: %(error)s.", error=error.strerror)) from error

    def begin(self, video: IO[bytes], slaps: bytes | None, players: tuple[str, str], game: str) -> int:
        runtime = self._runtime
        with self._beginning, ExitStack() as unless_begun:
            unless_begun.enter_context(video)
            if self._busy:
                raise RefusedError(_BUSY)
            try:
                start = filmed_start(players, runtime.settings.rules, game)
                marked = read_slaps(slaps or b"", start.players)
                video.flush()
                Film(video, THE_FILM, marked).checked_length_s()
            except (HardwareError, InputError) as error:
                raise RefusedError(worded(error)) from error
            except OSError as error:
                raise RefusedError(phrase("The film cannot be stored: %(error)s.", error=error.strerror)) from error
            job = Job(Path(video.name), marked, start, runtime.settings, runtime.deck, runtime.data)
            self._imports.append(Import(0))
            self._thread = Thread(target=self._run, args=(video, job), name="import", daemon=True)
            self._thread.start()
            unless_begun.pop_all()
            return len(self._imports)

    def progress(self, number: int) -> Import | None:
        return self._imports[number - 1] if 0 < number <= len(self._imports) else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        if self._thread:
            self._thread.join(_STOP_WITHIN_S)

    # On the import's thread

    def _run(self, video: IO[bytes], job: Job) -> None:
        ended = Import(1, problem=_CUT_OFF)
        try:
            with suppress(EOFError, OSError), video, ExitStack() as afterwards:
                spawning = multiprocessing.get_context("spawn")  # A fork would copy the camera, the pins and the locks.
                ours, theirs = spawning.Pipe()
                process = spawning.Process(target=carry_out, args=(job, theirs), name="import", daemon=True)
                with theirs:
                    process.start()
                afterwards.callback(process.join)
                with ours:
                    ended = self._follow(ours)
            self._clear_the_workbench()
        finally:  # Otherwise the page would wait for ever, and no other film would be taken.
            self._imports[-1] = ended

    def _follow(self, process: Connection) -> Import:
        while True:
            working_since = time.monotonic()
            report: Import = process.recv()
            if report.has_ended:
                return report
            self._imports[-1] = report
            if self._closing.wait(min(time.monotonic() - working_since, _LONGEST_REST_S) if self._under_way() else 0):
                return Import(1, problem=STOPPED)
            process.send(None)
