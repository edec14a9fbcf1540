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
    """YUV 4:2:0, by BT.601 in the limited range.

    Like a BGR picture, it has a `shape`, and gives the BGR pixels of a window when it is sliced.
    """

    def __init__(self, y: Bytes, u: Bytes, v: Bytes) -> None:
        self.y, self.u, self.v = y, u, v
        self.shape, self.nbytes = (len(y), y.shape[1], 3), y.size * 3 // 2

    @staticmethod
    def unpacked(packed: Bytes) -> "Planes":
        height = len(packed) * 2 // 3
        return Planes(packed[:height], *packed[height:].reshape(2, height // 2, -1))

    def packed(self) -> Bytes:
        """All of Y, then of U, then of V, in rows as long as Y's."""
        return np.concatenate([self.y, self.u, self.v], axis=None).reshape(-1, self.shape[1])

    def __getitem__(self, window: tuple[slice, slice]) -> Bytes:
        (top, bottom, _), (left, right, _) = window[0].indices(self.shape[0]), window[1].indices(self.shape[1])
        if top >= bottom or left >= right:
            return np.zeros((max(bottom - top, 0), max(right - left, 0), 3), np.uint8)
        halves = np.s_[top // 2 : (bottom + 1) // 2, left // 2 : (right + 1) // 2]
        whole = tuple(slice(2 * span.start, 2 * span.stop) for span in halves)
        packed = Planes(self.y[whole], self.u[halves], self.v[halves]).packed()
        pixels = np.asarray(cv2.cvtColor(packed, cv2.COLOR_YUV2BGR_I420), np.uint8)
        return pixels[top % 2 :, left % 2 :][: bottom - top, : right - left]


def picture_of(decoded: av.VideoFrame, converter: VideoReformatter, long_side_px: float) -> Planes | Bytes:
    """Shrunk, if it is longer than that. It is BGR only if planes would cost more."""
    scale = min(long_side_px / max(decoded.width, decoded.height), 1)
    width, height = (max(round(side * scale), 1) for side in (decoded.width, decoded.height))
    convert = partial(converter.reformat, decoded, width, height, interpolation="AREA")
    # The decoder uses its blocks again. A converter's would leave holes in the heap if kept, and so are copied.
    if decoded.format.is_rgb or width % 2 or height % 2 or (decoded.colorspace not in _BT_601 and scale == 1):
        return np.array(convert("bgr24").to_ndarray(), np.uint8)
    planar = convert("yuv420p", dst_color_range=ColorRange.MPEG if decoded.color_range == ColorRange.JPEG else None)
    if decoded.colorspace not in _BT_601:  # Shrinking first takes half the time.
        return np.array(planar.to_ndarray(format="bgr24"), np.uint8)
    planes = map(_unpadded, planar.planes)
    return Planes(*planes if planar is decoded else map(np.array, planes))


def _unpadded(plane: VideoPlane) -> Bytes:
    return np.asarray(plane, np.uint8).reshape(-1, plane.line_size)[: plane.height, : plane.width]
