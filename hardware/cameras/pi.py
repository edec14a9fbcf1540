"""Raspberry Pi camera modules, through Picamera2."""

import os
from collections.abc import Iterator
from typing import Any

from hardware.cameras.exposure import AUTOMATIC, Exposure
from hardware.cameras.frame import Frame
from hardware.cameras.live import STALL_S, LiveCamera
from hardware.cameras.planes import Bytes, Planes
from hardware.errors import HardwareError, NoCameraError, message

_USUAL_HEIGHT_M = 0.6
_FRAMES_TO_SETTLE = 15
_MANUAL_FOCUS = 0  # libcamera.controls.AfModeEnum.Manual


class PiCamera(LiveCamera):
    def __init__(self, width: int, height: int, fps: float, mains_hz: float) -> None:
        super().__init__(message("The Pi camera"))
        self.exposure_s: float | None = None  # Of the newest frame.
        self._camera = _open()
        try:
            self._configure(width, height, fps)
            self._exposure = Exposure(mains_hz, least_gain=self._camera.camera_controls["AnalogueGain"][0])
            self._start()
            if "LensPosition" in self._camera.camera_controls:
                self._lock_focus()
        except TimeoutError as error:
            self._release()
            raise self._stopped_error() from error
        except (RuntimeError, OSError) as error:
            self._release()
            raise HardwareError(
                message(
                    "The Pi camera would not start at %(width)sx%(height)s: check its cable, or try 1280x720.",
                    width=width,
                    height=height,
                )
            ) from error

    @property
    def in_daylight(self) -> bool:
        return self._exposure.wanted_us == AUTOMATIC

    def _configure(self, width: int, height: int, fps: float) -> None:
        mode = _widest_mode(self._camera.sensor_modes, width, height, fps)
        frame_us = round(1e6 / fps)
        configuration = self._camera.create_video_configuration(
            main={"size": (width, height), "format": "YUV420"},
            colour_space=_libraries()[0].ColorSpace.Smpte170m(),
            sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
            controls={"FrameDurationLimits": (frame_us, frame_us)},
        )
        self._camera.configure(configuration)

    def _start(self) -> None:
        self._camera.set_controls({"ExposureTime": self._exposure.wanted_us})
        self._camera.start()
        for _ in range(_FRAMES_TO_SETTLE):  # A burnt-out picture has nothing to focus on.
            self._follow_the_light(self._camera.capture_metadata(wait=STALL_S))

    def _follow_the_light(self, metadata: dict[str, float]) -> None:
        if {"ExposureTime", "AnalogueGain"} <= metadata.keys():
            self.exposure_s = metadata["ExposureTime"] / 1e6
            if self._exposure.follow(metadata["ExposureTime"], metadata["AnalogueGain"]):
                self._camera.set_controls({"ExposureTime": self._exposure.wanted_us})

    def _lock_focus(self) -> None:
        """Focus on the table once, so that the lens does not chase every passing arm."""
        if self._camera.autofocus_cycle(wait=STALL_S):
            dioptres = self._camera.capture_metadata(wait=STALL_S)["LensPosition"]
        else:  # A bare table may offer nothing to focus on.
            dioptres = 1 / _USUAL_HEIGHT_M
        self._camera.set_controls({"AfMode": _MANUAL_FOCUS, "LensPosition": dioptres})

    def _capture(self) -> Iterator[Frame]:
        while True:
            # Pixels and stamp are sure to be of the same picture only within one request.
            request = self._camera.capture_request(wait=STALL_S)
            try:
                metadata = request.get_metadata()
                frame = Frame(self._planes(request.make_array("main")), metadata["SensorTimestamp"] / 1e9)
            finally:
                request.release()
            self._follow_the_light(metadata)
            yield frame

    def _planes(self, padded: Bytes) -> Planes:
        """The Pi pads each row, and those of U and V by half as much."""
        (width, _), whole = self._camera.camera_config["main"]["size"], Planes.unpacked(padded)
        return Planes(whole.y[:, :width], whole.u[:, : width // 2], whole.v[:, : width // 2])

    def _release(self) -> None:
        # A capture that timed out stays in Picamera2's queue, and closing would wait behind it for ever.
        self._camera.cancel_all_and_flush()
        self._camera.close()


def has_pi_camera() -> bool:
    try:
        return bool(_modules(_libraries()[1].global_camera_info()))
    except NoCameraError:
        return False


def _libraries() -> tuple[Any, Any]:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    try:
        import libcamera
        from picamera2 import Picamera2
    except ImportError as error:
        raise NoCameraError(
            message(
                "A Pi camera needs Picamera2: run `sudo apt install python3-picamera2` and install cardref in"
                " a venv made with --system-site-packages."
            )
        ) from error
    except ValueError as error:  # How compiled modules refuse a numpy other than the one they were built for.
        raise NoCameraError(
            message(
                'Picamera2 does not work with this numpy: run `pip install "numpy<2" "opencv-python-headless<4.12"`.'
            )
        ) from error
    return libcamera, Picamera2


def _modules(listed: list[dict[str, Any]]) -> list[int]:
    """libcamera lists webcams too, but without the controls used here."""
    return [index for index, info in enumerate(listed) if "/usb" not in info["Id"]]


def _open() -> Any:
    libcamera, picamera2 = _libraries()
    listed = picamera2.global_camera_info()
    if not (modules := _modules(listed)):
        raise NoCameraError(message("No Pi camera found: switch the Pi off and check both ends of the ribbon cable."))
    try:
        # Picamera2 leaks a pipe whenever it finds the camera busy, so libcamera is asked first.
        module = libcamera.CameraManager.singleton().cameras[listed[modules[0]]["Num"]]
        module.acquire()
        module.release()
        return picamera2(modules[0])
    except PermissionError as error:
        raise HardwareError(
            message("No permission to use the Pi camera: run `sudo adduser $USER video` and log in again.")
        ) from error
    except RuntimeError as error:
        raise HardwareError(
            message("The Pi camera is busy: close other programs that use it and try again.")
        ) from error


def _widest_mode(modes: list[dict[str, Any]], width: int, height: int, fps: float) -> dict[str, Any]:
    """The cheapest mode that sees the whole table: 2304x1296 on Camera Module 3.

    Left to choose, libcamera takes a mode cropped to the middle of the view when the picture is small.
    """

    def merit(mode: dict[str, Any]) -> tuple[int, bool, bool, int, int]:
        _, _, view_width, view_height = mode["crop_limits"]
        columns, rows = mode["size"]
        sharp_enough = columns >= width and rows >= height
        return view_width * view_height, mode["fps"] >= fps, sharp_enough, -columns * rows, mode["bit_depth"]

    return max(modes, key=merit)
