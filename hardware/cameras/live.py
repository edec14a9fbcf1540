"""Reads a camera without pause and keeps only its newest frame."""

import threading
import time
from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hardware.cameras.frame import Camera, Frame
from hardware.cameras.planes import Bytes, Planes
from hardware.errors import HardwareError, Message, message

STALL_S = 5.0


@dataclass(frozen=True)
class Packed:
    """A frame that costs nothing unless it is taken. `unpack` gives its picture, or None if it is torn."""

    unpack: Callable[[], Planes | Bytes | None]
    t: float


class LiveCamera(Camera):
    """Reading starts with the first frame asked for. A slow consumer skips frames instead of falling behind."""

    stamped_on_arrival = False
    may_repeat = False  # Compressed video gives a still table as the same picture over and over.
    why_silent: Message | None = None  # What to say when no picture comes, if a cable is not the likely cause.

    def __init__(self, name: Message | str, *, may_pause: bool = False) -> None:
        self._name = name
        self.may_pause, self.ended, self.dropped = may_pause, False, 0
        self._arrived_at = 0.0
        self._closing = threading.Event()
        self._changed = threading.Condition()
        self._reader: threading.Thread | None = None
        self._newest: Frame | Packed | None = None
        self._read_to_the_end = False
        self._failure: Exception | None = None

    @abstractmethod
    def _capture(self) -> Iterator[Frame | Packed]:
        """Every frame, as it comes."""

    @abstractmethod
    def _release(self) -> None:
        """Free the device. Called once, and never while `_capture` is reading."""

    def frames(self) -> Iterator[Frame]:
        while not self.ended:
            if frame := self.newest(STALL_S):
                yield frame

    def newest(self, within_s: float) -> Frame | None:
        """None if there has been no new frame by then, or the camera has `ended`. Raises HardwareError."""
        taken = self._take(within_s)
        if not isinstance(taken, Packed):
            return taken
        return None if (picture := taken.unpack()) is None else Frame(picture, taken.t)

    def _take(self, within_s: float) -> Frame | Packed | None:
        with self._changed:
            if self._reader is None and not self._closing.is_set():
                self._arrived_at = time.monotonic()
                self._reader = threading.Thread(target=self._read, name="camera", daemon=True)
                self._reader.start()
            if not self._changed.wait_for(self._has_news, within_s):
                if not self.may_pause and time.monotonic() - self._arrived_at >= STALL_S:
                    raise self._stopped_error()
                return None
            frame, self._newest = None if self._closing.is_set() else self._newest, None
            self.ended = frame is None
            if self.ended and self._failure is not None and not self._closing.is_set():
                raise self._failure
            return frame

    def close(self) -> None:
        with self._changed:
            if self._closing.is_set():
                return
            self._closing.set()
            self._changed.notify_all()
        if self._reader is None:
            self._release()
        else:
            # A reader stuck inside a driver cannot be interrupted; it frees the device if it ever returns.
            self._reader.join(STALL_S)

    def _stopped_error(self) -> HardwareError:
        unplugged = message("%(name)s stopped sending pictures: check its cable.", name=self._name)
        return HardwareError(self.why_silent or unplugged)

    def _has_news(self) -> bool:
        return self._newest is not None or self._read_to_the_end or self._closing.is_set()

    def _read(self) -> None:
        try:
            for frame in self._capture():
                with self._changed:
                    self.dropped += self._newest is not None
                    self._newest, self._arrived_at = frame, time.monotonic()
                    self._changed.notify_all()
                if self._closing.is_set():
                    break
        except HardwareError as error:
            self._failure = error
        except Exception as error:  # Drivers raise what they like, and the consumer must hear of all of it.
            self._failure = self._stopped_error()
            self._failure.__cause__ = error
        finally:
            with self._changed:
                self._read_to_the_end = True
                self._changed.notify_all()
            self._release()
