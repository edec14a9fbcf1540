"""Decodes a camera's JPEGs, and tells the torn ones."""

import av
from av.video.reformatter import VideoReformatter

from hardware.cameras.planes import Bytes, Planes, picture_of

_LONGEST_SIDE_PX = 4096
WITHIN_LIMITS = {"max_pixels": str(_LONGEST_SIDE_PX**2)}


class MjpgDecoder:
    """When USB loses part of a frame, OpenCV shifts or greys the rest and hands it on. FFmpeg can refuse it."""

    def __init__(self, long_side_px: int = _LONGEST_SIDE_PX) -> None:
        self._codec, self._converter = av.CodecContext.create("mjpeg", "r"), VideoReformatter()
        self._codec.options = {"err_detect": "explode", **WITHIN_LIMITS}
        self._codec.thread_count, self._long_side_px = 1, long_side_px

    def picture(self, content: bytes) -> Planes | Bytes | None:
        """None if the frame is not whole."""
        try:
            pictures = self._codec.decode(av.Packet(content)) if content else []  # An empty packet ends the stream.
        except av.FFmpegError:
            return None
        return picture_of(pictures[0], self._converter, self._long_side_px) if pictures else None
