"""What a machine that cannot keep up gives up: the live picture first, then the video, and the refereeing last."""

from enum import IntEnum
from math import inf

_WINDOW_S = 3.0
_BEHIND = 0.1  # Of the frames in a window. Skipping one now and then does no harm.
_RECOVERS_AFTER = 10  # Windows. Any sooner, and a lull in the game would bring the trouble back.


class Shed(IntEnum):
    NOTHING = 0
    PREVIEW = 1
    VIDEO = 2
    FRAMES = 3


class Pace:
    def __init__(self) -> None:
        self.shed = Shed.NOTHING
        self._window_ends, self._taken, self._dropped_before, self._kept_up_for = -inf, 0, 0, 0

    @property
    def pictures_apart_s(self) -> float:
        return 1.0 if self.shed >= Shed.PREVIEW else 0.1

    @property
    def video_frames_apart_s(self) -> float:
        return 0.09 if self.shed >= Shed.VIDEO else 0

    def count_frame(self, now: float, dropped_so_far: int) -> None:
        self._taken += 1
        if now < self._window_ends:
            return
        dropped = dropped_so_far - self._dropped_before
        if self._window_ends > -inf and dropped > _BEHIND * (dropped + self._taken):
            self.shed, self._kept_up_for = Shed(min(self.shed + 1, Shed.FRAMES)), 0
        elif self.shed is Shed.FRAMES or self._kept_up_for >= _RECOVERS_AFTER:
            self.shed, self._kept_up_for = Shed(max(self.shed - 1, Shed.NOTHING)), 0
        else:
            self._kept_up_for += 1
        self._window_ends, self._taken, self._dropped_before = now + _WINDOW_S, 0, dropped_so_far
