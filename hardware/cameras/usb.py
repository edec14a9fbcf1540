"""USB cameras, through OpenCV's V4L2 backend."""

import logging
import os
import struct
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from hardware.cameras.frame import Frame
from hardware.cameras.live import STALL_S, LiveCamera
from hardware.cameras.mjpg import MjpgDecoder
from hardware.errors import HardwareError, NoCameraError, message

_DEV, _SYS = Path("/dev"), Path("/sys/class/video4linux")
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_VIDIOC_S_CTRL, _V4L2_CID_POWER_LINE_FREQUENCY = 0xC008561C, 0x00980918
_MENU_ITEM_FOR_HZ: dict[float, int] = {50: 1, 60: 2}

_log = logging.getLogger(__name__)


class UsbCamera(LiveCamera):
    """/dev/video`number`, or with no number the first USB camera."""

    def __init__(self, number: int | None, width: int, height: int, fps: float, mains_hz: float) -> None:
        device = _first_usb_device() if number is None else _DEV / f"video{number}"
        super().__init__(message("The USB camera %(device)s", device=device))
        self._device = _open(device)
        # The format goes first, since it decides which sizes and rates are on offer.
        self._device.set(cv2.CAP_PROP_FOURCC, _MJPG)
        self._device.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        self._device.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        self._device.set(cv2.CAP_PROP_FPS, fps)
        _avoid_flicker(device, mains_hz)
        # `set` reports success even for a format that the camera lacks.
        self._decoder = MjpgDecoder() if self._device.get(cv2.CAP_PROP_FOURCC) == _MJPG else None
        if self._decoder:
            self._device.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        else:
            _log.warning(
                "%s has no MJPG mode and gives %.0f pictures a second: if cards are missed, try a smaller picture.",
                self._name,
                self._device.get(cv2.CAP_PROP_FPS),
            )

    def _capture(self) -> Iterator[Frame]:
        while not self._closing.is_set():
            if not self._device.grab():
                raise self._stopped_error()
            delivered, content = self._device.retrieve()
            if not delivered or content is None:  # The frame was empty, which is as torn as one can be.
                continue
            picture = self._decoder.picture(content.tobytes()) if self._decoder else np.asarray(content, np.uint8)
            if picture is not None:
                yield Frame(picture, self._stamp())

    def _stamp(self) -> float:
        taken = self._device.get(cv2.CAP_PROP_POS_MSEC) / 1000
        arrived = time.monotonic()
        # V4L2 lets a driver stamp on another clock, which could not be compared with the buttons'.
        self.stamped_on_arrival = not 0 <= arrived - taken <= STALL_S
        return arrived if self.stamped_on_arrival else taken

    def _release(self) -> None:
        self._device.release()


def _avoid_flicker(device: Path, mains_hz: float) -> None:
    """Many webcams are set for 60 Hz mains, and show stripes under other lamps. OpenCV has no property for this."""
    if sys.platform == "win32":
        return
    import fcntl

    control = struct.pack("Ii", _V4L2_CID_POWER_LINE_FREQUENCY, _MENU_ITEM_FOR_HZ[mains_hz])
    try:
        with device.open("rb") as file:
            fcntl.ioctl(file, _VIDIOC_S_CTRL, control)
    except OSError as error:
        _log.info("%s cannot be set for %g Hz mains: %s", device, mains_hz, error.strerror)


def usb_cameras() -> dict[int, str]:
    """Their names, by number."""
    # A Pi has many /dev/video nodes that are no cameras, and a webcam's second node carries only metadata.
    devices = {link.resolve() for link in _DEV.glob("v4l/by-path/*usb*-video-index0")}
    return {int(device.name.removeprefix("video")): _name_of(device) for device in devices}


def _name_of(device: Path) -> str:
    try:
        return (_SYS / device.name / "name").read_text(errors="replace").partition(":")[0].strip()
    except OSError:  # It has just been unplugged.
        return str(device)


def _first_usb_device() -> Path:
    if not (numbers := usb_cameras()):
        raise NoCameraError(message("No USB camera found: plug one in, or try another port."))
    return _DEV / f"video{min(numbers)}"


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
