"""Notices that the camera has been knocked, and by how much."""

import cv2
import numpy as np

from vision.geometry import Pixels

_ENOUGH_CARDS = 3
_SETTLED_PX, _MOVED_PX = 0.25, 0.3  # In the small picture.
_GIVE_UP_AFTER_FRAMES = 45


class Bumps:
    """Hands never hide every card at once and leave the rest of the picture shifted; a knock does."""

    def __init__(self) -> None:
        self.shaking = False
        self._steady: Pixels | None = None
        self._landmarks: Pixels | None = None
        self._last: Pixels | None = None
        self._frames = 0

    def check(self, grey: Pixels, cards_in_place: int) -> Pixels | None:
        """The affine matrix from the old view to the new, once the camera has moved and come to rest."""
        self.shaking = False
        if cards_in_place >= _ENOUGH_CARDS:
            self._steady, self._landmarks, self._last, self._frames = grey, None, None, 0
        self._frames += not cards_in_place
        if cards_in_place or self._steady is None or self._frames > _GIVE_UP_AFTER_FRAMES:
            return None
        last, self._last = self._last, self._shift(self._steady, grey)
        if self._last is None or _apart(self._last, np.eye(2, 3), grey) < _MOVED_PX:
            return None
        if last is None or _apart(self._last, last, grey) > _SETTLED_PX:
            self.shaking = True
            return None
        self._steady = None
        return self._last

    def _shift(self, steady: Pixels, grey: Pixels) -> Pixels | None:
        if self._landmarks is None:
            self._landmarks = cv2.goodFeaturesToTrack(steady, 80, 0.02, 9)
        if self._landmarks is None:
            return None
        now, found, _ = cv2.calcOpticalFlowPyrLK(steady, grey, self._landmarks, self._landmarks.copy(), maxLevel=3)
        kept = found.ravel() == 1
        if kept.sum() < 8:
            return None
        matrix, agreeing = cv2.estimateAffinePartial2D(self._landmarks[kept], now[kept], ransacReprojThreshold=1)
        return matrix if matrix is not None and agreeing.sum() > 0.3 * len(kept) else None


def _apart(one: Pixels, other: Pixels, picture: Pixels) -> float:
    """The most by which two matrices disagree about a corner of the picture."""
    height, width = picture.shape
    corners = np.array([[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])
    return float(np.abs((one - other) @ corners).max())
