"""Writes video and stills on threads of their own. Whatever goes wrong there becomes a notice."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from pathlib import Path
from typing import Self

from cardref.recording import reels, stills
from cardref.recording.caps import keep_within_caps
from cardref.recording.disk import STILLS_LEAVE_MB, VIDEO_LEAVES_MB, check_room
from cardref.recording.shelf import Shelf
from cardref.recording.worker import Worker
from cardref.settings import RecordingSettings
from dashboard.table import Notice
from hardware.frame import Frame
from referee.phrases import phrase
from vision.geometry import Pixels

RETRY_S = 10.0

_TIDY_EVERY_S = 60.0
_STILLS_WAITING = 40
_CLOSE_WITHIN_S = 5.0
_NO_VIDEO, _NO_STILLS = phrase("Video has stopped"), phrase("Evidence pictures are not being kept")
_UNTIDY = phrase("Old recordings could not be cleared away")


class Recorder:
    """If `patient`, as when nobody is playing, it waits instead of dropping frames."""

    def __init__(self, data: Path, settings: RecordingSettings, *, patient: bool = False) -> None:
        self._shelf, self._settings = Shelf(data), settings
        self._encoder, self._printer, self._sweeper = (
            Worker(name, patient=patient) for name in ("video", "stills", "caps")
        )
        self._problems: dict[str, str | None] = dict.fromkeys((_NO_VIDEO, _NO_STILLS, _UNTIDY))
        self._in_hand, self._tidied_at, self.filming = "", -inf, False
        self._reel: reels.ReelWriter | None = None
        self._failed: tuple[str, float] = ("", -inf)

    def mend(self) -> None:
        """Put right what a kill or a power cut left. For the process in charge of the folder, before it films."""
        for path in self._shelf.root.glob("*/video/*.mp4"):
            self._sweeper.offer(partial(self._attempt, _UNTIDY, partial(reels.mend, path)))

    @property
    def notices(self) -> list[Notice]:
        return [Notice(title, problem, fault=True) for title, problem in self._problems.items() if problem]

    def film(self, key: str, frame: Frame, room: int) -> None:
        """The frame is dropped if `room` others are waiting."""
        self.filming = True
        if key != self._in_hand or frame.t > self._tidied_at + _TIDY_EVERY_S:
            self._in_hand, self._tidied_at = key, frame.t
            self._tidy()
        if self._settings.video:
            self._encoder.offer(partial(self._film, key, frame), room)

    def cut(self) -> None:
        """End the reel."""
        self.filming = False
        self._encoder.offer(self._end_the_reel)
        self._encoder.offer(self._tidy)

    def picture(self, key: str, t: float, of: stills.Of, pixels: Pixels) -> None:
        def save() -> None:
            check_room(self._shelf.data, STILLS_LEAVE_MB)
            stills.save(self._shelf.folder(key, "stills"), t, of, pixels)

        if self._settings.stills:
            self._printer.offer(partial(self._attempt, _NO_STILLS, save), _STILLS_WAITING)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._encoder.offer(self._end_the_reel)
        for worker in (self._printer, self._encoder, self._sweeper):
            worker.close(_CLOSE_WITHIN_S)

    def _tidy(self) -> None:
        def trim() -> None:
            keep_within_caps(self._shelf, self._settings, self._in_hand)

        self._sweeper.offer(partial(self._attempt, _UNTIDY, trim))

    # On the workers' threads

    def _attempt(self, title: str, job: Callable[[], None]) -> None:
        try:
            job()
            self._problems[title] = None
        except Exception as error:  # A disk, an encoder or the archive: none of them may end the game.
            self._problems[title] = phrase(
                "%(error)s. Refereeing goes on.", error=getattr(error, "strerror", None) or error
            )

    def _film(self, key: str, frame: Frame) -> None:
        def write() -> None:
            check_room(self._shelf.data, VIDEO_LEAVES_MB)
            self._reel = self._reel or reels.ReelWriter(self._shelf.folder(key, "video"), frame)
            self._reel.write(frame)

        if key != self._failed[0] or frame.t >= self._failed[1] + RETRY_S:
            self._attempt(_NO_VIDEO, write)
            if self._problems[_NO_VIDEO]:
                self._failed = key, frame.t
                self._give_up_the_reel()

    def _end_the_reel(self) -> None:
        if self._reel:
            self._attempt(_NO_VIDEO, self._reel.close)
            if self._problems[_NO_VIDEO]:
                self._give_up_the_reel()
            self._reel = None

    def _give_up_the_reel(self) -> None:
        reel, self._reel = self._reel, None
        with suppress(OSError):  # The notice is up already, and the next start mends it.
            if reel:
                reels.mend(reel.path)
