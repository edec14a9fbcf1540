"""A camera's frames for a loop that must go on without them."""

import threading
import time
from collections.abc import Callable, Iterator
from math import inf
from typing import Protocol, Self

import numpy as np

from hardware.errors import HardwareError
from hardware.frame import Camera, Frame
from hardware.live_camera import STALL_S
from hardware.paced_video import PacedVideo
from hardware.phrases import phrase

TICK_S = 0.05
FROZEN_S = 1.0
RETRY_S = 2.0

_STARTING = phrase("The camera is starting.")
_FROZEN = phrase("The camera's picture has frozen.")


class Feed(Protocol):
    def frames(self) -> Iterator[Frame | None]:
        """Frames until the source ends, with a None whenever there has been none for `TICK_S`."""

    @property
    def problem(self) -> str | None:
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
    """Opens the camera again whenever it fails. A video file is played once, and its failure is raised."""

    def __init__(self, open_camera: Callable[[], Camera], opened: Camera | None = None) -> None:
        self._open, self._camera = open_camera, opened
        self._changed = threading.Condition()
        self._closing, self._restarting = threading.Event(), threading.Event()
        self._reader = threading.Thread(target=self._keep_reading, name="feed", daemon=True)
        self._newest: Frame | None = None
        self._last: Frame | None = None
        self._arrived_at = time.monotonic()
        self._problem: str | None = _STARTING
        self._failure: HardwareError | None = None
        self._dropped, self._ended = 0, False

    @property
    def problem(self) -> str | None:
        silent = time.monotonic() - self._arrived_at > FROZEN_S and not isinstance(self._camera, PacedVideo)
        return self._problem or (_FROZEN if silent else None)

    @property
    def dropped(self) -> int:
        return self._dropped

    def frames(self) -> Iterator[Frame | None]:
        self._reader.start()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._newest is not None or self._ended, TICK_S)
                frame, self._newest = self._newest, None
                if frame is None and self._ended:
                    break
            yield frame
        if self._failure:
            raise self._failure

    def restart(self) -> None:
        if not isinstance(self._camera, PacedVideo):
            self._restarting.set()

    def close(self) -> None:
        self._closing.set()
        if camera := self._camera:
            camera.close()
        if self._reader.is_alive():
            self._reader.join(STALL_S)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _keep_reading(self) -> None:
        while not self._closing.is_set():
            self._restarting.clear()
            try:
                self._camera = self._camera or self._open()
                with self._camera as camera:
                    self._read(camera)
                self._problem = _STARTING
            except HardwareError as error:
                self._problem = str(error)
                self._failure = error if isinstance(self._camera, PacedVideo) else None
            except Exception as error:  # A driver that is unplugged while it opens raises what it likes.
                self._problem = phrase("The camera would not start (%(error)s): check its cable.", error=error)
            if isinstance(self._camera, PacedVideo):
                break
            self._camera = None
            self._closing.wait(0 if self._restarting.is_set() else RETRY_S)
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def _read(self, camera: Camera) -> None:
        opened_at = time.monotonic()
        for frame in camera.frames():
            if self._closing.is_set() or self._restarting.is_set():
                return
            if isinstance(camera, PacedVideo) or not (self._last and _same_picture(frame, self._last)):
                self._last = frame
                with self._changed:
                    self._dropped += self._newest is not None
                    self._newest, self._problem, self._arrived_at = frame, None, time.monotonic()
                    self._changed.notify_all()
            elif time.monotonic() - max(self._arrived_at, opened_at) > STALL_S:
                raise HardwareError(_FROZEN)


def _same_picture(one: Frame, other: Frame) -> bool:
    """A sensor's noise makes every picture differ. A repeat is a hung camera's last, and proves nothing."""
    # The sparse comparison nearly always settles it, at no cost worth counting.
    return all(np.array_equal(one.pixels[::n, ::n], other.pixels[::n, ::n]) for n in (64, 1))
