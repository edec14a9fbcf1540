"""Writes frames to an H.264 file, each at its own time."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np
from av.video.stream import VideoStream

from hardware.frame import Frame

_TICK = Fraction(1, 90_000)


class VideoWriter:
    def __init__(self, path: Path, width: int, height: int, fps: float) -> None:
        self._container = av.open(path, "w")
        options = {"preset": "ultrafast", "crf": "23", "threads": "1"}
        self._stream: VideoStream = self._container.add_stream("h264", round(fps), options, time_base=_TICK)
        self._stream.width, self._stream.height, self._stream.pix_fmt = width, height, "yuv420p"

    def write(self, frame: Frame) -> None:
        planes = np.asarray(cv2.cvtColor(frame.pixels, cv2.COLOR_BGR2YUV_I420), np.uint8)  # Faster than FFmpeg's.
        picture = av.VideoFrame.from_ndarray(planes, format="yuv420p")
        picture.pts, picture.time_base = round(frame.t / _TICK), _TICK
        self._container.mux(self._stream.encode(picture))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.mux(self._stream.encode())
        self._container.close()
