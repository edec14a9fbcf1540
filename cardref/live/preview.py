"""The camera's picture for the dashboard. It costs nothing until a page asks for it."""

import time
from collections.abc import Callable, Mapping
from math import inf
from threading import Condition, Lock

import cv2

from vision.geometry import Pixels

_LONG_SIDE_PX = 1280
_LONGEST_WAIT_S = 1.5

Draw = Callable[[Mapping[str, str] | None], Pixels]
"""Makes the picture, given what the ranks are called in the reader's language."""


class Preview:
    """`card` is a JPEG of the card that the set-up is asking about. Pages get new pictures at least `apart_s` apart."""

    def __init__(self) -> None:
        self.card: bytes | None = None
        self._newest: Draw | None = None
        self._encoded: tuple[object, bytes] = (None, b"")
        self._encoding, self._ticked = Lock(), Condition()
        self.apart_s, self._ticked_at = 0.0, -inf

    def show(self, draw: Draw) -> None:
        """`draw` is called on a page's thread."""
        self._newest = draw
        if (now := time.monotonic()) - self._ticked_at >= self.apart_s:
            with self._ticked:
                self._ticked_at = now
                self._ticked.notify_all()

    def await_the_next(self) -> None:
        """All pages then ask for the same frame, which is encoded once."""
        with self._ticked:
            if self._newest:
                self._ticked.wait(_LONGEST_WAIT_S)

    def clear(self) -> None:
        """A stale picture would pass for a live one."""
        self._newest = None

    def jpeg(self, ranks: Mapping[str, str] | None = None) -> bytes | None:
        with self._encoding:
            if (newest := self._newest) is None:
                return None
            if self._encoded[0] != (newest, ranks):
                picture = newest(ranks)
                if (scale := _LONG_SIDE_PX / max(picture.shape)) < 1:
                    picture = cv2.resize(picture, None, fx=scale, fy=scale)
                jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 72])[1].tobytes()
                self._encoded = (newest, ranks), jpeg
            return self._encoded[1]
