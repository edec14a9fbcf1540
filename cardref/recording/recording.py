"""Chooses what to keep of one game. It runs in the loop, so it only hands frames on."""

from collections import deque
from collections.abc import Callable, Sequence
from math import inf

import numpy as np

from cardref.recording.recorder import Recorder
from cardref.recording.stills import Of, crop
from cardref.recording.strip import only_the_strip
from hardware.frame import Frame
from referee import log
from vision.geometry import Pixels, Quad

AFTER_THE_WIN_S = 2.0
IDLE_S = 60.0  # A game that is left lying on the table must not push every other off the disk.
FRAMES_BESIDE_A_PRESS = 4

_SIGNS_OF_PLAY = log.Sighting, log.Press, log.Shown, log.Pushed, log.Entered
_RING_BYTES, _FEWEST_FRAMES, _MOST_FRAMES = 45_000_000, 3, 16


class Recording:
    """Times are the game's. A sighting or a press is heard of some frames late, so the last few frames are kept."""

    def __init__(
        self,
        recorder: Recorder,
        key: str,
        zones_in: Callable[[Pixels], Pixels] | None = None,
        *,
        strip_only: bool = False,
    ) -> None:
        """`zones_in` cuts a zoned game's evidence picture from a frame. `strip_only` masks all but the piles."""
        self._recorder, self._key, self._zones_in, self._strip_only = recorder, key, zones_in, strip_only
        self._ring: deque[Frame] = deque()
        self._piles: dict[log.Seat, Quad] = {}
        self._presses: list[float] = []
        self._pictured: deque[float] = deque(maxlen=2 * _MOST_FRAMES)
        self._filmed_to = self._film_until = -inf
        self._rolling = False

    def see(self, frame: Frame) -> None:
        if self._ring and self._ring[-1].pixels.shape != frame.pixels.shape:
            self.cut()
            self._piles = {}
        room = min(max(_RING_BYTES // frame.pixels.nbytes, _FEWEST_FRAMES), _MOST_FRAMES)
        self._ring = deque([*self._ring, frame], maxlen=room)
        self._presses = [pressed for pressed in self._presses if not self._picture_the_press(pressed)]
        if frame.t > self._film_until:
            self._stop_filming()
            return
        for unfilmed in [each for each in self._ring if each.t > self._filmed_to]:
            self._recorder.film(self._key, unfilmed, room)
        self._filmed_to, self._rolling = frame.t, True

    def note(self, entries: Sequence[log.Entry], *, won: bool) -> None:
        """With whatever goes into the log."""
        for entry in entries:
            if isinstance(entry, _SIGNS_OF_PLAY) and not won:
                self._film_until = max(self._film_until, entry.t + IDLE_S)
            if isinstance(entry, log.Press | log.Pushed):
                self._presses.append(entry.t)
            elif isinstance(entry, log.Shown) and entry.cards:
                self._picture_the_table([frame for frame in self._ring if frame.t >= entry.t][:1])
            elif isinstance(entry, log.Sighting) and entry.place is None and entry.corners_px:
                self._piles[entry.seat] = np.array(entry.corners_px, np.float32)
                if entry.card:
                    self._picture_the_card(entry)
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

    def _crop(self, frame: Frame, piles: Sequence[Quad]) -> Pixels:
        return crop(only_the_strip(frame.pixels, piles) if self._strip_only else frame.pixels, piles)

    def _picture_the_card(self, sighting: log.Sighting) -> None:
        if frame := next((frame for frame in self._ring if frame.t >= sighting.t), None):
            self._recorder.picture(self._key, frame.t, sighting.seat, self._crop(frame, [self._piles[sighting.seat]]))

    def _picture_the_press(self, pressed: float) -> bool:
        """Whether the last of its frames has come."""
        before = [frame for frame in self._ring if frame.t <= pressed][-FRAMES_BESIDE_A_PRESS:]
        after = [frame for frame in self._ring if frame.t > pressed][:FRAMES_BESIDE_A_PRESS]
        self._picture_the_table([*before, *after])
        return len(after) == min(FRAMES_BESIDE_A_PRESS, self._ring.maxlen or 0)

    def _picture_the_table(self, frames: Sequence[Frame]) -> None:
        of: Of = "zones" if self._zones_in else "both"
        for frame in (frame for frame in frames if frame.t not in self._pictured):
            self._pictured.append(frame.t)
            cut = self._zones_in(frame.pixels) if self._zones_in else self._crop(frame, list(self._piles.values()))
            self._recorder.picture(self._key, frame.t, of, cut)
