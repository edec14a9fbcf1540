"""The Pi and USB drivers, over fakes of Picamera2 0.3 and OpenCV's V4L2 capture."""

import sys
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hardware.cameras.opening import open_camera
from hardware.errors import HardwareError

MJPG, YUYV = cv2.VideoWriter.fourcc(*"MJPG"), cv2.VideoWriter.fourcc(*"YUYV")
MODULE = {"Id": "/base/axi/pcie@120000/rp1/i2c@88000/imx708@1a"}
WEBCAM = {"Id": "/base/axi/pcie@120000/rp1/usb@200000-1:1.0-046d:0825"}


def mode(size, fps, crop, bit_depth=10):
    return {"size": size, "fps": fps, "crop_limits": crop, "bit_depth": bit_depth}


MODULE_3 = [
    mode((1536, 864), 120.13, (768, 432, 3072, 1728)),
    mode((2304, 1296), 56.03, (0, 0, 4608, 2592)),
    mode((4608, 2592), 14.35, (0, 0, 4608, 2592)),
]
MODULE_2 = [
    mode((640, 480), 206.65, (1000, 752, 1280, 960)),
    mode((1640, 1232), 83.7, (0, 0, 3280, 2464), bit_depth=8),
    mode((1640, 1232), 41.85, (0, 0, 3280, 2464)),
    mode((1920, 1080), 47.57, (680, 692, 1920, 1080)),
    mode((3280, 2464), 21.19, (0, 0, 3280, 2464)),
]


@pytest.fixture(autouse=True)
def no_cameras(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    monkeypatch.setattr("hardware.cameras.usb._DEV", tmp_path)
    monkeypatch.setenv("LIBCAMERA_LOG_LEVELS", "*:ERROR")


@pytest.fixture
def pi(monkeypatch):
    rig = SimpleNamespace(cameras=[MODULE], modes=MODULE_3, motor=True, finds_focus=True, refusal=None, dead=False)
    rig.controls, rig.closed, rig.buffers_out = {}, False, 0

    class Request:
        def make_array(self, name):
            width, height = rig.configuration[name]["size"]
            return np.zeros((height, width, 3), np.uint8)

        def get_metadata(self):
            return {"SensorTimestamp": 12_500_000_000}

        def release(self):
            rig.buffers_out -= 1

    class Picamera2:
        @staticmethod
        def global_camera_info():
            return rig.cameras

        def __init__(self, camera_num):
            if rig.refusal:
                raise rig.refusal
            self.sensor_modes = rig.modes
            names = ["ExposureTime", "AnalogueGain", "FrameDurationLimits"] + rig.motor * ["AfMode", "LensPosition"]
            self.camera_controls = dict.fromkeys(names)
            self.pictures, self.stuck_job = 1, False

        def create_video_configuration(self, main, sensor, controls):
            return {"main": main, "sensor": sensor, "controls": controls}

        def configure(self, configuration):
            if configuration["main"]["size"][0] > 4608:
                raise RuntimeError("Configuration failed")
            rig.configuration = configuration
            self.set_controls(configuration["controls"])

        def set_controls(self, controls):
            for name in controls.keys() - self.camera_controls.keys():
                raise RuntimeError(f"Control {name} is not advertised by libcamera")
            rig.controls |= controls

        def start(self):
            pass

        def autofocus_cycle(self, wait):
            self.set_controls({"AfMode": 1})
            if rig.dead:
                self.time_out()
            return rig.finds_focus

        def capture_metadata(self, wait):
            return {"LensPosition": 2.0}

        def capture_request(self, wait):
            if not self.pictures:
                self.time_out()
            self.pictures -= 1
            rig.buffers_out += 1
            return Request()

        def time_out(self):
            self.stuck_job = True
            raise TimeoutError

        def cancel_all_and_flush(self):
            self.stuck_job = False

        def close(self):
            rig.closed = not self.stuck_job

    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=Picamera2))
    return rig


@pytest.fixture
def usb(tmp_path, monkeypatch):
    rig = SimpleNamespace(formats={MJPG, YUYV}, busy=False, released=False, stamp_ms=None)
    links = tmp_path / "v4l/by-path"
    links.mkdir(parents=True)
    for number, link in [
        (0, "platform-1f00110000.csi-video-index0"),
        (8, "platform-xhci-hcd.1-usb-0:1:1.0-video-index0"),
        (9, "platform-xhci-hcd.1-usb-0:1:1.0-video-index1"),
        (10, "platform-xhci-hcd.0-usb-0:1:1.0-video-index0"),
    ]:
        (tmp_path / f"video{number}").touch()
        (links / link).symlink_to(f"../../video{number}")

    class VideoCapture:
        def __init__(self, device, backend):
            assert backend == cv2.CAP_V4L2
            rig.device = device
            self.properties, self.pictures = {cv2.CAP_PROP_FOURCC: YUYV}, 1

        def isOpened(self):  # noqa: N802
            return not rig.busy

        def set(self, name, value):
            if name != cv2.CAP_PROP_FOURCC or value in rig.formats:
                self.properties[name] = value
            return True

        def get(self, name):
            return float(self.properties[name])

        def read(self):
            if not self.pictures:
                return False, None
            self.pictures -= 1
            if rig.stamp_ms is None:
                rig.stamp_ms = time.monotonic() * 1000 - 30
            self.properties[cv2.CAP_PROP_POS_MSEC] = rig.stamp_ms
            size = self.properties[cv2.CAP_PROP_FRAME_HEIGHT], self.properties[cv2.CAP_PROP_FRAME_WIDTH]
            return True, np.zeros((*size, 3), np.uint8)

        def release(self):
            rig.released = True

    monkeypatch.setattr(cv2, "VideoCapture", VideoCapture)
    return rig


