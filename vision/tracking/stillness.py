"""Spares the work on a table where nothing moves."""

from math import inf

import cv2
import numpy as np

from vision.geometry import Pixels
from vision.picture import Picture

_SAMPLES = (160, 90)
_LEVELS, _MOST_CHANGED = 20, 3  # A sensor's noise changes a few samples by so much.
_SETTLED_S, _LOOK_EVERY_S = 2.5, 0.5  # By the first, the tracker has made out whatever was laid.
_BUSY_S = 0.5  # So soon after a move, it is not worth the asking.


class Stillness:
    def __init__(self) -> None:
        self._looked_at = self._moved_at = -inf
        self._last: Pixels | None = None

    def worth_a_look(self, pixels: Picture, t: float) -> bool:
        """It compares with the last frame that was, so that no change is too slow for it."""
        if t - self._moved_at < _BUSY_S:
            return True
        planes = [pixels] if isinstance(pixels, np.ndarray) else [pixels.y, pixels.u, pixels.v]
        samples = cv2.merge([cv2.resize(plane, _SAMPLES, interpolation=cv2.INTER_NEAREST) for plane in planes])
        samples = cv2.blur(samples, (2, 2))
        if self._last is None or np.count_nonzero(cv2.absdiff(samples, self._last) > _LEVELS) > _MOST_CHANGED:
            self._moved_at = t
        if t - self._moved_at > _SETTLED_S and t - self._looked_at < _LOOK_EVERY_S:
            return False
        self._last, self._looked_at = samples, t
        return True

    def stir(self, t: float) -> None:
        """Something has happened that the picture need not show."""
        self._moved_at = t
