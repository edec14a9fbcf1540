"""Lists this computer's cameras, and opens the one that the settings name."""

import sys
from pathlib import Path

from hardware.cameras.address import Address, is_an_address
from hardware.cameras.desktop import DesktopWebcam, desktop_webcams
from hardware.cameras.live import LiveCamera
from hardware.cameras.network import NetworkCamera
from hardware.cameras.paced import PacedVideo
from hardware.cameras.pi import PiCamera, has_pi_camera
from hardware.cameras.usb import UsbCamera, usb_cameras
from hardware.computer import is_a_pi
from hardware.errors import HardwareError, Message, NoCameraError, message

_LINUX = sys.platform == "linux"


def attached_cameras() -> dict[str, Message | str]:
    """Their names by source, beginning with the one that "auto" opens."""
    pi: dict[str, Message | str] = {"pi": message("The Pi camera")} if _LINUX and has_pi_camera() else {}
    webcams = usb_cameras() if _LINUX else desktop_webcams()
    return pi | {f"usb:{number}": name for number, name in sorted(webcams.items())}


def open_camera(
    source: str = "auto", *, width: int = 1280, height: int = 720, fps: float = 30, mains_hz: float = 50
) -> LiveCamera:
    """Open "auto", "pi", "usb", "usb:N", an address, or the path of a video to play as if it were live."""
    if is_an_address(source):
        return NetworkCamera(Address.parse(source), max(width, height))
    match source.split(":", 1):
        case ["none"]:
            raise NoCameraError(message("No camera is chosen. One can be chosen in the set-up."))
        case ["phone"]:
            raise NoCameraError(message("The camera is a phone, which sends only to the dashboard of `cardref run`."))
        case ["auto"] if _LINUX:
            return _any_camera(width, height, fps, mains_hz)
        case ["pi"]:
            return PiCamera(width, height, fps, mains_hz)
        case ["auto" | "usb"]:
            return _webcam(None, width, height, fps, mains_hz)
        case ["usb", number] if number.isdecimal():
            return _webcam(int(number), width, height, fps, mains_hz)
        case ["usb", _]:
            raise HardwareError(
                message('"%(source)s" is not a camera: write "usb", or a number after it as in "usb:0".', source=source)
            )
        case _:
            return PacedVideo(Path(source))


def _webcam(number: int | None, width: int, height: int, fps: float, mains_hz: float) -> LiveCamera:
    return UsbCamera(number, width, height, fps, mains_hz) if _LINUX else DesktopWebcam(number, width, height, fps)


def _any_camera(width: int, height: int, fps: float, mains_hz: float) -> LiveCamera:
    try:
        return PiCamera(width, height, fps, mains_hz)
    except NoCameraError as no_pi_camera:
        try:
            return UsbCamera(None, width, height, fps, mains_hz)
        except NoCameraError as no_usb_camera:
            if not is_a_pi():
                raise
            raise NoCameraError(message("%(first)s %(second)s", first=no_usb_camera, second=no_pi_camera)) from None
