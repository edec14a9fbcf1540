"""Decodes a webcam's MJPG frames, and tells the torn ones."""

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray


class MjpgDecoder:
    """When USB loses part of a frame, OpenCV shifts or greys the rest and hands it on. FFmpeg can refuse it."""

    def __init__(self) -> None:
        self._codec, self._converter = av.CodecContext.create("mjpeg", "r"), VideoReformatter()
        self._codec.options = {"err_detect": "explode"}
        self._codec.thread_count = 1

    def pixels(self, content: bytes) -> NDArray[np.uint8] | None:
        """In BGR order, or None if the frame is not whole."""
        try:
            pictures = self._codec.decode(av.Packet(content)) if content else []  # An empty packet ends the stream.
        except av.FFmpegError:
            return None
        if not pictures:
            return None
        # A copy, since FFmpeg's aligned blocks leave holes in the heap if they are kept for long.
        return np.array(self._converter.reformat(pictures[0], format="bgr24").to_ndarray(), np.uint8)