def test_a_pi_camera_is_preferred_and_its_frames_carry_the_sensors_stamp(pi, usb):
    with open_camera() as camera:
        frame = next(camera.frames())
    assert (frame.t, frame.pixels.shape) == (12.5, (720, 1280, 3))
    assert pi.configuration["main"]["format"] == "RGB888"
    assert (pi.buffers_out, pi.closed) == (0, True)


@pytest.mark.parametrize("fps", [10, 30, 60])
def test_camera_module_3_always_sees_the_whole_table(pi, fps):
    open_camera("pi", fps=fps).close()
    assert pi.configuration["sensor"]["output_size"] == (2304, 1296)


def test_a_module_with_other_modes_and_a_fixed_lens_works_too(pi):
    pi.modes, pi.motor = MODULE_2, False
    open_camera("pi").close()
    assert pi.configuration["sensor"] == {"output_size": (1640, 1232), "bit_depth": 10}


@pytest.mark.parametrize(("mains_hz", "exposure_us"), [(50, 10000), (60, 8333)])
def test_exposure_spans_one_flicker_and_gain_stays_automatic(pi, mains_hz, exposure_us):
    open_camera("pi", mains_hz=mains_hz).close()
    assert pi.controls["ExposureTime"] == exposure_us
    assert "AnalogueGain" not in pi.controls


@pytest.mark.parametrize(("finds_focus", "distance_m"), [(True, 0.5), (False, 0.6)])
def test_focus_is_locked_on_the_table_or_else_at_the_usual_height(pi, finds_focus, distance_m):
    pi.finds_focus = finds_focus
    open_camera("pi").close()
    assert (pi.controls["AfMode"], pi.controls["LensPosition"]) == (0, 1 / distance_m)


def test_a_pi_camera_that_falls_silent_is_reported_and_closed(pi):
    with open_camera("pi") as camera, pytest.raises(HardwareError, match="Pi camera stopped sending"):
        list(camera.frames())
    assert pi.closed


@pytest.mark.parametrize(("dead", "width", "message"), [(True, 1280, "check its cable"), (False, 9000, "9000x720")])
def test_a_pi_camera_that_cannot_start_is_reported_and_closed(pi, dead, width, message):
    pi.dead = dead
    with pytest.raises(HardwareError, match=message):
        open_camera("pi", width=width)
    assert pi.closed


@pytest.mark.parametrize(("refusal", "message"), [(RuntimeError, "Pi camera is busy"), (PermissionError, "adduser")])
def test_a_pi_camera_that_cannot_be_had_is_not_silently_swapped_for_a_webcam(pi, usb, refusal, message):
    pi.refusal = refusal
    with pytest.raises(HardwareError, match=message):
        open_camera()


def test_without_a_pi_camera_the_first_webcam_is_used_with_its_drivers_stamp(pi, usb, caplog):
    pi.cameras = [WEBCAM]
    with open_camera(width=640, height=480) as camera:
        frame = next(camera.frames())
    assert usb.device.endswith("video8")
    assert (frame.t, frame.pixels.shape) == (usb.stamp_ms / 1000, (480, 640, 3))
    assert usb.released
    assert not caplog.records


def test_a_webcam_can_be_chosen_by_number(usb):
    open_camera("usb:10").close()
    assert usb.device.endswith("video10")


def test_a_webcam_that_stamps_on_another_clock_is_stamped_on_arrival(usb):
    usb.stamp_ms = time.time() * 1000
    start = time.monotonic()
    with open_camera("usb") as camera:
        assert start <= next(camera.frames()).t <= time.monotonic()


def test_a_webcam_without_mjpg_works_with_a_warning(usb, caplog):
    usb.formats = {YUYV}
    with open_camera("usb") as camera:
        next(camera.frames())
    assert "no MJPG mode" in caplog.text


def test_an_unplugged_webcam_is_reported(usb):
    with open_camera("usb") as camera, pytest.raises(HardwareError, match="stopped sending pictures"):
        list(camera.frames())


def test_a_busy_webcam_is_reported(usb):
    usb.busy = True
    with pytest.raises(HardwareError, match="busy"):
        open_camera("usb")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("auto", "No USB camera found.*python3-picamera2"),
        ("pi", "python3-picamera2"),
        ("usb", "plug one in"),
        ("usb:3", "no camera at .*video3"),
        ("usb:front", "not a camera"),
        ("webcam", "webcam: no such file"),
    ],
)
def test_a_missing_camera_gets_one_line_and_nothing_on_stderr(source, message, capfd):
    with pytest.raises(HardwareError, match=message):
        open_camera(source)
    assert capfd.readouterr().err == ""
