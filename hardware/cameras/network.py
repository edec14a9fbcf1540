"""Network cameras and camera apps: MJPEG over HTTP, and RTSP."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from math import inf

import av
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from hardware.cameras.address import Address
from hardware.cameras.foreign_clock import ForeignClock
from hardware.cameras.live import LiveCamera, Packed
from hardware.cameras.mjpg import WITHIN_LIMITS, MjpgDecoder
from hardware.cameras.planes import picture_of
from hardware.errors import HardwareError, Message, message

_OPEN_S, _READ_S = 5.0, 3.0
_BEHIND_S = 0.5
_DRIFT = 0.01  # An app may count frames at the rate that it was asked for, and make slightly more or fewer.
# Left to study a stream, FFmpeg would hold its first seconds back.
_AT_ONCE = {"probesize": "32", "analyzeduration": "1", "fpsprobesize": "0"}
# With the format and the protocols named, no answer can have a playlist followed or a file read.
_HOW = {
    "http": ("mpjpeg", {"protocol_whitelist": "http,tcp"}),
    "rtsp": (
        "rtsp",
        {"protocol_whitelist": "rtsp,rtp,tcp,udp", "rtsp_flags": "prefer_tcp", "allowed_media_types": "video"},
    ),
}


class NetworkCamera(LiveCamera):
    """Pictures are shrunk to `long_side_px`. FFmpeg's errors repeat the whole address, so none is passed on."""

    def __init__(self, address: Address, long_side_px: int) -> None:
        super().__init__(address.shown)
        self._long_side_px, self._stream = long_side_px, _open(address)
        self.why_silent = message(
            "The camera at %(address)s has stopped sending: check its app and its Wi-Fi.", address=address.shown
        )
        self.stamped_on_arrival = address.scheme == "http"
        video = self._stream.streams.video[0]
        self.may_repeat = video.codec_context.name != "mjpeg"
        self._clock, self._tick_s = ForeignClock(_DRIFT), float(video.time_base or 0)

    def _capture(self) -> Iterator[Packed]:
        with suppress(av.FFmpegError):
            last = -inf
            for picture in self._video() if self.may_repeat else self._jpegs():
                if picture.t > last:
                    last = picture.t
                    yield picture
        raise self._stopped_error()

    def _packets(self) -> Iterator["av.Packet[av.VideoStream]"]:
        for packet in self._stream.demux(self._stream.streams.video[0]):
            if self._closing.is_set() or not packet.size:
                return
            if packet.pts is not None:
                self._clock.hear(packet.pts * self._tick_s, time.monotonic())
            yield packet

    def _taken_at(self, pts: int | None) -> float:
        return time.monotonic() if self.stamped_on_arrival or pts is None else self._clock.ours(pts * self._tick_s)

    def _is_fresh(self, pts: int | None) -> bool:
        return time.monotonic() - self._taken_at(pts) < _BEHIND_S

    def _jpegs(self) -> Iterator[Packed]:
        decoder = MjpgDecoder(self._long_side_px)
        for packet in self._packets():
            if self._is_fresh(packet.pts):
                yield Packed(partial(decoder.picture, bytes(packet)), self._taken_at(packet.pts))

    def _video(self) -> Iterator[Packed]:
        """Each picture builds on the last, so all are decoded. After a delay or damage it waits for a whole one."""
        codec, converter, in_step = self._stream.streams.video[0].codec_context, VideoReformatter(), False
        codec.thread_type, codec.options = "SLICE", dict(WITHIN_LIMITS)
        for packet in self._packets():
            in_step = (in_step or packet.is_keyframe) and self._is_fresh(packet.pts)
            try:
                for picture in codec.decode(packet) if in_step else ():
                    if in_step := in_step and not picture.is_corrupt:
                        unpack = partial(picture_of, picture, converter, self._long_side_px)
                        yield Packed(unpack, self._taken_at(picture.pts))
            except av.FFmpegError:
                in_step = False

    def _release(self) -> None:
        with suppress(av.FFmpegError):
            self._stream.close()


def _open(address: Address) -> InputContainer:
    form, options = _HOW[address.scheme]
    try:
        stream = av.open(
            address.url,
            "r",
            form,
            options | _AT_ONCE | WITHIN_LIMITS,
            timeout=(_OPEN_S, _READ_S),
            metadata_errors="replace",
        )
    except av.FFmpegError as error:
        raise HardwareError(_cause(error, address.shown)) from None
    if not (stream.streams.video and stream.streams.video[0].codec_context):
        stream.close()
        raise HardwareError(_no_video(address.shown))
    return stream


def _cause(error: av.FFmpegError, address: str) -> Message:
    if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
        return message(
            "The camera at %(address)s wants the right name and password: put name:password@ after the //.",
            address=address,
        )
    if isinstance(error, OSError | av.ExitError):
        return message(
            "Nothing answers at %(address)s: start the camera's app, and check the address and the Wi-Fi.",
            address=address,
        )
    return _no_video(address)


def _no_video(address: str) -> Message:
    return message(
        "%(address)s answers, but not with video: give the whole address of the stream, which often ends in /video.",
        address=address,
    )
