"""Decodes a camera's JPEGs, and tells the torn ones."""

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

_LONGEST_SIDE_PX = 4096
WITHIN_LIMITS = {"max_pixels": str(_LONGEST_SIDE_PX**2)}


class MjpgDecoder:
    """When USB loses part of a frame, OpenCV shifts or greys the rest and hands it on. FFmpeg can refuse it."""

    def __init__(self, long_side_px: int = _LONGEST_SIDE_PX) -> None:
        self._codec, self._converter = av.CodecContext.create("mjpeg", "r"), VideoReformatter()
        self._codec.options = {"err_detect": "explode", **WITHIN_LIMITS}
        self._codec.thread_count, self._long_side_px = 1, long_side_px

    def pixels(self, content: bytes) -> NDArray[np.uint8] | None:
        """In BGR order, or None if the frame is not whole."""
        try:
            pictures = self._codec.decode(av.Packet(content)) if content else []  # An empty packet ends the stream.
        except av.FFmpegError:
            return None
        return bgr(pictures[0], self._converter, self._long_side_px) if pictures else None


def bgr(picture: av.VideoFrame, converter: VideoReformatter, long_side_px: int) -> NDArray[np.uint8]:
    """Shrunk in the same pass, if it is longer than that."""
    scale = min(long_side_px / max(picture.width, picture.height), 1)
    width, height = (max(round(side * scale), 1) for side in (picture.width, picture.height))
    # A copy, since FFmpeg's aligned blocks leave holes in the heap if they are kept for long.
    return np.array(converter.reformat(picture, width, height, "bgr24").to_ndarray(), np.uint8)
