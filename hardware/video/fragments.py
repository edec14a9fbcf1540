"""Encodes frames as fragmented MP4, in pieces after any of which the file may end."""

from dataclasses import dataclass
from io import BytesIO
from math import floor, inf

import av
from av.video.frame import PictureType

from hardware.cameras.frame import Frame
from hardware.video.writer import TICK, add_h264, picture_for

FRAGMENT_S = 1.0
LONG_SIDE_PX = 1280
USUAL_FPS = 30
FRAME_TICKS = round(1 / (USUAL_FPS * TICK))

_MUXING = {"movflags": "frag_keyframe+empty_moov+default_base_moof+skip_trailer", "flush_packets": "1"}
# Without latency, every frame comes out as it goes in. The top rate is for a dim room, whose noise is costly.
_ENCODING = {"tune": "zerolatency", "crf": "26", "maxrate": "3M", "bufsize": "3M", "g": "1000", "forced-idr": "1"}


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
        height, width = first.pixels.shape[:2]
        scale = min(LONG_SIDE_PX / max(width, height), 1)
        width, height = (max(round(side * scale) // 2 * 2, 2) for side in (width, height))
        self._began, self._ticks = first.t, -inf
        self._frames_s: list[float] = []
        self._muxed = BytesIO()
        self._container = av.open(self._muxed, "w", "mp4", container_options=_MUXING)
        self._stream = add_h264(self._container, width, height, USUAL_FPS, **_ENCODING)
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
        (packet,) = self._stream.encode(picture)
        packet.duration = FRAME_TICKS  # It counts only for the very last frame.
        self._container.mux(packet)
        fragment = self._fragment()
        self._frames_s.append(seconds)
        return fragment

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
