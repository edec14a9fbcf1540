"""Encodes frames as fragmented MP4, in pieces after any of which the file may end."""

from dataclasses import dataclass
from io import BytesIO
from math import floor, inf

import av
from av.video.frame import PictureType

from hardware.cameras.frame import Frame
from hardware.video.writer import TICK, add_h264, h264_like, picture_for

FRAGMENT_S = 1.0
LONG_SIDE_PX = 1280
USUAL_FPS = 30
FRAME_TICKS = round(1 / (USUAL_FPS * TICK))

_MUXING = {"movflags": "frag_keyframe+empty_moov+default_base_moof+skip_trailer", "flush_packets": "1"}
# Without latency, every frame comes out as it goes in. Encoders that are stitchable can share one header.
_ENCODING = {"tune": "zerolatency", "g": "1000", "forced-idr": "1", "x264-params": "stitchable=1"}
# x264's own rate control takes a third of its time. Ours only makes a dim room's costly noise coarser.
_FINEST_QP, _COARSEST_QP, _QP_STEP = 28, 48, 4
_FEW_BYTES, _MOST_BYTES = 125_000, 375_000  # In a fragment, so 1 and 3 Mbit/s.


@dataclass(frozen=True)
class Fragment:
    """It starts with a key frame. `frames_s` counts from the video's first frame."""

    content: bytes
    frames_s: tuple[float, ...]


def ticks_at(seconds: float) -> int:
    """Rounded down, so that a player sent to a frame's time shows that frame."""
    return floor(seconds / TICK)


class FragmentEncoder:
    """A video is `header`, and then the fragments in order. Nothing here touches a disk."""

    def __init__(self, first: Frame) -> None:
        height, width = first.picture.shape[:2]
        scale = min(LONG_SIDE_PX / max(width, height), 1)
        width, height = (max(round(side * scale) // 2 * 2, 2) for side in (width, height))
        self._began, self._ticks = first.t, -inf
        self._frames_s: list[float] = []
        self._muxed = BytesIO()
        self._container = av.open(self._muxed, "w", "mp4", container_options=_MUXING)
        self._stream = add_h264(self._container, width, height, USUAL_FPS, qp=str(_FINEST_QP), **_ENCODING)
        self._encoder, self._qp = self._stream.codec_context, _FINEST_QP
        self._bytes = self._overspent = 0
        self._container.start_encoding()
        self.header = self._drain()

    def add(self, frame: Frame) -> Fragment | None:
        """Gives the fragment before this frame, if this one starts the next."""
        seconds = round(frame.t - self._began, 6)
        ticks = ticks_at(seconds)
        if ticks <= self._ticks:
            return None
        self._ticks, picture = ticks, picture_for(self._stream, frame, ticks)
        if self._frames_s and seconds - self._frames_s[0] >= FRAGMENT_S:
            picture.pict_type = PictureType.I
            self._mind_the_rate()
        (packet,) = self._encoder.encode(picture)
        packet.stream, self._bytes = self._stream, self._bytes + packet.size
        packet.duration = FRAME_TICKS  # It counts only for the very last frame.
        self._container.mux(packet)
        fragment = self._fragment()
        self._frames_s.append(seconds)
        return fragment

    def _mind_the_rate(self) -> None:
        """It goes finer again only once the bytes that were overspent have been made up."""
        spent, self._bytes = self._bytes, 0
        self._overspent = max(self._overspent + spent - _MOST_BYTES, 0)
        step = _QP_STEP * ((spent > _MOST_BYTES) - (spent < _FEW_BYTES and not self._overspent))
        if step and _FINEST_QP <= self._qp + step <= _COARSEST_QP:
            self._qp += step
            self._encoder = h264_like(self._stream, qp=str(self._qp), **_ENCODING)

    def finish(self) -> Fragment | None:
        self._container.close()
        return self._fragment()

    def _fragment(self) -> Fragment | None:
        if not (content := self._drain()):
            return None
        frames_s, self._frames_s = tuple(self._frames_s), []
        return Fragment(content, frames_s)

    def _drain(self) -> bytes:
        content = self._muxed.getvalue()
        self._muxed.seek(0)
        self._muxed.truncate()
        return content
