"""A small copy of each frame, which says cheaply what has changed and what is still moving."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.geometry import Pixels, Quad

_LONG_SIDE_PX = 320
_MOVED, _CHANGED = 16, 26  # Grey levels, well above a camera's noise at this size.

Window = tuple[slice, slice]


@dataclass(frozen=True)
class Patch:
    """Where an outline falls in the small picture."""

    window: Window
    mask: Pixels

    def share(self, marked: Pixels) -> float:
        return int(np.count_nonzero(marked & self.mask)) / max(int(np.count_nonzero(self.mask)), 1)


class Motion:
    def __init__(self, pixels: Pixels) -> None:
        self.shrink = max(round(max(pixels.shape[:2]) / _LONG_SIDE_PX), 1)
        self.small = self._shrunk(pixels)
        self.grey = cv2.extractChannel(self.small, 1)  # In green, red pips are as dark as black ones.
        self.moving = np.zeros(self.grey.shape, bool)
        self._searched: Pixels | None = None

    def _shrunk(self, pixels: Pixels) -> Pixels:
        left = self.shrink
        while left > 1:  # Halving is many times faster than other ratios.
            step = left if left % 2 else 2
            pixels, left = (
                cv2.resize(pixels, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA),
                left // step,
            )
        return pixels

    def update(self, pixels: Pixels) -> None:
        before, self.small = self.grey, self._shrunk(pixels)
        self.grey = cv2.extractChannel(self.small, 1)
        self.moving = cv2.absdiff(self.grey, before) > _MOVED

    def patch(self, corners_px: Quad) -> Patch:
        corners = np.clip(corners_px / self.shrink, 0, np.array(self.grey.shape[::-1]) - 1).astype(np.int32)
        left, top, width, height = cv2.boundingRect(corners)
        mask = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), corners - np.array([left, top], np.int32), 1)
        return Patch(np.s_[top : top + height, left : left + width], mask.astype(bool))

    def snapshot(self, patch: Patch) -> Pixels:
        return self.grey[patch.window].copy()

    def changed(self, patch: Patch, snapshot: Pixels | None) -> float:
        """The share of a patch that differs from an earlier snapshot."""
        return 1 if snapshot is None else patch.share(cv2.absdiff(self.grey[patch.window], snapshot) > _CHANGED)

    def stirring(self, patch: Patch) -> float:
        return patch.share(self.moving[patch.window])

    def unsearched(self, card_px: float) -> tuple[int, int, int, int] | None:
        """The largest area that has changed since it was searched and is now still: left, top, width, height."""
        height, width = self.grey.shape
        if self._searched is None:
            self._searched = self.grey.copy()
            return 0, 0, width * self.shrink, height * self.shrink
        reach = max(round(card_px / self.shrink / 5), 1)
        restless = cv2.dilate(self.moving.astype(np.uint8), np.ones((reach, reach), np.uint8))
        fresh = (cv2.absdiff(self.grey, self._searched) > _CHANGED) & (restless == 0)
        blobs = cv2.findContours(fresh.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        if np.count_nonzero(fresh) < reach**2:
            return None
        left, top, across, down = cv2.boundingRect(
            max(blobs, key=lambda blob: int(np.prod(cv2.boundingRect(blob)[2:])))
        )
        window = np.s_[
            max(top - 2 * reach, 0) : top + down + 2 * reach, max(left - 2 * reach, 0) : left + across + 2 * reach
        ]
        np.copyto(self._searched[window], self.grey[window], where=restless[window] == 0)
        return left * self.shrink, top * self.shrink, across * self.shrink, down * self.shrink

    def accounted_for(self, patch: Patch) -> None:
        if self._searched is not None:
            self._searched[patch.window] = self.grey[patch.window]
