"""Opens the camera that the settings name."""

from pathlib import Path

from hardware.cameras.live import LiveCamera
from hardware.cameras.paced import PacedVideo
from hardware.cameras.pi import PiCamera
from hardware.cameras.usb import UsbCamera
from hardware.errors import HardwareError, NoCameraError, message


def open_camera(
    source: str = "auto", *, width: int = 1280, height: int = 720, fps: float = 30, mains_hz: float = 50
) -> LiveCamera:
    """Open "auto", "pi", "usb", "usb:N" (/dev/videoN), or the path of a video to play as if it were live."""
    match source.split(":", 1):
        case ["auto"]:
            return _any_camera(width, height, fps, mains_hz)
        case ["pi"]:
            return PiCamera(width, height, fps, mains_hz)
        case ["usb"]:
            return UsbCamera(None, width, height, fps, mains_hz)
        case ["usb", number] if number.isdecimal():
            return UsbCamera(int(number), width, height, fps, mains_hz)
        case ["usb", _]:
            raise HardwareError(
                message('"%(source)s" is not a camera: write "usb", or a number after it as in "usb:0".', source=source)
            )
        case _:
            return PacedVideo(Path(source))


def _any_camera(width: int, height: int, fps: float, mains_hz: float) -> LiveCamera:
    try:
        return PiCamera(width, height, fps, mains_hz)
    except NoCameraError as no_pi_camera:
        try:
            return UsbCamera(None, width, height, fps, mains_hz)
        except NoCameraError as no_usb_camera:
            raise NoCameraError(message("%(first)s %(second)s", first=no_usb_camera, second=no_pi_camera)) from None
