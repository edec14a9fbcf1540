"""A small copy of each frame, which says cheaply what has changed and what is still moving."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.geometry import Pixels, Quad

_LONG_SIDE_PX = 320
_MOVED, _CHANGED = 16, 26  # Grey levels, well above a camera's noise at this size.
_RELIEF_PX = 5

Window = tuple[slice, slice]


@dataclass(frozen=True)
class Patch:
    """Where an outline falls in the small picture."""

    window: Window
    mask: Pixels
    size: int

    def share(self, marked: Pixels) -> float:
        return int(np.count_nonzero(marked & self.mask)) / self.size


def _relief(grey: Pixels) -> Pixels:
    """Each pixel against those round it, with 128 for the same. Print shows in it, and soft shadows hardly do."""
    return cv2.divide(grey, cv2.blur(grey, (_RELIEF_PX, _RELIEF_PX)), scale=128)


def _middle(colours: Pixels) -> Pixels:
    return np.asarray(np.partition(colours, len(colours) // 2, axis=0)[len(colours) // 2])


class Motion:
    """`small` is evened out for the lamp and the exposure, so that it stays the same while the table does."""

    def __init__(self, pixels: Pixels) -> None:
        self.shrink = max(round(max(pixels.shape[:2]) / _LONG_SIDE_PX), 1)
        self.small = self._shrunk(pixels)
        self.grey = cv2.extractChannel(self.small, 1)  # In green, red pips are as dark as black ones.
        self.relief = _relief(self.grey)
        self._usual = self.small[4::12, 4::12].reshape(-1, 3) + np.float32(4)
        self._level = _middle(self._usual)
        self.moving = np.zeros(self.grey.shape, bool)
        self._searched: Pixels | None = None

    def _shrunk(self, pixels: Pixels) -> Pixels:
        left = self.shrink
        while left > 1:  # Halving is many times faster than other ratios.
            step = left if left % 2 else 2
            pixels = cv2.resize(pixels, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
            left //= step
        return pixels

    def update(self, pixels: Pixels) -> None:
        before, small = self.small, self._shrunk(pixels)
        sample = small[4::12, 4::12].reshape(-1, 3) + np.float32(4)
        gain = _middle(self._usual / sample)
        self._usual += (sample * gain - self._usual) * 0.02
        self._usual *= self._level / _middle(self._usual)  # Or bright hands would pull it up for ever.
        self.small = cv2.transform(small, np.diag(gain))
        self.grey = cv2.extractChannel(self.small, 1)
        self.relief = _relief(cv2.extractChannel(small, 1))
        blue, green, red = cv2.split(cv2.absdiff(self.small, before))  # A hand can be just as green as the baize.
        self.moving = cv2.max(cv2.max(blue, green), red) > _MOVED

    def patch(self, corners_px: Quad) -> Patch:
        height, width = self.grey.shape
        corners = np.clip(corners_px / self.shrink, 0, (width - 1, height - 1)).astype(np.int32)
        left, top, across, down = cv2.boundingRect(corners)
        mask = cv2.fillConvexPoly(np.zeros((down, across), np.uint8), corners - np.array([left, top], np.int32), 1)
        return Patch(np.s_[top : top + down, left : left + across], mask.astype(bool), cv2.countNonZero(mask))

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

    def search_again(self) -> None:
        self._searched = None

    def accounted_for(self, patch: Patch) -> None:
        if self._searched is not None:
            self._searched[patch.window] = self.grey[patch.window]
