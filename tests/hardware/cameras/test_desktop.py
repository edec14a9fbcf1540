"""Against stand-ins for OpenCV's capture and for the system's list of cameras."""

import sys
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from hardware.cameras import desktop, opening
from hardware.cameras.opening import attached_cameras, open_camera
from hardware.errors import HardwareError


@pytest.fixture(params=[("win32", cv2.CAP_DSHOW), ("darwin", cv2.CAP_AVFOUNDATION)])
def laptop(request, monkeypatch):
    platform, backend = request.param
    cameras = {backend: [SimpleNamespace(index=0, name="Built in"), SimpleNamespace(index=1, name="C920")]}
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", SimpleNamespace(enumerate_cameras=cameras.get))
    monkeypatch.setattr(desktop, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(opening, "_LINUX", False)
    monkeypatch.setattr(cv2, "VideoCapture", capture := Mock())
    capture.return_value.read.side_effect = [(True, np.zeros((4, 6, 3), np.uint8)), (False, None)]
    return SimpleNamespace(capture=capture, device=capture.return_value, backend=backend)


def test_webcams_are_listed_by_name(laptop):
    assert attached_cameras() == {"usb:0": "Built in", "usb:1": "C920"}


@pytest.mark.parametrize(("source", "number", "name"), [("auto", 0, "Built in"), ("usb:1", 1, "C920")])
def test_a_webcam_is_opened_by_the_backend_that_numbered_it_and_read_until_unplugged(laptop, source, number, name):
    with open_camera(source) as camera:
        frames = camera.frames()
        assert next(frames).pixels.shape == (4, 6, 3)
        with pytest.raises(HardwareError, match=f"{name} stopped sending"):
            next(frames)
    laptop.capture.assert_called_once_with(number, laptop.backend)
    laptop.device.release.assert_called_once()


def test_a_missing_or_refused_webcam_gets_one_line_with_nothing_about_a_pi(laptop):
    laptop.device.isOpened.return_value = False
    with pytest.raises(HardwareError, match=r"^The webcam is not there"):
        open_camera("usb:2")
    with pytest.raises(HardwareError, match=r"^Built in would not open: .* privacy settings\.$"):
        open_camera()
