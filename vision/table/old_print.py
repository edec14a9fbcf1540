"""Paints out a pile's last card, whose indices may stick out from under a new one and pass for the top card's."""

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, enlarged, sides

_ROUND_THE_CARD, _WITHIN_THE_EDGE = 2.0, 0.95
_INK = 0.75  # Of the paper's brightness.
_DRAGGED = 0.06  # Card lengths.


class OldPrint:
    """The picture round a card when it was read. `origin_px` is where that picture begins in the frame."""

    def __init__(self, pixels: Pixels, corners_px: Quad) -> None:
        left, top, width, height = cv2.boundingRect(enlarged(corners_px, _ROUND_THE_CARD))
        self.origin_px = np.array([max(left, 0), max(top, 0)], np.float32)
        self._window = np.s_[max(top, 0) : top + height, max(left, 0) : left + width]
        self._then, self._corners_px = pixels[self._window].copy(), corners_px - self.origin_px

    def painted_out_of(self, pixels: Pixels) -> Pixels:
        then, now = self._then, pixels[self._window].copy()
        outline = enlarged(self._corners_px, _WITHIN_THE_EDGE).astype(np.int32)
        card = cv2.fillConvexPoly(np.zeros(then.shape[:2], np.uint8), outline, 1) > 0
        paper = np.percentile(then[card][::9], 80, axis=0)
        reach = round(_DRAGGED * sides(self._corners_px)[1]) | 1
        ink = ((then[..., 1] < _INK * paper[1]) & card).astype(np.uint8)
        now[(cv2.dilate(ink, np.ones((reach, reach), np.uint8)) > 0) & card] = paper
        return now
