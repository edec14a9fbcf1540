"""In the guest: the USB camera's code, through OpenCV and V4L2, on the kernel's virtual webcam."""

import fcntl
import json
import struct
import time
from itertools import islice, pairwise
from pathlib import Path
from statistics import median

import pytest
from click.testing import CliRunner

from cardref.cli import main
from hardware.cameras.opening import open_camera
from hardware.errors import HardwareError

SMALL = {"width": 640, "height": 360, "fps": 10}
DRIVER = Path("/sys/bus/platform/drivers/vivid")
VIDIOC_S_CTRL, VIVID_CID_TSTAMP_SRC = 0xC008561C, 0x00F0F018


def stamp_at(moment):
    with Path("/dev/video0").open("rb") as device:
        fcntl.ioctl(device, VIDIOC_S_CTRL, struct.pack("Ii", VIVID_CID_TSTAMP_SRC, ["end", "start"].index(moment)))


@pytest.fixture(autouse=True)
def stamped_as_a_webcam_is():
    stamp_at("start")


def test_frames_come_in_bgr_at_the_size_and_rate_asked_for_with_the_drivers_stamps():
    with open_camera("usb:0", **SMALL) as camera:
        frames = [(frame, time.monotonic()) for frame in islice(camera.frames(), 20)]
        assert not camera.stamped_on_arrival
    assert all(0 < arrived - frame.t < 0.25 for frame, arrived in frames)
    assert median(b.t - a.t for (a, _), (b, _) in pairwise(frames)) == pytest.approx(0.1, abs=0.005)
    pixels = frames[-1][0].pixels
    assert pixels.shape == (360, 640, 3)
    red_bar, blue_bar = pixels[340, 440], pixels[340, 520]  # The sixth and seventh of vivid's eight colour bars.
    assert (red_bar.argmax(), blue_bar.argmax()) == (2, 0)


def test_a_stamp_that_lies_in_the_future_gives_way_to_the_time_of_arrival():
    stamp_at("end")  # vivid hands a frame over before the end that it claims for it.
    with open_camera("usb:0", **SMALL) as camera:
        assert all(frame.t <= time.monotonic() for frame in islice(camera.frames(), 5))
        assert camera.stamped_on_arrival


def test_after_a_pause_the_next_frame_is_fresh():
    with open_camera("usb:0", **SMALL) as camera:
        frames = camera.frames()
        next(frames)
        time.sleep(2)
        assert time.monotonic() - next(frames).t < 0.25


def test_a_camera_without_mjpg_is_warned_of(caplog):
    open_camera("usb:0", **SMALL).close()
    assert "no MJPG mode" in caplog.text


def test_a_camera_that_is_in_use_is_reported():
    with open_camera("usb:0", **SMALL) as camera:
        next(camera.frames())
        with pytest.raises(HardwareError, match="busy"):
            open_camera("usb:0", **SMALL)


def test_doctor_measures_the_camera_and_the_pins(tmp_path):
    settings = tmp_path / "settings.toml"
    settings.write_text('[camera]\nsource = "usb:0"\nwidth = 640\nheight = 360\nfps = 10\n')
    result = CliRunner().invoke(main, ["doctor", "--json", "--settings", settings], catch_exceptions=False)
    found = {finding["check"]: finding for finding in map(json.loads, result.stdout.splitlines())}
    assert found["frame_rate"]["fps"] == pytest.approx(10, abs=0.5)
    assert all(found[check]["ok"] for check in ("models", "camera_stamps", "gpio", "north_button")), found


def test_an_unplugged_camera_is_reported_and_works_when_it_is_back():
    with open_camera("usb:0", **SMALL) as camera:
        frames = camera.frames()
        next(frames)
        (DRIVER / "unbind").write_text("vivid.0")
        with pytest.raises(HardwareError, match="stopped sending pictures"):
            list(islice(frames, 50))
    with pytest.raises(HardwareError, match="no camera at /dev/video0"):
        open_camera("usb:0", **SMALL)
    (DRIVER / "bind").write_text("vivid.0")
    with open_camera("usb:0", **SMALL) as camera:
        assert next(camera.frames()).pixels.any()
