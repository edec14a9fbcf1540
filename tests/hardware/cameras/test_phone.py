import time
from random import Random

import numpy as np
import pytest

from hardware.cameras import feed as feeds
from hardware.cameras.feed import ReconnectingFeed
from hardware.cameras.phone import Inbox, PhoneCamera
from tests.filmed.camera_apps import jpeg


def grey(level):
    return jpeg(np.full((240, 320, 3), level, np.uint8))


@pytest.mark.parametrize("rate", [1 - 5e-5, 1, 1 + 5e-5])
def test_over_an_hour_of_uneven_wifi_capture_times_stay_within_milliseconds_and_are_never_early(rate):
    inbox, wifi, errors = Inbox(), Random(0), []
    for taken in np.arange(1000, 4600, 0.2):
        sent, congested = taken + 0.03, 0.2 * (2000 < taken < 2030)
        arrived = sent + 0.002 + wifi.expovariate(1 / 0.02) + congested
        inbox.put(b"", "page", taken * rate - 900, sent * rate - 900, arrived)
        errors.append(inbox.after(0, 0)[1] - taken)
    assert 0 < min(errors) < max(errors[100:]) < 0.012


def test_a_picture_that_was_overtaken_is_passed_over_and_a_clock_that_slept_is_measured_afresh():
    inbox = Inbox()
    inbox.put(b"second", "page", 2.0, 2.0, 102.0)
    inbox.put(b"first", "page", 1.9, 1.9, 102.1)
    assert inbox.after(0, 0) == (b"second", 102.0)
    inbox.put(b"awake", "woken page", 3.0, 3.1, 500.1)
    assert inbox.after(0, 0) == (b"awake", pytest.approx(500.0))


def test_a_silent_phone_is_a_lost_camera_and_old_or_torn_pictures_do_not_bring_it_back(monkeypatch):
    def send(content, age_s=0):
        inbox.put(content, "page", time.monotonic() - age_s, time.monotonic(), time.monotonic())

    monkeypatch.setattr(feeds, "FROZEN_S", 0.1)
    inbox = Inbox()
    with ReconnectingFeed(lambda: PhoneCamera(inbox)) as feed:
        frames = feed.frames()
        next(frame for frame in frames if "The phone is sending no pictures" in str(feed.problem))
        for content, age_s in [(grey(50), 2), (grey(90)[:300], 0)]:
            send(content, age_s)
            assert [next(frames) for _ in range(3)] == [None] * 3
        frame = next(frame for frame in frames if frame or send(grey(130)))
        assert frame.pixels.mean() == pytest.approx(130, abs=2)
