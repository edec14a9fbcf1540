"""Tells without the reader whether a card still lies where it was, even with an arm over part of it."""

from math import sqrt

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, enlarged
from vision.tracking.channels import STRIDE, Channel
from vision.tracking.scene import ARMS, DETAIL, Region, Scene

_PX_PER_CELL = STRIDE * DETAIL
_NO_ARM = 0.12  # Of a cell.
_ENOUGH_PRINT = 0.12  # Of the card's. Blank paper looks like any other card's.


class Template:
    """The print on a card, as far as no arm hid it."""

    def __init__(self, scene: Scene, corners_px: Quad, region: Region) -> None:
        self._scene, self._cells = scene, region.window
        rows, columns = self._cells
        inner = (scene.in_cells(enlarged(corners_px, 0.88)) - (columns.start, rows.start)) * _PX_PER_CELL
        self._print = scene.relief(self._cells)
        self._mask = cv2.fillConvexPoly(np.zeros(self._print.shape, np.uint8), inner.astype(np.int32), 1).view(bool)
        self._mask &= (self._widened(ARMS) < _NO_ARM) & (self._widened(Channel.TABLE) < 0.5)
        self._print *= self._mask
        self._energy = float(np.vdot(self._print, self._print))

    def _widened(self, channel: int) -> Pixels:
        return cv2.resize(self._scene.cells[self._cells][..., channel].copy(), None, fx=_PX_PER_CELL, fy=_PX_PER_CELL)

    def match_score(self) -> float | None:
        """From -1 to 1, or None if too little of the print can be seen."""
        seen, then, energy = self._mask, self._print, self._energy
        if self._scene.cells[self._cells][..., ARMS].max() >= _NO_ARM:
            seen = seen & (self._widened(ARMS) < _NO_ARM)
            then = then * seen
            energy = float(np.vdot(then, then))
        if energy <= _ENOUGH_PRINT * self._energy:
            return None
        now = self._scene.relief(self._cells) * seen
        return float(np.vdot(then, now)) / sqrt(energy * float(np.vdot(now, now)) + 1)
