import queue
import time
from itertools import islice

import numpy as np
import pytest

from hardware.cameras.feed import ReconnectingFeed, SimulatedFeed
from hardware.cameras.frame import Frame
from hardware.cameras.live import LiveCamera
from hardware.errors import HardwareError, NoCameraError


class Webcam(LiveCamera):
    """Gives the frames put in its queue, and raises an exception put there."""

    def __init__(self):
        super().__init__("The webcam")
        self.queue, self.closed = queue.Queue(), False

    def send(self, t, shade=None):
        self.queue.put(Frame(np.full((4, 4, 3), t if shade is None else shade, np.uint8), t))

    def _capture(self):
        for step in iter(self.queue.get, None):
            if isinstance(step, Exception):
                raise step
            yield step

    def _release(self):
        self.closed = True

    def close(self):
        self.queue.put(None)
        super().close()


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr("hardware.cameras.feed.RETRY_S", 0.01)
    monkeypatch.setattr("hardware.cameras.feed.TICK_S", 0.005)
    monkeypatch.setattr("hardware.cameras.feed.FROZEN_S", 50)


def first(frames, wanted=bool):
    return next(frame for frame in islice(frames, 5000) if wanted(frame))


def test_a_camera_is_waited_for_and_picked_up_again_after_it_is_unplugged():
    plugged_in, one, other = [], Webcam(), Webcam()

    def open_camera():
        if not plugged_in:
            raise NoCameraError("No camera found.")
        return plugged_in.pop()

    with ReconnectingFeed(open_camera) as feed:
        frames = feed.frames()
        for t, camera in enumerate([one, other]):
            assert first(frames, lambda _: feed.problem == "No camera found.") is None
            camera.send(t)
            plugged_in.append(camera)
            assert (first(frames).t, feed.problem) == (t, None)
            camera.queue.put(HardwareError("Unplugged."))
    assert one.closed and other.closed


def test_a_camera_that_falls_silent_is_reported_and_resumes(monkeypatch):
    camera = Webcam()
    camera.send(1)
    with ReconnectingFeed(Webcam, camera) as feed:
        frames = feed.frames()
        first(frames)
        monkeypatch.setattr("hardware.cameras.feed.FROZEN_S", 0)
        assert (next(frames), "frozen" in str(feed.problem)) == (None, True)
        monkeypatch.setattr("hardware.cameras.feed.FROZEN_S", 50)
        camera.send(2)
        assert (first(frames).t, feed.problem) == (2, None)


def test_a_picture_that_is_only_repeated_is_never_passed_on_as_new():
    camera = Webcam()
    camera.send(1, shade=9)
    with ReconnectingFeed(Webcam, camera) as feed:
        frames = feed.frames()
        first(frames)
        camera.send(2, shade=9)
        camera.send(3)
        assert first(frames).t == 3


def test_a_camera_that_goes_on_repeating_itself_is_opened_afresh(monkeypatch):
    monkeypatch.setattr("hardware.cameras.feed.STALL_S", -1)
    hung, fresh = Webcam(), Webcam()
    hung.send(1, shade=9)
    fresh.send(3)
    with ReconnectingFeed(lambda: fresh, hung) as feed:
        first(frames := feed.frames())
        hung.send(2, shade=9)
        first(frames, lambda frame: frame and frame.t == 3)
        assert (hung.closed, feed.problem) == (True, None)


def test_a_slow_loop_gets_the_newest_frame_and_a_count_of_those_dropped():
    camera = Webcam()
    with ReconnectingFeed(Webcam, camera) as feed:
        frames = feed.frames()
        next(frames)
        for t in range(4):
            camera.send(t)
        first(iter(lambda: time.sleep(0.005) or feed.dropped, None), lambda dropped: dropped == 3)
        assert next(frames).t == 3


def test_a_simulated_table_stands_still_while_it_is_held():
    camera = Webcam()
    camera.send(1)
    camera.send(2)
    camera.frames = camera._capture
    feed = SimulatedFeed(camera, paced=False)
    frames = feed.frames()
    assert next(frames).t == 1
    feed.hold(True)
    assert [next(frames), next(frames)] == [None, None]
    feed.hold(False)
    assert next(frames).t == 2
