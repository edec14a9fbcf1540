"""Webcams on Windows and macOS, through OpenCV."""

import sys
import time
from collections.abc import Iterator

import cv2
import numpy as np

from hardware.cameras.frame import Frame
from hardware.cameras.live import LiveCamera
from hardware.errors import HardwareError, NoCameraError, message

# DirectShow opens at once where Media Foundation can take a minute, and lists the camera apps' virtual webcams too.
_BACKENDS = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}


def desktop_webcams() -> dict[int, str]:
    """Their names, by number."""
    from cv2_enumerate_cameras import enumerate_cameras  # It is not installed on Linux.

    return {camera.index: camera.name for camera in enumerate_cameras(_BACKENDS[sys.platform])}


class DesktopWebcam(LiveCamera):
    """With no number, the first. Neither system's stamps reach us through OpenCV."""

    stamped_on_arrival = True

    def __init__(self, number: int | None, width: int, height: int, fps: float) -> None:
        names = desktop_webcams()
        number = min(names, default=0) if number is None else number
        if number not in names:
            raise NoCameraError(message("The webcam is not there: plug it in, or choose another camera."))
        super().__init__(names[number])
        self._device = cv2.VideoCapture(number, _BACKENDS[sys.platform])
        if not self._device.isOpened():
            raise HardwareError(
                message(
                    "%(name)s would not open: close other programs that use it, and allow the camera in the"
                    " system's privacy settings.",
                    name=names[number],
                )
            )
        self._device.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        self._device.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        self._device.set(cv2.CAP_PROP_FPS, fps)
        # Last, since DirectShow goes back to an uncompressed and slower format at each of the others.
        self._device.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))

    def _capture(self) -> Iterator[Frame]:
        while not self._closing.is_set():
            delivered, pixels = self._device.read()
            if not delivered:
                raise self._stopped_error()
            yield Frame(np.asarray(pixels, np.uint8), time.monotonic())

    def _release(self) -> None:
        self._device.release()
