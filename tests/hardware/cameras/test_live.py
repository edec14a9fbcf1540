import queue
import threading

import numpy as np
import pytest

from hardware.cameras.frame import Frame
from hardware.cameras.live import LiveCamera
from hardware.errors import HardwareError


class Scripted(LiveCamera):
    """Takes a frame for each time put in its script; an exception there is raised, and None ends it."""

    def __init__(self, *script):
        super().__init__("The test camera")
        self.script = queue.Queue()
        self.released = threading.Event()
        self.then(*script)

    def then(self, *script):
        for step in script:
            self.script.put(step)

    def _capture(self):
        for step in iter(self.script.get, None):
            if isinstance(step, Exception):
                raise step
            yield Frame(np.zeros((2, 2, 3), np.uint8), step)

    def _release(self):
        assert not self.released.is_set()
        self.released.set()


def test_a_slow_consumer_gets_only_the_newest_frame():
    with Scripted(1) as camera:
        frames = camera.frames()
        assert next(frames).t == 1
        camera.then(2, 3, 4, None)
        assert camera.released.wait(30)
        assert [frame.t for frame in frames] == [4]


def test_a_drivers_failure_is_told_in_plain_words_after_its_last_frame():
    with Scripted(1, OSError("ioctl failed")) as camera:
        frames = camera.frames()
        assert next(frames).t == 1
        with pytest.raises(HardwareError, match="test camera stopped sending pictures"):
            next(frames)


def test_a_camera_that_hangs_blocks_neither_reading_nor_closing(monkeypatch):
    monkeypatch.setattr("hardware.cameras.live.STALL_S", 0.02)
    with Scripted() as camera, pytest.raises(HardwareError, match="stopped sending pictures"):
        next(camera.frames())
    camera.then(None)
    assert camera.released.wait(30)


def test_a_camera_closed_unread_is_released_once_and_gives_nothing():
    with Scripted(1) as camera:
        pass
    camera.close()
    assert camera.released.is_set()
    assert list(camera.frames()) == []
