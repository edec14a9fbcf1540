"""A video file standing in for a live camera."""

import time
from collections.abc import Iterator
from pathlib import Path

from hardware.cameras.frame import Frame
from hardware.cameras.live import LiveCamera
from hardware.video.file import VideoFile


class PacedVideo(LiveCamera):
    may_repeat = True

    def __init__(self, path: Path) -> None:
        # With a variable frame rate a still scene can go a long time without a frame.
        super().__init__(str(path), may_pause=True)
        self._video = VideoFile(path)

    def _capture(self) -> Iterator[Frame]:
        start = time.monotonic()
        for frame in self._video.frames():
            due = start + frame.t
            if self._closing.wait(due - time.monotonic()):
                return
            yield Frame(frame.picture, due)

    def _release(self) -> None:
        self._video.close()
