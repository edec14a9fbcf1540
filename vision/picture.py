"""A camera's picture, in colours or still in the planes that it came in."""

from collections.abc import Iterable
from typing import Protocol

import cv2
import numpy as np

from vision.geometry import Pixels

_MASK = (30, 34, 28)
_TO_BGR = np.array([[1.164, 2.018, 0, -276.9], [1.164, -0.391, -0.813, 135.5], [1.164, 0, 1.596, -222.9]], np.float32)


class Planes(Protocol):
    """YUV by BT.601, in the limited range. Sliced, it gives the BGR pixels of that window."""

    y: Pixels
    u: Pixels
    v: Pixels

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, window: tuple[slice, slice], /) -> Pixels: ...


Picture = Pixels | Planes
"""Either has the `shape` of its BGR pixels, and `picture[:, :]` is all of those."""


def resized(picture: Picture, width: int, height: int) -> Pixels:
    if not isinstance(picture, np.ndarray):
        return _in_colour(*(resized(plane, width, height) for plane in (picture.y, picture.u, picture.v)))
    # Halving is many times faster than other ratios.
    while picture.shape[1] > 1.6 * width and min(picture.shape[:2]) > 1:
        picture = _halved(picture)
    return picture.copy() if picture.shape[:2] == (height, width) else cv2.resize(picture, (width, height))


def green_and_half(picture: Picture, width: int, height: int) -> tuple[Pixels, Pixels]:
    """Its green at that size, and all its colours at half of it."""
    if isinstance(picture, np.ndarray):
        detailed = resized(picture, width, height)
        return cv2.extractChannel(detailed, 1), _halved(detailed)
    y = resized(picture.y, width, height)
    u, v = (resized(plane, width // 2, height // 2) for plane in (picture.u, picture.v))
    of_y, of_u, of_v, offset = _TO_BGR[1].tolist()
    chroma = cv2.resize(cv2.addWeighted(u, of_u / (of_u + of_v), v, of_v / (of_u + of_v), 0), (width, height))
    return cv2.addWeighted(y, of_y, chroma, of_u + of_v, offset), _in_colour(_halved(y), u, v)


def masked(picture: Picture, outlines: Iterable[Pixels]) -> Pixels:
    """A copy that shows only what lies within these convex outlines."""
    shown = np.zeros(picture.shape[:2], np.uint8)
    for outline in outlines:
        cv2.fillConvexPoly(shown, outline.round().astype(np.int32), 255)
    blank = cv2.rectangle(np.empty(picture.shape, np.uint8), (0, 0), picture.shape[1::-1], _MASK, -1)
    return cv2.copyTo(picture[:, :], shown, blank)


def _halved(pixels: Pixels) -> Pixels:
    return cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _in_colour(*planes: Pixels) -> Pixels:
    return cv2.transform(cv2.merge(planes), _TO_BGR)
