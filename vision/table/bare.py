"""What the table looks like with nothing on it, so that "gone" is never said of a card under a hand."""

from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np

from vision.geometry import Pixels
from vision.table.motion import Patch

_SAMPLE_EVERY_S = 1.5
_SAMPLES = 7
_SAME = 24  # Colour levels.


class BareTable:
    def __init__(self, small: Pixels) -> None:
        self._samples = deque([small], _SAMPLES)
        self._picture, self._sampled_at = small, -np.inf

    def learn(self, small: Pixels, occupied: Iterable[Patch], t: float) -> None:
        """Hands come and go, so the median of some seconds is the table."""
        if t - self._sampled_at < _SAMPLE_EVERY_S:
            return
        sample = small.copy()
        for patch in occupied:
            sample[patch.window] = self._picture[patch.window]
        self._samples.append(sample)
        self._picture, self._sampled_at = _median(list(self._samples)), t

    def shows_in(self, small: Pixels, patch: Patch, around: Patch) -> bool:
        now, known = small[patch.window], self._picture[patch.window]
        exposure = float(np.median((small[::8, ::8, 1] + 1.0) / (self._picture[::8, ::8, 1] + 1.0)))
        if patch.share(np.abs(now - known * exposure).max(axis=2) > _SAME) < 0.04:
            return True
        return self._continues(now[patch.mask] / exposure, patch, around)

    def _continues(self, inside: Pixels, patch: Patch, around: Patch) -> bool:
        """For a card that lay there from the start: its place has the colours of the table round it."""
        ring = np.zeros(self._picture.shape[:2], bool)
        ring[around.window], ring[patch.window] = around.mask, False
        outside = self._picture[ring]
        if not len(outside) or not len(inside):
            return False
        low, middle, high = np.percentile(inside, (4, 50, 96), axis=0)
        least, usual, most = np.percentile(outside, (2, 50, 98), axis=0)
        spread = np.subtract(*np.percentile(outside, (60, 20), axis=0))
        alike = np.abs(middle - usual) < _SAME / 2 + spread / 2
        within = (low > least - _SAME / 2) & (high < most + _SAME / 2) & (high - low < 4 * spread + _SAME)
        return bool(alike.all() and within.all())


def _median(pictures: list[Pixels]) -> Pixels:
    """By a sorting network, which is far faster than numpy's median across pictures."""
    for sweep in range(len(pictures)):
        for n in range(sweep % 2, len(pictures) - 1, 2):
            pictures[n : n + 2] = cv2.min(pictures[n], pictures[n + 1]), cv2.max(pictures[n], pictures[n + 1])
    return pictures[len(pictures) // 2]
