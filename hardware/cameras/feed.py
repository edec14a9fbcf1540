"""A camera's frames for a loop that must go on without them."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from math import inf
from typing import Protocol, Self

import numpy as np

from hardware.cameras.frame import Camera, Frame
from hardware.cameras.live import STALL_S, LiveCamera
from hardware.cameras.paced import PacedVideo
from hardware.cameras.planes import Planes
from hardware.errors import HardwareError, Message, message

TICK_S = 0.05
FROZEN_S = 1.0
RETRY_S = 2.0

_log = logging.getLogger(__name__)
STARTING = message("The camera is starting.")
_FROZEN = message("The camera's picture has frozen.")


class Feed(Protocol):
    def frames(self) -> Iterator[Frame | None]:
        """Frames until the source ends, with a None whenever there has been none for `TICK_S`."""

    @property
    def problem(self) -> Message | str | None:
        """Why there are no frames just now."""
        return None

    @property
    def dropped(self) -> int:
        """How many frames were replaced by a newer one before they were taken."""
        return 0

    def restart(self) -> None:
        """Open the camera afresh, which makes it focus again."""
        return

    def hold(self, held: bool) -> None:
        """The game is paused, or goes on. Only a simulated table needs telling."""
        return


class SimulatedFeed(Feed):
    """A camera that cannot fail, and whose world moves only as its frames are taken."""

    def __init__(self, camera: Camera, *, paced: bool) -> None:
        self._camera, self._paced, self._held = camera, paced, False

    def hold(self, held: bool) -> None:
        self._held = held

    def frames(self) -> Iterator[Frame | None]:
        lag = -inf  # It grows with every hold, so that the time lost is never made up in a rush.
        for frame in self._camera.frames():
            if self._paced:
                lag = max(lag, time.monotonic() - frame.t - TICK_S)
                time.sleep(max(frame.t + lag - time.monotonic(), 0))
            yield frame
            while self._held:
                time.sleep(TICK_S)
                yield None


class ReconnectingFeed(Feed):
    """Opens the camera again whenever it fails. A video file is played once, and its failure is raised.

    The frames come straight from the camera's own thread. Opening one is slow, and takes a thread for a moment.
    """

    def __init__(self, open_camera: Callable[[], LiveCamera], opened: LiveCamera | None = None) -> None:
        self._open, self._camera = open_camera, opened
        self._closing, self._opener = threading.Event(), threading.Thread()
        self._last: Frame | None = None
        self._arrived_at = self._opened_at = time.monotonic()
        self._problem: Message | str | None = STARTING
        self._dropped_before = 0

    @property
    def problem(self) -> Message | str | None:
        camera = self._camera
        silent = time.monotonic() - self._arrived_at > FROZEN_S and not isinstance(camera, PacedVideo)
        if silent and camera and camera.why_silent:
            return camera.why_silent
        return self._problem or (_FROZEN if silent else None)

    @property
    def dropped(self) -> int:
        return self._dropped_before + (camera.dropped if (camera := self._camera) else 0)

    def frames(self) -> Iterator[Frame | None]:
        if not self._camera:
            self._reconnect(STARTING, 0)
        while not self._closing.is_set():
            if not (camera := self._camera):
                self._closing.wait(TICK_S)
            frame = self._newest(camera) if camera else None
            if isinstance(camera, PacedVideo) and camera.ended:
                return
            yield frame

    def restart(self) -> None:
        if self._camera and not isinstance(self._camera, PacedVideo):
            self._reconnect(STARTING, 0)

    def close(self) -> None:
        self._closing.set()
        if self._opener.is_alive():
            self._opener.join(STALL_S)
        if camera := self._camera:
            camera.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _newest(self, camera: LiveCamera) -> Frame | None:
        is_a_video = isinstance(camera, PacedVideo)
        try:
            frame = camera.newest(TICK_S)
        except HardwareError as error:
            if is_a_video:
                raise
            self._reconnect(error.args[0], RETRY_S)
            return None
        if frame and (camera.may_repeat or not (self._last and _same_picture(frame, self._last))):
            self._last, self._problem, self._arrived_at = frame, None, time.monotonic()
            return frame
        if camera.ended and not is_a_video:
            self._reconnect(STARTING, RETRY_S)
        elif frame and time.monotonic() - max(self._arrived_at, self._opened_at) > STALL_S:
            self._reconnect(_FROZEN, RETRY_S)
        return None

    def _reconnect(self, problem: Message | str, after_s: float) -> None:
        _log.info("Opening the camera: %s", problem)
        self._problem, self._dropped_before, old, self._camera = problem, self.dropped, self._camera, None
        self._opener = threading.Thread(target=self._keep_opening, args=(old, after_s), name="opener", daemon=True)
        self._opener.start()

    def _keep_opening(self, old: LiveCamera | None, after_s: float) -> None:
        if old:
            old.close()
        while not self._camera and not self._closing.wait(after_s):
            try:
                camera, self._opened_at = self._open(), time.monotonic()
                self._camera = camera
                if self._closing.is_set():  # `close` may have given up waiting.
                    camera.close()
            except HardwareError as error:
                self._problem = error.args[0]
            except Exception as error:  # A driver that is unplugged while it opens raises what it likes.
                self._problem = message("The camera would not start (%(error)s): check its cable.", error=error)
            after_s = RETRY_S


def _same_picture(one: Frame, other: Frame) -> bool:
    """A sensor's noise makes every picture differ. A repeat is a hung camera's last, and proves nothing."""
    # The sparse comparison nearly always settles it, at no cost worth counting.
    ones, others = (each.y if isinstance(each, Planes) else each for each in (one.picture, other.picture))
    return all(np.array_equal(ones[::n, ::n], others[::n, ::n]) for n in (64, 1))
