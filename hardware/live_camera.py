"""Reads a camera without pause and keeps only its newest frame."""

import threading
from abc import abstractmethod
from collections.abc import Iterator

from hardware.errors import HardwareError
from hardware.frame import Camera, Frame
from hardware.phrases import phrase

STALL_S = 5.0


class LiveCamera(Camera):
    """Reading starts with the first frame asked for. A slow consumer skips frames instead of falling behind."""

    def __init__(self, name: str, *, may_pause: bool = False) -> None:
        self._name = name
        self._patience_s = None if may_pause else STALL_S
        self._closing = threading.Event()
        self._changed = threading.Condition()
        self._reader: threading.Thread | None = None
        self._newest: Frame | None = None
        self._ended = False
        self._failure: Exception | None = None

    @abstractmethod
    def _capture(self) -> Iterator[Frame]:
        """Every frame, as it comes."""

    @abstractmethod
    def _release(self) -> None:
        """Free the device. Called once, and never while `_capture` is reading."""

    def frames(self) -> Iterator[Frame]:
        with self._changed:
            if self._reader is None and not self._closing.is_set():
                self._reader = threading.Thread(target=self._read, name="camera", daemon=True)
                self._reader.start()
        while frame := self._take_newest():
            yield frame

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
        return HardwareError(phrase("%(name)s stopped sending pictures: check its cable.", name=self._name))

    def _take_newest(self) -> Frame | None:
        with self._changed:
            if not self._changed.wait_for(self._has_news, self._patience_s):
                raise self._stopped_error()
            if self._closing.is_set():
                return None
            frame, self._newest = self._newest, None
            if frame is None and self._failure is not None:
                raise self._failure
            return frame

    def _has_news(self) -> bool:
        return self._newest is not None or self._ended or self._closing.is_set()

    def _read(self) -> None:
        try:
            for frame in self._capture():
                with self._changed:
                    self._newest = frame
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
                self._ended = True
                self._changed.notify_all()
            self._release()
