from threading import Event, Thread

import pytest

from cardref.setup.cameras import Cameras
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import CameraSettings, Settings, Setup


@pytest.fixture
def cameras(tmp_path, monkeypatch):
    """With a thread that takes its frames as the loop does, and keeps them in `seen`."""

    def take():
        for frame in cameras.frames():
            if frame:
                cameras.seen = [*cameras.seen[-20:], frame]
            if over.is_set():
                return

    monkeypatch.setattr("cardref.setup.cameras.attached_cameras", dict)
    runtime = RuntimeSettings(Settings(camera=CameraSettings(source="none")), Setup(), tmp_path)
    with Cameras(runtime, "none") as cameras:
        cameras.seen, over, loop = [], Event(), Thread(target=take)
        loop.start()
        yield cameras
        over.set()
        loop.join()
