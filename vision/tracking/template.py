"""Tells without the reader whether a card still lies where it was, even with an arm over part of it."""

from math import sqrt

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, enlarged
from vision.tracking.channels import STRIDE, Channel
from vision.tracking.scene import DETAIL, Scene, arms_in

_PX_PER_CELL = STRIDE * DETAIL
_PAPER = 128  # In the relief.
_ENOUGH_PRINT = 0.12  # Of the card's. Blank paper looks like any other card's.


class Template:
    """The print on a card, as far as no arm hid it."""

    def __init__(self, scene: Scene, corners_px: Quad) -> None:
        self._scene, self._cells = scene, scene.region(corners_px).window
        rows, columns = self._cells
        self._window = tuple(slice(span.start * _PX_PER_CELL, span.stop * _PX_PER_CELL) for span in self._cells)
        inner = (scene.in_cells(enlarged(corners_px, 0.88)) - (columns.start, rows.start)) * _PX_PER_CELL
        self._print = self._print_now()
        self._mask = (
            cv2.fillConvexPoly(np.zeros(self._print.shape, np.uint8), inner.astype(np.int32), 1) & self._clear()
        )
        self._mask &= self._widened(scene.cells[self._cells][..., Channel.TABLE]) < 0.5
        self._print *= self._mask
        self._energy = float(np.vdot(self._print, self._print))

    def _print_now(self) -> Pixels:
        return np.asarray(self._scene.relief[self._window] - np.float32(_PAPER))

    def _clear(self) -> Pixels:
        return np.asarray(self._widened(arms_in(self._scene.cells[self._cells])) < 0.12, np.uint8)

    @staticmethod
    def _widened(cells: Pixels) -> Pixels:
        return cv2.resize(np.ascontiguousarray(cells), None, fx=_PX_PER_CELL, fy=_PX_PER_CELL)

    def match_score(self) -> float | None:
        """From -1 to 1, or None if too little of the print can be seen."""
        seen = self._mask & self._clear()
        then, now = self._print * seen, self._print_now() * seen
        energy = float(np.vdot(then, then))
        if energy <= _ENOUGH_PRINT * self._energy:
            return None
        return float(np.vdot(then, now)) / sqrt(energy * float(np.vdot(now, now)) + 1)
