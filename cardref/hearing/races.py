"""Keeps the sound around each race of a game, and logs whether the call is in it."""

import logging
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from queue import SimpleQueue

import numpy as np

from cardref.hearing import sounds
from cardref.hearing.recogniser import Recogniser
from cardref.live.game import LiveGame
from cardref.storage.disk import STILLS_LEAVE_MB, check_room
from cardref.storage.recording.paths import RecordingPaths
from hardware.sound.sound import Sound, Source
from referee.log import Heard
from referee.phrases import phrase
from referee.rulings import Ruling

BEFORE_S, AFTER_S = 1.5, 2.0
SILENT = phrase("It gives only silence. It may be muted, or cardref may not be allowed to use it.")

_ARRIVES_WITHIN_S = 0.5
_QUIETEST = 1e-4  # Three steps of 16 bits. A slap is thousands.
_log = logging.getLogger(__name__)


def is_silent(sound: Sound) -> bool:
    return bool(np.ptp(sound.samples) < _QUIETEST)


class RaceSounds:
    """`run` does the slow work, now or on another thread. `problem` is what went wrong with the last race's sound."""

    def __init__(self, data: Path, run: Callable[[Callable[[], None]], None] = lambda job: job()) -> None:
        self.problem: str | None = None
        self.kept = 0
        self._paths, self._run = RecordingPaths(data), run
        self._heard: SimpleQueue[tuple[str, Heard]] = SimpleQueue()
        self._key, self._rulings, self._races = "", 0, list[float]()

    def step(self, game: LiveGame, source: Source, now: float) -> list[Ruling]:
        """Gives the rulings that hearing has brought. `now` and the source are on one clock."""
        rulings = game.history.rulings
        if game.key != self._key:  # One that is taken up again has races from before.
            self._key, self._rulings, self._races = game.key, len(rulings), []
        self._races += [ruling.t for ruling in rulings[self._rulings :] if ruling.has_a_call]
        self._rulings = len(rulings)
        while self._races and game.log.t(now) > self._races[0] + AFTER_S + _ARRIVES_WITHIN_S:
            self._run(partial(self._hear, source, game, self._races.pop(0)))
        done = [self._heard.get() for _ in range(self._heard.qsize())]
        return game.hear([heard for key, heard in done if key == game.key], now)

    @cached_property
    def _recogniser(self) -> Recogniser:
        return Recogniser()

    def _hear(self, source: Source, game: LiveGame, race: float) -> None:
        """Unless the sound is whole and kept, nothing is logged, and so nobody is asked without evidence."""
        key, began = game.key, game.log.began
        if not (caught := source.between(began + max(race - BEFORE_S, 0), began + race + AFTER_S)):
            return
        if is_silent(caught):
            self.problem = SILENT
            return
        sound = Sound(caught.samples, round(max(caught.t - began, 0), 6))
        try:
            calls = self._recogniser.calls(sound)
            if not game.may_be_recorded:  # Asked last, since a player may say so at any moment.
                return
            check_room(self._paths.data, STILLS_LEAVE_MB)
            sounds.save(self._paths.folder(key, "video"), race, sound)
        except Exception as error:  # Neither a disk nor the network's file may end the game.
            _log.warning("A race's sound was lost", exc_info=not isinstance(error, OSError))
            self.problem = phrase("%(error)s. Refereeing goes on.", error=getattr(error, "strerror", None) or error)
        else:
            self.problem, self.kept = None, self.kept + 1
            self._heard.put((key, Heard(t=race, race=race, since=sound.t, until=round(sound.until, 6), calls=calls)))
