"""The camera's picture for the dashboard. It costs nothing until a page asks for it."""

from collections.abc import Callable, Mapping
from threading import Lock

import cv2

from vision.geometry import Pixels

_LONG_SIDE_PX = 1280

Draw = Callable[[Mapping[str, str] | None], Pixels]
"""Makes the picture, given what the ranks are called in the reader's language."""


class Preview:
    """`card` is a JPEG of the card that the set-up is asking about."""

    def __init__(self) -> None:
        self.card: bytes | None = None
        self._newest: Draw | None = None
        self._encoded: tuple[object, bytes] = (None, b"")
        self._encoding = Lock()

    def show(self, draw: Draw) -> None:
        """`draw` is called on a page's thread."""
        self._newest = draw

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
