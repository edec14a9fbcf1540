"""The part of libcamera's Python binding that Picamera2 uses, with one Camera Module 3 behind it."""

import os
import threading
import time
from collections import deque, namedtuple
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from types import SimpleNamespace


def _enum(names):
    return IntEnum("Enum", names, start=0)


class Size(namedtuple("Size", "width height")):
    pass


class Rectangle(namedtuple("Rectangle", "x y width height")):
    pass


class Transform:
    __hash__ = object.__hash__

    def __init__(self, other=None, hflip=0, vflip=0, transpose=0):
        vars(self).update(vars(other) if other else {"hflip": hflip, "vflip": vflip, "transpose": transpose})

    def __str__(self):
        return str(vars(self))


class ColorSpace:
    __hash__ = object.__hash__
    YcbcrEncoding, Range = _enum("Null"), _enum("Full")

    def __init__(self, other=None):
        self.primaries = self.transferFunction = self.ycbcrEncoding = self.range = None

    def __str__(self):
        return "a colour space"

    Sycc = Smpte170m = Rec709 = Raw = classmethod(lambda cls: cls())


class FrameBuffer:
    Plane = SimpleNamespace

    def __init__(self, planes):
        self.planes, self.metadata = planes, SimpleNamespace(status=FrameMetadata.Status.Success)


class Request:
    Status = _enum("Pending Complete")

    def __init__(self, cookie):
        self.cookie, self.buffers = cookie, {}
        self.reuse()

    def reuse(self):
        self.status, self.controls, self.metadata = Request.Status.Pending, {}, {}

    def add_buffer(self, stream, buffer):
        self.buffers[stream] = buffer

    def set_control(self, control, value):
        self.controls[control] = value


Control = namedtuple("Control", "name type", defaults=[None])
Limits = namedtuple("Limits", "min max default", defaults=[0, 0, 0])
PixelFormat, SensorConfiguration = str, SimpleNamespace
ControlType, StreamRole = _enum("Rectangle Size"), _enum("Raw StillCapture VideoRecording Viewfinder")
Orientation = _enum([f"Rotate{angle}{mirror}" for angle in (0, 90, 180, 270) for mirror in ("", "Mirror")])
FrameMetadata = SimpleNamespace(Status=_enum("Success Error"))
_libcamera = SimpleNamespace(ColorSpace=ColorSpace, Transform=Transform)
controls = SimpleNamespace(
    AfModeEnum=_enum("Manual Auto Continuous"),
    AfStateEnum=_enum("Idle Scanning Focused Failed"),
    AfTriggerEnum=_enum("Start Cancel"),
    draft=SimpleNamespace(NoiseReductionModeEnum=_enum("Off Fast HighQuality Minimal")),
    **{name: Control(name) for name in ("ExposureTime", "ExposureTimeMode", "AnalogueGain", "AnalogueGainMode")},
)

# Each sensor mode's shortest frame in microseconds, and the part of the sensor that it sees.
MODES = {
    Size(1536, 864): (8324, Rectangle(768, 432, 3072, 1728)),
    Size(2304, 1296): (17849, Rectangle(0, 0, 4608, 2592)),
    Size(4608, 2592): (69669, Rectangle(0, 0, 4608, 2592)),
}
LEAST_GAIN = 1.1228
YUV, BGR = (82, 90, 240), (0, 0, 255)


class CameraConfiguration(list):
    Status = _enum("Valid Adjusted Invalid")
    at = list.__getitem__

    def validate(self):
        for stream in self:
            # The Pi pads its rows.
            stream.stride = -(-stream.size.width // 64) * 64
            stream.frame_size = stream.stride * stream.size.height * 3 // 2
        return self.Status.Invalid if self[0].size.width > 4608 else self.Status.Valid


@dataclass
class Camera:
    id: str = "/base/axi/pcie@120000/rp1/i2c@88000/imx708@1a"
    finds_focus: bool = True
    lux: float = 300
    silent: bool = False
    acquired: bool = False
    sensor_size: Size = field(default_factory=lambda: Size(4608, 2592))
    applied: dict = field(default_factory=dict)

    @property
    def properties(self):
        return {Control("Model"): "imx708", Control("ColorFilterArrangement"): 0}

    @property
    def controls(self):
        shortest_us, view = MODES[self.sensor_size]
        names = ["ExposureTime", "NoiseReductionMode", "AfMode", "AfTrigger", "LensPosition"]
        return {Control(name): Limits() for name in names} | {
            Control("FrameDurationLimits"): Limits(min=shortest_us),
            Control("AnalogueGain"): Limits(min=LEAST_GAIN, max=16),
            Control("ScalerCrop"): Limits(max=view),
        }

    def acquire(self):
        if self.acquired:
            raise RuntimeError("Failed to acquire camera: Device or resource busy")
        self.acquired = True

    def release(self):
        self.acquired = False

    def generate_configuration(self, roles):
        formats = SimpleNamespace(pixel_formats=["SRGGB10_CSI2P"], sizes=lambda _: list(MODES))
        return CameraConfiguration(SimpleNamespace(formats=formats, stream=object()) for _ in roles)

    def configure(self, configuration):
        self._main, self.sensor_size = configuration[0], configuration.sensor_config.output_size

    create_request = Request

    def start(self, wanted):
        self.applied = {control.name: value for control, value in wanted.items()}
        self._queued, self._stopping = deque(), threading.Event()
        self._sensor = threading.Thread(target=self._expose, daemon=True)
        self._sensor.start()

    def queue_request(self, request):
        self._queued.append(request)

    def stop(self):
        self._stopping.set()
        self._sensor.join()

    def _expose(self):
        states, focusing = controls.AfStateEnum, deque()
        (width, height), stride = self._main.size, self._main.stride
        picture = b"".join(
            bytes([level] * (width // n)).ljust(stride // n, b"\xff") * (height // n)
            for level, n in zip(YUV, (1, 2, 2), strict=True)
        )
        while not self._stopping.wait(self.applied["FrameDurationLimits"][0] / 1e6):
            if self.silent or not self._queued:
                continue
            request = self._queued.popleft()
            self.applied |= {control.name: value for control, value in request.controls.items()}
            if Control("AfTrigger") in request.controls:
                focusing.extend([states.Scanning] * 3 + [states.Focused if self.finds_focus else states.Failed])
            os.pwrite(request.buffers[self._main.stream].planes[0].fd, picture, 0)
            needed_us = 10_000 * 1300 / self.lux  # At the least gain.
            exposure_us = self.applied["ExposureTime"] if self.applied["ExposureTimeMode"] else min(needed_us, 33_000)
            request.metadata = {
                Control("SensorTimestamp"): time.monotonic_ns(),
                Control("ExposureTime"): exposure_us,
                Control("AnalogueGain"): LEAST_GAIN * max(needed_us / exposure_us, 1),
                Control("AfState"): focusing.popleft() if focusing else states.Idle,
                Control("LensPosition"): 2.0,
            }
            request.status = Request.Status.Complete
            manager.ready.append(request)
            os.eventfd_write(manager.event_fd, 1)


class CameraManager:
    def __init__(self):
        self.cameras, self.ready = [], deque()
        self.event_fd = os.eventfd(0, os.EFD_NONBLOCK)

    @staticmethod
    def singleton():
        return manager

    def get_ready_requests(self):
        with suppress(BlockingIOError):
            os.eventfd_read(self.event_fd)
        return [self.ready.popleft() for _ in range(len(self.ready))]


manager = CameraManager()
