"""USB cameras, through OpenCV's V4L2 backend."""

import logging
import os
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from hardware.cameras.frame import Frame
from hardware.cameras.live import STALL_S, LiveCamera
from hardware.errors import HardwareError, NoCameraError, message

_DEV = Path("/dev")
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")

_log = logging.getLogger(__name__)


class UsbCamera(LiveCamera):
    """/dev/video`number`, or with no number the first USB camera."""

    def __init__(self, number: int | None, width: int, height: int, fps: float) -> None:
        device = _first_usb_device() if number is None else _DEV / f"video{number}"
        super().__init__(message("The USB camera %(device)s", device=device))
        self.stamped_on_arrival = False
        self._device = _open(device)
        # The format goes first, since it decides which sizes and rates are on offer.
        self._device.set(cv2.CAP_PROP_FOURCC, _MJPG)
        self._device.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        self._device.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        self._device.set(cv2.CAP_PROP_FPS, fps)
        # `set` reports success even for a format that the camera lacks.
        if self._device.get(cv2.CAP_PROP_FOURCC) != _MJPG:
            _log.warning(
                "%s has no MJPG mode and gives %.0f pictures a second: if cards are missed, try a smaller picture.",
                self._name,
                self._device.get(cv2.CAP_PROP_FPS),
            )

    def _capture(self) -> Iterator[Frame]:
        while True:
            delivered, pixels = self._device.read()
            if not delivered:
                raise self._stopped_error()
            yield Frame(np.asarray(pixels, dtype=np.uint8), self._stamp())

    def _stamp(self) -> float:
        taken = self._device.get(cv2.CAP_PROP_POS_MSEC) / 1000
        arrived = time.monotonic()
        # V4L2 lets a driver stamp on another clock, which could not be compared with the buttons'.
        self.stamped_on_arrival = not 0 <= arrived - taken <= STALL_S
        return arrived if self.stamped_on_arrival else taken

    def _release(self) -> None:
        self._device.release()


def _first_usb_device() -> Path:
    # A Pi has many /dev/video nodes that are no cameras, and a webcam's second node carries only metadata.
    devices = {link.resolve() for link in _DEV.glob("v4l/by-path/*usb*-video-index0")}
    if not devices:
        raise NoCameraError(message("No USB camera found: plug one in, or try another port."))
    return min(devices, key=lambda device: int(device.name.removeprefix("video")))


def _open(device: Path) -> cv2.VideoCapture:
    # Asked first because OpenCV gives no cause, only warnings on stderr.
    if not device.exists():
        raise NoCameraError(
            message(
                'There is no camera at %(device)s: plug it in, or choose "usb" to take the first one.', device=device
            )
        )
    if not os.access(device, os.R_OK | os.W_OK):
        raise HardwareError(
            message("No permission to use %(device)s: run `sudo adduser $USER video` and log in again.", device=device)
        )
    capture = cv2.VideoCapture(str(device), cv2.CAP_V4L2)
    if not capture.isOpened():
        raise HardwareError(
            message(
                "%(device)s is busy or is not a camera: close other programs that use it and try again.", device=device
            )
        )
    return capture
