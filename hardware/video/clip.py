"""Joins runs of fragments into one ordinary MP4."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer, OutputContainer
from av.video.stream import VideoStream
from PIL import Image, ImageOps

from hardware.cameras.frame import Frame
from hardware.errors import HardwareError, message
from hardware.video.fragments import FRAME_TICKS, USUAL_FPS
from hardware.video.writer import add_h264, picture_for


@dataclass(frozen=True)
class Run:
    """The first `frames` frames of the fragments that lie in a file between two byte offsets."""

    path: Path
    header_bytes: int
    start: int
    end: int
    frames: int
    since: float = 0  # The times of its first and last frames, in the game.
    until: float = 0


class _RunFile:
    """A run as a video of its own. FFmpeg never sees the rest of the file, which may be torn or still growing."""

    def __init__(self, run: Run) -> None:
        self._run, self._at = run, run.start
        with run.path.open("rb") as file:
            self._header = BytesIO(file.read(run.header_bytes))

    def read(self, size: int) -> bytes:
        if header := self._header.read(size):
            return header
        with self._run.path.open("rb") as file:
            file.seek(self._at)
            content = file.read(min(size, self._run.end - self._at))
        self._at += len(content)
        return content


def join(runs: Sequence[Run], path: Path) -> None:
    """Runs follow each other with no gap. They are encoded again only if their pictures differ in size."""
    try:
        with av.open(path, "w", "mp4", container_options={"movflags": "faststart"}) as clip:
            alike = len({_RunFile(run).read(run.header_bytes) for run in runs}) == 1
            with _opened(runs[0]) as container:
                first = container.streams.video[0]
                if alike:
                    stream = clip.add_stream_from_template(first)
                else:
                    stream = add_h264(clip, first.width, first.height, USUAL_FPS)
                clip.start_encoding()
            (_copy if alike else _encode)(runs, clip, stream)
    except av.FFmpegError as error:
        raise HardwareError(message("The video could not be put together: %(error)s.", error=error.strerror)) from error


def _opened(run: Run) -> InputContainer:
    return av.open(_RunFile(run), "r", "mp4")


def _packets(runs: Sequence[Run]) -> Iterator[tuple[VideoStream, "av.Packet[VideoStream]"]]:
    """Each with the stream that it came from, and with its time in the clip."""
    ticks = -FRAME_TICKS
    for run in runs:
        with _opened(run) as container:
            source, shift = container.streams.video[0], None
            for _, packet in zip(range(run.frames), container.demux(source), strict=False):
                if packet.pts is not None:
                    shift = ticks + FRAME_TICKS - packet.pts if shift is None else shift
                    ticks = packet.pts = packet.dts = packet.pts + shift
                    yield source, packet


def _copy(runs: Sequence[Run], clip: OutputContainer, stream: VideoStream) -> None:
    for _, packet in _packets(runs):
        packet.stream = stream
        clip.mux(packet)


def _encode(runs: Sequence[Run], clip: OutputContainer, stream: VideoStream) -> None:
    for source, packet in _packets(runs):
        for picture in source.decode(packet):
            fitted = ImageOps.pad(Image.fromarray(picture.to_ndarray(format="bgr24")), (stream.width, stream.height))
            clip.mux(stream.encode(picture_for(stream, Frame(np.asarray(fitted), 0), picture.pts or 0)))
    clip.mux(stream.encode())
