"""Video files, read as fast as they decode."""

import os
from collections.abc import Generator, Iterator
from math import inf
from pathlib import Path
from typing import IO

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.stream import Disposition, Stream
from av.video.reformatter import VideoReformatter
from av.video.stream import VideoStream

from hardware.cameras.frame import Camera, Frame
from hardware.cameras.planes import picture_of
from hardware.errors import HardwareError, Message, message

MAX_PIXELS = 8192 * 4320
MAX_HOURS = 12

# Self-contained formats only: FFmpeg would also follow playlists, and play text files and photographs.
# The sound formats are here so that they can be refused for the right reason.
_FORMATS = "mov,matroska,avi,mpegts,mpeg,flv,ogg,wav,mp3,flac,aac"
# Whole files also fall a little short of the length that their header gives.
_LENGTH_SLACK_S = 0.25
_MOST_THREADS = 4  # Each holds pictures of its own.
_EARLY = 0.65  # Of the time between frames, so that an uneven film at the rate asked for loses none.
_STEADY = 0.99  # Of its full rate. A phone's falls in dim light, and then no frame is to spare.
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class VideoFile(Camera):
    """One pass through a local video. Frames are upright, and `t` counts from the first.

    They are scaled down to `long_side_px`, and thinned to about `most_fps`. Messages call the file `name`.
    """

    def __init__(
        self, source: Path | IO[bytes], *, name: str = "", long_side_px: float = inf, most_fps: float = inf
    ) -> None:
        self._name, self._long_side_px, self._most_fps = name or str(source), long_side_px, most_fps
        self._t, self._every = 0.0, 1
        self._container = self._open(source)
        try:
            self._stream = self._checked_stream()
        except HardwareError:
            self._container.close()
            raise
        self._frames = self._read()

    def frames(self) -> Iterator[Frame]:
        return self._frames

    def hurry(self, key_frames_will_do: float = inf) -> None:
        """Before the first frame: decode on several threads, and only the key frames if there are so many.

        Of the frames that the thinning drops, only those that others build on are decoded.
        """
        decoder, stream = self._stream.codec_context, self._stream
        decoder.thread_type, decoder.thread_count = "AUTO", min(os.cpu_count() or 1, _MOST_THREADS)
        if max(stream.width, stream.height) >= 2 * self._long_side_px:
            decoder.options = {"skip_loop_filter": "all"}  # The shrinking smooths the blocks as well.
        if sum(entry.is_keyframe for entry in stream.index_entries) >= key_frames_will_do:
            decoder.skip_frame = "NONKEY"
        elif (rate := stream.guessed_rate) and (stream.average_rate or 0) > _STEADY * rate:
            self._every = max(round(rate / self._most_fps), 1)

    def close(self) -> None:
        self._frames.close()
        self._container.close()

    def _head(self, source: Path | IO[bytes]) -> bytes:
        if not isinstance(source, Path):
            source.seek(0)
            head = source.read(8)
            source.seek(0)
            return head
        if source.is_dir():
            raise self._error(message("this is a folder; name a video file inside it"))
        if not source.is_file():
            raise self._error(message("no such file; check the name"))
        with source.open("rb") as file:
            return file.read(8)

    def _open(self, source: Path | IO[bytes]) -> InputContainer:
        try:
            head = self._head(source)
        except OSError as error:
            raise self._error(
                message("cannot be read (%(error)s); check its name and permissions", error=error.strerror)
            ) from error
        if not head:
            raise self._error(message("the file is empty; copy it again"))
        try:
            # An absolute path cannot be mistaken for an address.
            file = str(source.absolute()) if isinstance(source, Path) else source
            return av.open(file, "r", container_options={"format_whitelist": _FORMATS}, metadata_errors="replace")
        except av.FFmpegError as error:
            if head.endswith(b"ftyp"):
                raise self._error(message("its index is missing, so the video is cut short; copy it again")) from error
            raise self._error(message("its header is not that of a video; try an MP4, MOV, MKV or AVI file")) from error

    def _checked_stream(self) -> VideoStream:
        streams = self._container.streams
        films = [stream for stream in streams.video if not stream.disposition & Disposition.attached_pic]
        if not films:
            if streams.audio:
                raise self._error(message("its header lists sound but no picture; choose a video"))
            raise self._error(message("its header lists no picture; choose a video"))
        if films[0].codec_context is None:
            raise self._error(message("its header names no known video format; convert it to MP4"))
        self._check_limits(message("its header"), films[0].width, films[0].height, self.length_s)
        return films[0]

    def _check_limits(self, place: Message, width: int, height: int, length_s: float) -> None:
        if width * height > MAX_PIXELS:
            raise self._error(
                message(
                    "%(place)s gives a %(width)sx%(height)s picture, over the limit of %(limit).0f million "
                    "pixels; scale it down",
                    place=place,
                    width=width,
                    height=height,
                    limit=MAX_PIXELS / 1e6,
                )
            )
        if length_s > MAX_HOURS * 3600:
            raise self._error(
                message(
                    "%(place)s makes it longer than the limit of %(limit)s hours; cut out the game",
                    place=place,
                    limit=MAX_HOURS,
                )
            )

    @property
    def length_s(self) -> float:
        """As the header gives it, or 0 if it does not."""
        return (self._container.duration or 0) / av.time_base

    def _read(self) -> Generator[Frame, None, None]:
        first_pts: int | None = None
        given_at, reformatter = -inf, VideoReformatter()
        for picture in self._decode():
            if picture.pts is None or self._stream.time_base is None:
                raise self._error(message("the frame after %(t).2f s has no time; convert the video to MP4", t=self._t))
            if first_pts is None:
                first_pts = picture.pts
            self._t = max(self._t, float((picture.pts - first_pts) * self._stream.time_base))
            # The header may understate both size and length.
            self._check_limits(message("the frame at %(t).2f s", t=self._t), picture.width, picture.height, self._t)
            if self._t - given_at < _EARLY / self._most_fps:
                continue
            given_at, frame = self._t, Frame(picture_of(picture, reformatter, self._long_side_px), self._t)
            if quarters := round(picture.rotation / 90) % 4:  # OpenCV turns it many times faster than numpy.
                frame = Frame(np.asarray(cv2.rotate(frame.pixels, _TURNS[quarters]), np.uint8), self._t)
            yield frame
        if first_pts is None:
            raise self._broken_error()

    def _decode(self) -> Iterator[av.VideoFrame]:
        reached_s = 0.0
        torn = False
        try:
            # Every stream counts towards the promised length, since sound may outlast the picture.
            for packet in self._container.demux():
                if torn := packet.is_corrupt:
                    break
                stamp = packet.dts if packet.pts is None else packet.pts
                if stamp is not None and packet.time_base is not None:
                    reached_s = max(reached_s, float((stamp + (packet.duration or 0)) * packet.time_base))
                if packet.size and packet.stream.index == self._stream.index:
                    if self._every > 1:
                        self._stream.codec_context.skip_frame = "NONREF" if self._is_spare(packet) else "DEFAULT"
                    yield from self._stream.codec_context.decode(packet)
            yield from self._stream.codec_context.decode(None)
        except av.FFmpegError as error:
            raise self._broken_error() from error
        # To FFmpeg, a file cut between two packets simply ends.
        if torn or reached_s + _LENGTH_SLACK_S < self.length_s:
            raise self._broken_error()

    def _is_spare(self, packet: "av.Packet[Stream]") -> bool:
        if packet.pts is None or not (packet.duration and packet.time_base and self._stream.guessed_rate):
            return False
        number = round((packet.pts - (self._stream.start_time or 0)) * packet.time_base * self._stream.guessed_rate)
        return number % self._every > 0 and packet.duration * packet.time_base < _EARLY / self._most_fps

    def _broken_error(self) -> HardwareError:
        return self._error(message("the video breaks off at %(t).2f s, cut short or damaged; copy it again", t=self._t))

    def _error(self, problem: Message) -> HardwareError:
        return HardwareError(message("%(name)s: %(problem)s.", name=self._name, problem=problem))
