"""Chooses what to keep of one game. It runs in the loop, so it only hands frames on."""

from collections import deque
from collections.abc import Sequence
from math import inf
from typing import Protocol

from cardref.storage.recording.recorder import Recorder
from cardref.storage.recording.stills import Of
from hardware.cameras.frame import Frame
from referee import log
from vision.geometry import Pixels
from vision.picture import Picture

AFTER_THE_WIN_S = 2.0
IDLE_S = 60.0  # A game that is left lying on the table must not push every other off the disk.
FRAMES_BESIDE_A_PRESS = 4

_SIGNS_OF_PLAY = log.Sighting, log.Press, log.Entered
_RING_BYTES, _FEWEST_FRAMES, _MOST_FRAMES = 45_000_000, 3, 16


class Framing(Protocol):
    """What a game's evidence pictures show. Those beside a press are of the `whole`."""

    whole: Of

    def subject(self, sighting: log.Sighting) -> Of | None:
        """What to take a picture of, if anything. It hears of every sighting."""

    def crop(self, pixels: Picture, of: Of) -> Pixels: ...


class Recording:
    """Times are the game's. A sighting or a press is heard of some frames late, so the last few frames are kept."""

    def __init__(self, recorder: Recorder, key: str, framing: Framing) -> None:
        self._recorder, self._key, self._framing = recorder, key, framing
        self._ring: deque[Frame] = deque()
        self._presses: list[float] = []
        self._pictured: deque[tuple[float, Of]] = deque(maxlen=2 * _MOST_FRAMES)
        self._filmed_to = self._film_until = -inf
        self._rolling = False

    def see(self, frame: Frame, apart_s: float = 0) -> None:
        """It goes into the video only if the last one there is `apart_s` older."""
        if self._ring and self._ring[-1].picture.shape != frame.picture.shape:
            self.cut()
        room = min(max(_RING_BYTES // frame.picture.nbytes, _FEWEST_FRAMES), _MOST_FRAMES)
        self._ring = deque([*self._ring, frame], maxlen=room)
        self._presses = [pressed for pressed in self._presses if not self._picture_the_press(pressed)]
        if frame.t > self._film_until:
            self._stop_filming()
            return
        if frame.t - self._filmed_to >= apart_s:
            # Video begins with the frames that led up to whatever began it.
            for each in [frame] if self._rolling else [each for each in self._ring if each.t > self._filmed_to]:
                self._recorder.film(self._key, each, room)
            self._filmed_to, self._rolling = frame.t, True

    def note(self, entries: Sequence[log.Entry], *, won: bool) -> None:
        """With whatever goes into the log."""
        for entry in entries:
            if isinstance(entry, _SIGNS_OF_PLAY) and not won:
                self._film_until = max(self._film_until, entry.t + IDLE_S)
            if isinstance(entry, log.Press):
                self._presses.append(entry.t)
            elif isinstance(entry, log.Sighting) and (of := self._framing.subject(entry)):
                self._picture([frame for frame in self._ring if frame.t >= entry.t][:1], of)
        if won:
            self._film_until = min(self._film_until, max(entry.t for entry in entries) + AFTER_THE_WIN_S)

    def cut(self) -> None:
        """No frames will come for a while, or ever."""
        self._ring.clear()
        self._presses = []
        self._stop_filming()

    def _stop_filming(self) -> None:
        if self._rolling:
            self._rolling = False
            self._recorder.cut()

    def _picture_the_press(self, pressed: float) -> bool:
        """Whether the last of its frames has come."""
        before = [frame for frame in self._ring if frame.t <= pressed][-FRAMES_BESIDE_A_PRESS:]
        after = [frame for frame in self._ring if frame.t > pressed][:FRAMES_BESIDE_A_PRESS]
        self._picture([*before, *after], self._framing.whole)
        return len(after) == min(FRAMES_BESIDE_A_PRESS, self._ring.maxlen or 0)

    def _picture(self, frames: Sequence[Frame], of: Of) -> None:
        for frame in (frame for frame in frames if (frame.t, of) not in self._pictured):
            self._pictured.append((frame.t, of))
            self._recorder.picture(self._key, frame.t, of, self._framing.crop(frame.picture, of))
