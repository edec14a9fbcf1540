"""Writes frames to an H.264 file, each at its own time."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np
from av.container import OutputContainer
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from hardware.cameras.frame import Frame
from hardware.cameras.planes import Planes

TICK = Fraction(1, 90_000)

# OpenCV's conversion is BT.601. Unless they are told, players take a picture this large for BT.709.
_OPTIONS = {"preset": "ultrafast", "threads": "1", "colorspace": "smpte170m", "color_range": "tv"}


def add_h264(container: OutputContainer, width: int, height: int, fps: float, **options: str) -> VideoStream:
    stream: VideoStream = container.add_stream("h264", round(fps), _OPTIONS | options, time_base=TICK)
    stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
    return stream


def h264_like(stream: VideoStream, **options: str) -> VideoCodecContext:
    """Another encoder whose packets can go into that stream."""
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height, encoder.pix_fmt = stream.width, stream.height, stream.pix_fmt
    encoder.time_base, encoder.framerate = TICK, stream.codec_context.framerate
    encoder.flags, encoder.options = stream.codec_context.flags, _OPTIONS | options
    return encoder


def picture_for(stream: VideoStream, frame: Frame, ticks: int) -> av.VideoFrame:
    fits = frame.picture.shape[:2] == (stream.height, stream.width)
    if fits and isinstance(frame.picture, Planes):
        planes = frame.picture.packed()
    else:
        pixels = frame.pixels if fits else cv2.resize(frame.pixels, (stream.width, stream.height))
        planes = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2YUV_I420), np.uint8)  # Faster than FFmpeg's.
    # A copy would be one of FFmpeg's aligned blocks, which glibc is poor at using again once they are freed.
    picture = av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")
    picture.pts, picture.time_base = ticks, TICK
    return picture


class VideoWriter:
    def __init__(self, path: Path, width: int, height: int, fps: float) -> None:
        self._container = av.open(path, "w")
        self._stream = add_h264(self._container, width, height, fps)

    def write(self, frame: Frame) -> None:
        self._container.mux(self._stream.encode(picture_for(self._stream, frame, round(frame.t / TICK))))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.mux(self._stream.encode())
        self._container.close()
