"""A picture as cameras and codecs have it. Most of one never needs to be turned into colours."""

from functools import partial

import av
import cv2
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, VideoReformatter
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

_BT_601 = (2, 5, 6)  # FFmpeg's numbers for it. The first is "unspecified".


class Planes:
    """YUV 4:2:0, by BT.601 in the limited range. `packed` has all of Y, then of U, then of V.

    Like a BGR picture, it has a `shape`, and gives the BGR pixels of a window when it is sliced.
    """

    def __init__(self, packed: Bytes) -> None:
        height, width = len(packed) * 2 // 3, packed.shape[1]
        self.packed, self.shape, self.nbytes = packed, (height, width, 3), packed.nbytes
        self.y = packed[:height]
        self.u, self.v = packed[height:].reshape(2, height // 2, width // 2)

    @staticmethod
    def joined(y: Bytes, u: Bytes, v: Bytes) -> "Planes":
        return Planes(np.concatenate([y, u, v], axis=None).reshape(-1, y.shape[1]))

    def __getitem__(self, window: tuple[slice, slice]) -> Bytes:
        (top, bottom, _), (left, right, _) = window[0].indices(self.shape[0]), window[1].indices(self.shape[1])
        if top >= bottom or left >= right:
            return np.zeros((max(bottom - top, 0), max(right - left, 0), 3), np.uint8)
        halves = np.s_[top // 2 : (bottom + 1) // 2, left // 2 : (right + 1) // 2]
        whole = tuple(slice(2 * span.start, 2 * span.stop) for span in halves)
        part = self if self.y[whole].size == self.y.size else self.joined(self.y[whole], self.u[halves], self.v[halves])
        pixels = np.asarray(cv2.cvtColor(part.packed, cv2.COLOR_YUV2BGR_I420), np.uint8)
        return pixels[top % 2 :, left % 2 :][: bottom - top, : right - left]


def picture_of(decoded: av.VideoFrame, converter: VideoReformatter, long_side_px: float) -> Planes | Bytes:
    """Shrunk in the same pass, if it is longer than that. It is BGR only if planes would cost more."""
    scale = min(long_side_px / max(decoded.width, decoded.height), 1)
    width, height = (max(round(side * scale), 1) for side in (decoded.width, decoded.height))
    # Both are copies, since FFmpeg's aligned blocks leave holes in the heap if they are kept for long.
    convert = partial(converter.reformat, decoded, width, height, interpolation="AREA")
    if decoded.format.is_rgb or decoded.colorspace not in _BT_601 or width % 2 or height % 2:
        return np.array(convert("bgr24").to_ndarray(), np.uint8)
    planar = convert("yuv420p", dst_color_range=ColorRange.MPEG if decoded.color_range == ColorRange.JPEG else None)
    return Planes.joined(*map(_unpadded, planar.planes))


def _unpadded(plane: VideoPlane) -> Bytes:
    return np.asarray(plane, np.uint8).reshape(-1, plane.line_size)[: plane.height, : plane.width]
