import time
from unittest.mock import Mock

import numpy as np
import pytest

from cardref.setup import cameras as module
from cardref.setup.cameras import Cameras
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import CameraSettings, Settings, load_setup
from dashboard.camera.choice import CameraError
from hardware.cameras.frame import Frame
from hardware.cameras.live import LiveCamera
from hardware.errors import HardwareError
from tests.evening import AtOnce


class Webcam(LiveCamera):
    """Its pictures begin with its number, and it can be open only once at a time."""

    def __init__(self, number, in_use):
        super().__init__("A webcam")
        assert number not in in_use
        self.number, self.in_use = number, in_use
        in_use.add(number)

    def _capture(self):
        while not self._closing.wait(0.01):
            pixels = np.random.default_rng().integers(255, size=(24, 32, 3), dtype=np.uint8)
            pixels[0, 0] = self.number
            yield Frame(pixels, time.monotonic())

    def _release(self):
        self.in_use.remove(self.number)


@pytest.fixture
def in_use(monkeypatch):
    def open_camera(source, **_):
        if source not in ("auto", "usb:0", "usb:2"):
            raise HardwareError("It is not there.")
        return Webcam(2 if source == "usb:2" else 0, in_use)

    in_use = set()
    monkeypatch.setattr(module, "open_camera", open_camera)
    monkeypatch.setattr(module, "attached_cameras", lambda: {"usb:0": "Built in", "usb:2": "C920"})
    return in_use


@pytest.fixture
def start(tmp_path, in_use):
    def start(source="auto"):
        own = Settings(camera=CameraSettings(source=source))
        return Cameras(RuntimeSettings(own, load_setup(tmp_path), tmp_path, AtOnce()), source)

    return start


def chosen(cameras):
    return [camera.name for camera in cameras.listed() if camera.chosen]


def test_each_camera_is_shown_without_opening_any_twice_and_is_let_go_afterwards(start, in_use, monkeypatch):
    with start() as cameras:
        frames = cameras.frames()
        assert [camera.name for camera in cameras.listed()] == ["Built in", "C920", "A phone", "No camera"]
        assert chosen(cameras) == ["Built in"]
        next(frame for frame in frames if cameras.picture("usb:0") and cameras.picture("usb:2"))
        assert in_use == {0, 2}
        monkeypatch.setattr(module, "_KEPT_OPEN_S", 0.2)
        next(frame for frame in frames if in_use == {0})
    assert in_use == set()


def test_a_change_blinds_the_referee_for_a_turn_and_outlasts_a_restart(start, tmp_path):
    (tmp_path / "setup.json").write_text('{"version": 1, "north": "top", "zones": null, "wiring": null, "deck": null}')
    with start() as cameras:
        frames = cameras.frames()
        next(frame for frame in frames if frame and cameras.picture("usb:2"))
        cameras.choose("usb:2")
        assert (next(frames), bool(cameras.problem)) == (None, True)
        assert (next(filter(None, frames)).pixels[0, 0, 0], cameras.problem) == (2, None)
    with start() as cameras:
        assert (cameras.open_now(), chosen(cameras), load_setup(tmp_path).north) == (None, ["C920"], "top")


def test_an_address_that_fails_leaves_the_camera_as_it_was(start, tmp_path):
    with start() as cameras:
        with pytest.raises(CameraError, match="not there"):
            cameras.choose_address("rtsp://camera/live")
        next(filter(None, cameras.frames()))
        assert (chosen(cameras), load_setup(tmp_path).camera) == (["Built in"], None)


def test_only_a_mistake_in_the_users_file_stops_the_start(start, tmp_path):
    for source in ("usb:9", "ftp://camera"):
        with pytest.raises(HardwareError):
            start(source).open_now()
    assert start("rtsp://camera/live").open_now() == "It is not there."
    (tmp_path / "setup.json").write_text('{"camera": "usb:9"}')
    assert (start().open_now(), chosen(start())) == ("It is not there.", ["usb:9"])


def test_a_computer_with_no_camera_starts_so_that_a_phone_can_be_chosen(start, monkeypatch):
    monkeypatch.setattr(module, "open_camera", Mock(side_effect=HardwareError("No webcam.")))
    monkeypatch.setattr(module, "attached_cameras", dict)
    cameras = start()
    assert (cameras.open_now(), [each.key for each in cameras.listed()]) == ("No webcam.", ["phone", "none"])
