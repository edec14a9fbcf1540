"""Writes video and stills on threads of their own. Whatever goes wrong there becomes a notice."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from pathlib import Path
from threading import Event
from typing import Self

from cardref.privacy.consent import Consent
from cardref.setup.settings import RecordingSettings
from cardref.storage.disk import STILLS_LEAVE_MB, VIDEO_LEAVES_MB, check_room
from cardref.storage.recording import segments, stills
from cardref.storage.recording.paths import RecordingPaths
from cardref.storage.recording.retention import keep_within_caps
from cardref.storage.worker import Worker
from dashboard.live.notice import Notice
from hardware.cameras.frame import Frame
from referee.phrases import phrase
from vision.geometry import Pixels

_log = logging.getLogger(__name__)

RETRY_S = 10.0

_TIDY_EVERY_S = 60.0
_STILLS_WAITING = 40
_LETS_GO_WITHIN_S = 10.0
_NO_VIDEO, _NO_STILLS = phrase("Video has stopped"), phrase("Evidence pictures are not being kept")
_UNTIDY = phrase("Old recordings could not be cleared away")


class Recorder:
    """If `patient`, as when nobody is playing, it waits instead of dropping frames."""

    def __init__(self, data: Path, settings: RecordingSettings, *, patient: bool = False) -> None:
        self._paths, self._settings = RecordingPaths(data), settings
        self.consent = Consent(data)
        self._encoder, self._printer, self._sweeper = (
            Worker(name, patient=patient) for name in ("video", "stills", "caps")
        )
        self._problems: dict[str, str | None] = dict.fromkeys((_NO_VIDEO, _NO_STILLS, _UNTIDY))
        self._in_hand, self._tidied_at, self.filming = "", -inf, False
        self._segment: segments.SegmentWriter | None = None
        self._failed: tuple[str, float] = ("", -inf)

    def mend(self) -> None:
        """Put right what a kill or a power cut left. For the process in charge of the folder, before it films."""
        for path in self._paths.root.glob("*/video/*.mp4"):
            self._sweeper.offer(partial(self._attempt, _UNTIDY, partial(segments.mend, path)))

    @property
    def notices(self) -> list[Notice]:
        faults = [Notice(title, problem, fault=True) for title, problem in self._problems.items() if problem]
        return [*faults, *self.consent.notices]

    def film(self, key: str, frame: Frame, room: int) -> None:
        """The frame is dropped if `room` others are waiting."""
        self.filming = True
        if key != self._in_hand or frame.t > self._tidied_at + _TIDY_EVERY_S:
            self._in_hand, self._tidied_at = key, frame.t
            self._tidy()
        if self._settings.video:
            self._encoder.offer(partial(self._film, key, frame), room)

    def cut(self) -> None:
        """End the segment."""
        self.filming = False
        self._encoder.offer(self._end_the_segment)
        self._encoder.offer(self._tidy)

    def let_go(self) -> None:
        """From any thread. Afterwards nothing is being written of a game that `consent` does not allow."""
        self._encoder.offer(self._end_the_segment)
        for worker in (self._encoder, self._printer):
            worker.offer((reached := Event()).set)
            reached.wait(_LETS_GO_WITHIN_S)

    def picture(self, key: str, t: float, of: stills.Of, pixels: Pixels) -> None:
        def save() -> None:
            if self.consent.allows(key):
                check_room(self._paths.data, STILLS_LEAVE_MB)
                stills.save(self._paths.folder(key, "stills"), t, of, pixels)

        if self._settings.stills:
            self._printer.offer(partial(self._attempt, _NO_STILLS, save), _STILLS_WAITING)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._encoder.offer(self._end_the_segment)
        for worker in (self._printer, self._encoder, self._sweeper):
            worker.close()

    def _tidy(self) -> None:
        def trim() -> None:
            keep_within_caps(self._paths, self._settings, self._in_hand)

        self._sweeper.offer(partial(self._attempt, _UNTIDY, trim))

    # On the workers' threads

    def _attempt(self, title: str, job: Callable[[], None]) -> None:
        try:
            job()
            self._problems[title] = None
        except Exception as error:  # A disk, an encoder or the archive: none of them may end the game.
            _log.warning("%s", title, exc_info=not isinstance(error, OSError))
            self._problems[title] = phrase(
                "%(error)s. Refereeing goes on.", error=getattr(error, "strerror", None) or error
            )

    def _film(self, key: str, frame: Frame) -> None:
        def write() -> None:
            check_room(self._paths.data, VIDEO_LEAVES_MB)
            self._segment = self._segment or segments.SegmentWriter(self._paths.folder(key, "video"), frame)
            self._segment.write(frame)

        if not self.consent.allows(key):
            self._end_the_segment()
        elif key != self._failed[0] or frame.t >= self._failed[1] + RETRY_S:
            self._attempt(_NO_VIDEO, write)
            if self._problems[_NO_VIDEO]:
                self._failed = key, frame.t
                self._give_up_the_segment()

    def _end_the_segment(self) -> None:
        if self._segment:
            self._attempt(_NO_VIDEO, self._segment.close)
            if self._problems[_NO_VIDEO]:
                self._give_up_the_segment()
            self._segment = None

    def _give_up_the_segment(self) -> None:
        segment, self._segment = self._segment, None
        with suppress(OSError):  # The notice is up already, and the next start mends it.
            if segment:
                segments.mend(segment.path)
