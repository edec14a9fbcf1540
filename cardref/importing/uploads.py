"""Films sent from the dashboard, imported one at a time beside the live game."""

import logging
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock, Thread
from typing import IO, Self

from cardref.cli.seeing import eyes_for
from cardref.importing import slaps as slaps_csv
from cardref.importing.film import Film
from cardref.importing.importer import filmed_start, import_film, workbench
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.storage.disk import MB, VIDEO_LEAVES_MB, free_mb
from cardref.storage.text_files import InputError, decoded
from dashboard.review.library import MAX_UPLOAD_BYTES, Import, RefusedError
from hardware.errors import HardwareError
from referee.archive import ArchiveError
from referee.phrases import phrase, worded
from referee.piles.moves import Start
from referee.rulings import Ruling
from vision.errors import VisionError
from vision.eyes import Eyes

_REST_FOR_EACH_SECOND_S, _LONGEST_REST_S = 1.0, 0.5
_STOP_WITHIN_S = 10.0
_BUSY = phrase("Another film is being imported. Try again when it is done.")


class Uploads:
    """While a game is `under_way`, an import rests as long as it works, since the two share an interpreter."""

    def __init__(self, runtime: RuntimeSettings, under_way: Callable[[], bool]) -> None:
        self._runtime, self._under_way = runtime, under_way
        self._imports: list[Import] = []
        self._beginning, self._closing = Lock(), Event()
        self._thread: Thread | None = None
        self._working_since = 0.0
        if (runtime.data / "importing").exists():
            with suppress(InputError, OSError), workbench(runtime.data):
                pass

    @property
    def _busy(self) -> bool:
        return any(each.game is None and each.problem is None for each in self._imports[-1:])

    def eyes(self) -> Eyes:
        return eyes_for(self._runtime.settings, None, self._runtime.deck, self._runtime.data)

    def file(self, length: int) -> IO[bytes]:
        """It has no name, so nothing is left of it even after a power cut."""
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
            return tempfile.TemporaryFile(dir=self._runtime.data)
        except OSError as error:
            raise RefusedError(phrase("The film cannot be stored: %(error)s.", error=error.strerror)) from error

    def begin(self, video: IO[bytes], slaps: bytes | None, players: tuple[str, str], game: str) -> int:
        with video, self._beginning:
            if self._busy:
                raise RefusedError(_BUSY)
            try:
                start = filmed_start(players, self._runtime.settings.rules, game)
                text = decoded(slaps or b"", phrase("The slaps"), slaps_csv.MAX_BYTES)
                marked = slaps_csv.read_slaps(text, phrase("The slaps"), start.players)
                video.flush()
                Film(video, phrase("The film"), marked).checked_length_s()
                # A handle of our own, since a web server closes its own when the request ends.
                own = os.fdopen(os.dup(video.fileno()), "rb")
            except (HardwareError, InputError) as error:
                raise RefusedError(worded(error)) from error
            except OSError as error:
                raise RefusedError(phrase("The film cannot be stored: %(error)s.", error=error.strerror)) from error
            self._imports.append(Import(0))
            film = Film(own, phrase("The film"), marked)
        self._thread = Thread(target=self._run, args=(own, film, start), name="import", daemon=True)
        self._thread.start()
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

    def _run(self, file: IO[bytes], film: Film, start: Start) -> None:
        runtime, self._working_since = self._runtime, time.monotonic()
        try:
            with file:
                eyes = self.eyes()
                ended = Import(1, import_film(film, start, None, eyes, runtime.data, runtime.settings.recording, self))
        except (ArchiveError, HardwareError, InputError, VisionError) as error:
            ended = Import(1, problem=worded(error))
        except Exception:  # Otherwise the page would wait for ever, and no other film would be taken.
            logging.getLogger(__name__).exception("An import failed")
            ended = Import(1, problem=phrase("The film could not be imported, through a fault in cardref."))
        self._imports[-1] = ended

    def advance(self, done: float) -> None:
        self._imports[-1] = Import(done)
        rest_s = (time.monotonic() - self._working_since) * _REST_FOR_EACH_SECOND_S if self._under_way() else 0
        if self._closing.wait(min(rest_s, _LONGEST_REST_S)):
            raise InputError(phrase("The referee was stopped before the film had been imported."))
        self._working_since = time.monotonic()

    def rule(self, ruling: Ruling) -> None:
        """The game's page has them all."""

    def remark(self, text: str) -> None:
        """The pages say how the sides are taken, and show who won."""
