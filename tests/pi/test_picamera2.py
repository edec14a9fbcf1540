"""The Pi camera's driver over Picamera2's real source, with stand-ins for libcamera and the kernel's DMA heap."""

import importlib
import os
import sys
import time
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from cardref.doctor.camera import check_camera
from cardref.setup.settings import CameraSettings
from hardware.cameras.opening import open_camera
from hardware.errors import HardwareError, NoCameraError
from tests.pi import fake_libcamera as libcamera

# What Picamera2 imports for encoders, previews and file formats, none of which the driver uses.
UNUSED = ["Imath", "OpenEXR", "kms", "pidng", "pidng.camdefs", "pidng.core", "piexif", "prctl", "simplejpeg"]


class Heap:
    def alloc(self, name, size):
        fd = os.memfd_create(name)
        os.ftruncate(fd, size)
        return SimpleNamespace(get=lambda: fd, isValid=lambda: True)

    def close(self):
        pass


@pytest.fixture(autouse=True)
def module(monkeypatch):
    for name in [*UNUSED, "videodev2"]:
        monkeypatch.setitem(sys.modules, name, MagicMock())
    monkeypatch.setitem(sys.modules, "libcamera", libcamera)
    allocator = importlib.import_module("picamera2.allocators.dmaallocator")
    monkeypatch.setattr(allocator, "DmaHeap", Heap)
    monkeypatch.setattr(allocator, "fcntl", SimpleNamespace(ioctl=lambda *_: 0))
    monkeypatch.setattr("hardware.cameras.pi.STALL_S", 2)
    libcamera.manager.cameras = [libcamera.Camera()]
    return libcamera.manager.cameras[0]


@pytest.mark.parametrize("width", [1280, 1000])
def test_frames_are_whole_copies_with_the_sensors_stamp_and_every_buffer_goes_back(module, width):
    began = time.monotonic()
    with open_camera("pi", width=width) as camera:
        frames = list(islice(camera.frames(), 20))  # Picamera2 has six buffers.
    stamps = [frame.t for frame in frames]
    assert began < stamps[0] and stamps == sorted(set(stamps)) and stamps[-1] < time.monotonic()
    assert frames[0].pixels.shape == (720, width, 3)
    assert abs(frames[0].pixels.astype(int) - libcamera.BGR).max() <= 2
    assert not module.acquired


@pytest.mark.parametrize(("mains_hz", "exposure_us"), [(50, 10000), (60, 8333)])
def test_libcamera_is_asked_for_the_widest_mode_a_fixed_exposure_and_automatic_gain(module, mains_hz, exposure_us):
    open_camera("pi", mains_hz=mains_hz).close()
    assert module.sensor_size == (2304, 1296)
    assert (module.applied["ExposureTime"], module.applied["ExposureTimeMode"]) == (exposure_us, 1)
    assert module.applied["FrameDurationLimits"] == (33333, 33333)
    assert "AnalogueGain" not in module.applied


@pytest.mark.parametrize(("finds_focus", "distance_m"), [(True, 0.5), (False, 0.6)])
def test_the_lens_is_locked_after_one_sweep(module, finds_focus, distance_m):
    module.finds_focus = finds_focus
    with open_camera("pi") as camera:
        list(islice(camera.frames(), 10))
    assert module.applied["AfMode"] == libcamera.controls.AfModeEnum.Manual
    assert module.applied["LensPosition"] == 1 / distance_m


def test_a_camera_that_falls_silent_is_reported_freed_and_can_be_opened_again(module):
    with open_camera("pi") as camera, pytest.raises(HardwareError, match="stopped sending pictures"):
        for _ in camera.frames():
            module.silent = True
    with pytest.raises(HardwareError, match="stopped sending pictures"):
        open_camera("pi")
    module.silent = False
    with open_camera("pi") as camera:
        assert next(camera.frames()).pixels.any()


def test_a_size_that_libcamera_refuses_is_reported(module):
    with pytest.raises(HardwareError, match="would not start at 9000x720"):
        open_camera("pi", width=9000)
    assert not module.acquired


def test_a_camera_in_use_is_reported_and_trying_again_leaks_nothing(module):
    module.acquired, before = True, len(list(Path("/proc/self/fd").iterdir()))
    for _ in range(30):
        with pytest.raises(HardwareError, match="busy"):
            open_camera("pi")
    assert len(list(Path("/proc/self/fd").iterdir())) <= before


def test_the_exposure_is_libcameras_in_daylight_and_ours_again_at_dusk(module):
    module.lux = 5000
    with open_camera("pi") as camera:
        list(islice(camera.frames(), 10))
        assert camera.exposure_s == pytest.approx(0.0026)
        module.lux = 300
        list(islice(camera.frames(), 15))
        assert camera.exposure_s == 0.01


def test_a_webcam_that_libcamera_lists_is_passed_over(module):
    webcam = libcamera.Camera("/base/axi/pcie@120000/rp1/usb@200000-1:1.0-046d:0825")
    libcamera.manager.cameras = [webcam, module]
    with open_camera("pi"):
        assert (webcam.acquired, module.acquired) == (False, True)
    libcamera.manager.cameras = [webcam]
    with pytest.raises(NoCameraError):
        open_camera("pi")


@pytest.mark.parametrize(("lux", "words"), [(300, "exposed for 10.0 ms"), (5000, "2.6 ms. The light is as strong")])
def test_doctor_reads_the_exposure_back(module, lux, words):
    module.lux = lux
    found = {finding.check: finding for finding in check_camera(CameraSettings(source="pi"), None)}
    assert found["camera_stamps"].ok
    assert words in found["exposure"].text
    assert "flicker" not in found["exposure"].text
