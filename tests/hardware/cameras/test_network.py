import socket
import time
import traceback
from itertools import islice, pairwise

import numpy as np
import pytest

from hardware.cameras import feed as feeds
from hardware.cameras.address import Address
from hardware.cameras.feed import ReconnectingFeed
from hardware.cameras.mjpg import MjpgDecoder
from hardware.cameras.opening import open_camera
from hardware.errors import HardwareError
from tests.filmed.camera_apps import MjpegApp, RtspApp

both = pytest.mark.parametrize("kind", [MjpegApp, RtspApp])


def numbered(kind, pictures=60, size=(240, 320)):
    """Each is red, and as green as its number."""
    return list(kind.encode(np.full((*size, 3), (20, 4 * n, 200), np.uint8) for n in range(pictures)))


def number(frame):
    return round(frame.pixels[..., 1].mean() / 4)


def address(app, login="", path="/video"):
    return f"{app.scheme}://{login}127.0.0.1:{app.port}{path}"


def until(condition):
    while not condition():
        time.sleep(0.01)


@both
def test_a_stream_gives_its_pictures_in_order_on_our_clock_and_no_larger_than_asked(kind):
    with kind(numbered(kind, size=(480, 640)), login="me:p@ss/1") as app:
        began = time.monotonic()
        with open_camera(address(app, "me:p@ss%2F1@"), width=320, height=240) as camera:
            frames = list(islice(camera.frames(), 4))
    assert frames[0].pixels.shape == (240, 320, 3)
    assert frames[0].pixels[0, 0, ::2].tolist() == pytest.approx((20, 200), abs=6)
    assert all(a < b for a, b in pairwise([began, *(frame.t for frame in frames), time.monotonic()]))
    assert len(set(map(number, frames))) == 4


def test_an_app_need_not_tell_how_long_each_jpeg_is():
    with MjpegApp(numbered(MjpegApp)) as app:
        app.tells_lengths = False
        with open_camera(address(app)) as camera:
            assert next(camera.frames()).pixels.shape == (240, 320, 3)


def test_only_the_jpegs_that_are_taken_are_decoded(monkeypatch):
    decoded, decode = [], MjpgDecoder.picture
    monkeypatch.setattr(MjpgDecoder, "picture", lambda *given: decoded.append(1) or decode(*given))
    with MjpegApp(numbered(MjpegApp), fps=100) as app, open_camera(address(app)) as camera:
        frames = camera.frames()
        next(frames)
        until(lambda: camera.dropped >= 10)
        next(frames)
    assert len(decoded) == 2


def test_video_that_was_held_up_on_the_way_is_skipped_and_not_taken_for_new():
    with RtspApp(numbered(RtspApp)) as app, open_camera(address(app)) as camera:
        frames = camera.frames()
        list(islice(frames, 3))
        app.flowing.clear()
        time.sleep(1)
        camera.newest(0)
        held_up = app.sent
        app.flowing.set()
        frame = next(frames)
        assert number(frame) not in range(held_up, held_up + 10)


def test_a_still_table_in_compressed_video_is_no_frozen_camera():
    still = list(RtspApp.encode([np.full((240, 320, 3), 90, np.uint8)] * 15))
    with RtspApp(still) as app, ReconnectingFeed(lambda: open_camera(address(app))) as feed:
        first, second = islice(filter(None, feed.frames()), 2)
    assert np.array_equal(first.pixels, second.pixels)


@both
def test_a_stream_that_ends_is_a_lost_camera_until_it_is_back(kind, monkeypatch, caplog):
    monkeypatch.setattr(feeds, "RETRY_S", 0.05)
    caplog.set_level("INFO")
    pictures = numbered(kind)
    with ReconnectingFeed(lambda: open_camera(address(app, "me:secret@"))) as feed:
        frames = feed.frames()
        with kind(pictures) as app:
            next(filter(None, frames))
        next(frame for frame in frames if "Nothing answers" in str(feed.problem))
        with kind(pictures, port=app.port):
            next(filter(None, frames))
            assert feed.problem is None
    assert f"The camera at {address(app, path='')} has stopped sending" in caplog.text
    assert "secret" not in caplog.text


@both
@pytest.mark.parametrize(
    ("login", "path", "said"),
    [
        ("me:secret@", "/video", "wants the right name and password"),
        ("", "/video", "wants the right name and password"),
        ("me:right@", "/", "answers, but not with video"),
        ("me:right@", "/nothing?password=secret", "answers, but not with video"),
    ],
)
def test_a_wrong_address_gets_one_line_without_its_password(kind, login, path, said):
    with kind([], login="me:right") as app, pytest.raises(HardwareError, match=said) as refusal:
        open_camera(address(app, login, path))
    assert "secret" not in "".join(traceback.format_exception(refusal.value))


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
def test_an_app_that_is_not_running_is_said_to_be_so(scheme):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(HardwareError, match="Nothing answers"):
            open_camera(f"{scheme}://127.0.0.1:{ours.getsockname()[1]}/video")


@pytest.mark.parametrize(
    ("typed", "url", "shown"),
    [
        (" 192.168.1.23:8080/video\n", "http://192.168.1.23:8080/video", "http://192.168.1.23:8080"),
        ("Http://Cam.local/Video?pwd=x", "http://cam.local/Video?pwd=x", "http://cam.local"),
        ("RTSP://me:a@b@[fd00::1]:554/1", "rtsp://me:a@b@[fd00::1]:554/1", "rtsp://[fd00::1]:554"),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, url, shown):
    assert (Address.parse(typed).url, Address.parse(typed).shown) == (url, shown)


@pytest.mark.parametrize(
    "typed",
    [
        *("", "file:///secret", "ftp://cam/secret", "http://", "http://cam:99999/secret", "http://cam/a secret"),
        *("rtsp://me:12/secret@cam", "rtsp://me:secret#1@cam", "http://me:secret\r\n@cam/"),
    ],
)
def test_what_is_no_address_is_refused_and_not_repeated(typed):
    with pytest.raises(HardwareError, match="not a camera's address") as refusal:
        Address.parse(typed)
    assert "secret" not in str(refusal.value)
