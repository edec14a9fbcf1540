"""The live table's microphone: open only while the players have chosen it, and never in the loop's way."""

from collections.abc import Callable
from math import inf
from pathlib import Path
from typing import Self

from cardref.hearing.races import RaceSounds
from cardref.live.game import LiveGame
from cardref.setup.settings import RecordingSettings
from cardref.storage.worker import Worker
from dashboard.live.notice import Notice
from dashboard.live.view import Listening
from hardware.sound.microphone import Microphone
from referee.phrases import phrase, worded
from referee.rulings import Ruling

_SAID_FOR_S = 20.0
_CLOSES_WITHIN_S = 2.0


class Listener:
    def __init__(self, data: Path, opener: Callable[[str], Microphone] = Microphone) -> None:
        self._data, self._opener, self._worker = data, opener, Worker("hearing", patient=False)
        self._microphone: Microphone | None = None
        self._races = RaceSounds(data, self._worker.offer)
        self._trouble: Notice | None = None
        self._troubled_since = self._now = -inf

    @property
    def state(self) -> Listening:
        return "off" if not self._microphone else "missing" if self._microphone.problem else "on"

    @property
    def notices(self) -> list[Notice]:
        """The game goes on as it would without a microphone, so each trouble is told once."""
        return [self._trouble] if self._trouble and self._now < self._troubled_since + _SAID_FOR_S else []

    def step(self, game: LiveGame, settings: RecordingSettings, now: float) -> list[Ruling]:
        if settings.sound and not self._microphone:
            self._microphone = self._opener(settings.microphone)
        elif self._microphone and not settings.sound:
            self._microphone.close()
            self._microphone, self._races = None, RaceSounds(self._data, self._worker.offer)
        trouble, self._now = self._what_is_wrong(), now
        if trouble and not (self._trouble and self._trouble.title == trouble.title):
            self._troubled_since = now
        self._trouble = trouble
        return self._races.step(game, self._microphone, now) if self._microphone else []

    def _what_is_wrong(self) -> Notice | None:
        if problem := self._microphone and self._microphone.problem:
            return Notice(phrase("No microphone: the call is on honour"), worded(problem))
        return Notice(phrase("No sound was kept"), self._races.problem) if self._races.problem else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.close()
        if self._microphone:
            self._microphone.close(_CLOSES_WITHIN_S)
