"""Tells without the reader whether a card still lies where it was read, even with an arm over part of it."""

import cv2
import numpy as np

from vision.geometry import Quad, enlarged, homography, rectangle
from vision.table.motion import Motion

_DIFFERS, _PRINT = 20, 105  # In the relief, where plain paper is 128.
_UNTOUCHED, _PART_INTACT = 0.01, 0.05  # Shares of the pixels that may differ.
_PARTS = np.arange(1, 7, dtype=np.uint8).reshape(3, 2)


class Likeness:
    """A card's relief when it was read, in six parts."""

    def __init__(self, motion: Motion, corners_px: Quad) -> None:
        inner = enlarged(corners_px, 0.9)
        self._motion, self._patch = motion, motion.patch(inner)
        rows, columns = self._patch.window
        self._relief = motion.relief[self._patch.window].copy()
        matrix = homography(rectangle(2, 3, -0.5, -0.5), inner / motion.shrink - (columns.start, rows.start))
        self._parts = cv2.warpPerspective(_PARTS, matrix, self._relief.shape[::-1], flags=cv2.INTER_NEAREST)
        self._allowed = np.bincount(self._parts.ravel(), minlength=7)[1:] * _PART_INTACT
        # Blank paper looks like any smooth sleeve, so only parts with print on them count.
        self._printed = np.bincount(self._parts[self._relief < _PRINT], minlength=7)[1:] > self._allowed

    def compare(self) -> tuple[bool, bool]:
        """Whether all of the card is as it was, and whether enough of it is to show that it has not moved."""
        differs = cv2.absdiff(self._motion.relief[self._patch.window], self._relief) > _DIFFERS
        if self._patch.share(differs) < _UNTOUCHED:
            return True, True
        intact = np.bincount(self._parts[differs], minlength=7)[1:] < self._allowed
        return False, int((intact & self._printed).sum()) >= min(2, max(int(self._printed.sum()) - 1, 1))
