"""The Pi and USB drivers, over fakes of Picamera2 0.3 and OpenCV's V4L2 capture."""

import fcntl
import struct
import sys
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hardware.cameras.opening import open_camera
from hardware.errors import HardwareError

MJPG, YUYV = cv2.VideoWriter.fourcc(*"MJPG"), cv2.VideoWriter.fourcc(*"YUYV")
LEAST_GAIN = 1.1228
MODULE = {"Num": 0, "Id": "/base/axi/pcie@120000/rp1/i2c@88000/imx708@1a"}
WEBCAM = {"Num": 0, "Id": "/base/axi/pcie@120000/rp1/usb@200000-1:1.0-046d:0825"}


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
    rig.controls, rig.closed, rig.buffers_out, rig.lux, rig.pictures, rig.burnt = {}, False, 0, 300, 1, []

    rig.later_lux = iter([])

    def exposed():
        """As libcamera does it: 1,300 lux takes 10 ms at the least gain, and it cannot go below that gain."""
        needed_us = 10_000 * LEAST_GAIN * 1300 / rig.lux
        exposure_us = rig.controls["ExposureTime"] or min(needed_us / LEAST_GAIN, 33_000)
        gain = max(needed_us / exposure_us, LEAST_GAIN)
        rig.burnt.append(exposure_us * gain > 1.1 * needed_us)
        return {"ExposureTime": exposure_us, "AnalogueGain": gain}

    class Request:
        def make_array(self, name):
            width, height = rig.configuration[name]["size"]
            return np.zeros((height * 3 // 2, width + 64), np.uint8)  # With padded rows.

        def get_metadata(self):
            return {"SensorTimestamp": 12_500_000_000, **exposed()}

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
            self.camera_controls = dict.fromkeys(names, (LEAST_GAIN, 16, 1))
            self.stuck_job = False

        def create_video_configuration(self, main, colour_space, sensor, controls):
            return {"main": main, "colour_space": colour_space, "sensor": sensor, "controls": controls}

        def configure(self, configuration):
            if configuration["main"]["size"][0] > 4608:
                raise RuntimeError("Configuration failed")
            rig.configuration = self.camera_config = configuration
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
            return rig.finds_focus and not rig.burnt[-1]

        def capture_metadata(self, wait):
            return {"LensPosition": 2.0, **exposed()}

        def capture_request(self, wait):
            if not rig.pictures:
                self.time_out()
            rig.pictures -= 1
            rig.lux = next(rig.later_lux, rig.lux)
            rig.buffers_out += 1
            return Request()

        def time_out(self):
            self.stuck_job = True
            raise TimeoutError

        def cancel_all_and_flush(self):
            self.stuck_job = False

        def close(self):
            rig.closed = not self.stuck_job

    manager = SimpleNamespace(cameras=[SimpleNamespace(acquire=lambda: None, release=lambda: None)])
    libcamera = SimpleNamespace(CameraManager=SimpleNamespace(singleton=lambda: manager))
    libcamera.ColorSpace = SimpleNamespace(Smpte170m=lambda: "BT.601")
    monkeypatch.setitem(sys.modules, "libcamera", libcamera)
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=Picamera2))
    return rig


def stripes(height, width):
    pixels = np.full((height, width, 3), (40, 90, 200), np.uint8)
    pixels[:, ::7] //= 2
    return pixels


@pytest.fixture
def usb(tmp_path, monkeypatch):
    rig = SimpleNamespace(formats={MJPG, YUYV}, busy=False, released=False, stamp_ms=None, damage=[bytes])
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
            self.properties = {cv2.CAP_PROP_FOURCC: YUYV, cv2.CAP_PROP_CONVERT_RGB: 1}

        def isOpened(self):  # noqa: N802
            return not rig.busy

        def set(self, name, value):
            if name != cv2.CAP_PROP_FOURCC or value in rig.formats:
                self.properties[name] = value
            return True

        def get(self, name):
            return float(self.properties[name])

        def grab(self):
            return bool(rig.damage)

        def retrieve(self):
            if rig.stamp_ms is None:
                rig.stamp_ms = time.monotonic() * 1000 - 30
            self.properties[cv2.CAP_PROP_POS_MSEC] = rig.stamp_ms
            size = self.properties[cv2.CAP_PROP_FRAME_HEIGHT], self.properties[cv2.CAP_PROP_FRAME_WIDTH]
            pixels, damage = stripes(*size), rig.damage.pop(0)
            if self.properties[cv2.CAP_PROP_FOURCC] != MJPG:
                return True, pixels
            content = np.frombuffer(damage(cv2.imencode(".jpg", pixels)[1].tobytes()), np.uint8)
            if not content.size:
                return False, None
            return True, cv2.imdecode(content, 1) if self.properties[cv2.CAP_PROP_CONVERT_RGB] else content[None]

        def release(self):
            rig.released = True

    monkeypatch.setattr(cv2, "VideoCapture", VideoCapture)
    return rig


def test_a_pi_camera_is_preferred_and_its_frames_carry_the_sensors_stamp(pi, usb):
    with open_camera() as camera:
        frame = next(camera.frames())
    assert (frame.t, frame.pixels.shape) == (12.5, (720, 1280, 3))
    assert pi.configuration["main"]["format"] == "YUV420" and pi.configuration["colour_space"] == "BT.601"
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


@pytest.mark.parametrize("lux", [1500, 5000, 50_000])
def test_by_a_window_the_exposure_is_shortened_before_the_lens_is_focused(pi, lux):
    pi.lux = lux
    with open_camera("pi") as camera:
        next(camera.frames())
    assert camera.exposure_s == pytest.approx(0.01 * 1300 / lux)
    assert (pi.burnt[-1], pi.controls["LensPosition"]) == (False, 2.0)


@pytest.mark.parametrize(
    ("lux", "exposure_us"), [([300, 4000], 0), ([4000, 1100], 0), ([300, 1100], 10_000), ([4000, 1100, 300], 10_000)]
)
def test_the_exposure_follows_the_sun_in_and_out_but_not_a_passing_shadow(pi, lux, exposure_us):
    pi.later_lux, pi.pictures = iter(lux), 6
    with open_camera("pi") as camera, pytest.raises(HardwareError):
        list(camera.frames())
    assert (pi.controls["ExposureTime"], pi.burnt[-1]) == (exposure_us, False)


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


@pytest.mark.parametrize(("mains_hz", "item"), [(50, 1), (60, 2)])
def test_a_webcam_is_told_the_mains_frequency(usb, monkeypatch, mains_hz, item):
    calls = []
    monkeypatch.setattr(fcntl, "ioctl", lambda file, *call: calls.append((file.name, *call)))
    open_camera("usb", mains_hz=mains_hz).close()
    assert calls == [(usb.device, 0xC008561C, struct.pack("Ii", 0x980918, item))]


@pytest.mark.parametrize(
    "tear",
    [lambda jpeg: jpeg[:-9000], lambda jpeg: jpeg[:5000] + jpeg[8000:], lambda jpeg: jpeg[3000:], lambda jpeg: b""],
    ids=["end lost", "middle lost", "start lost", "empty"],
)
def test_a_torn_frame_is_never_handed_on_and_the_next_whole_one_is(usb, tear):
    usb.damage = [tear]
    with open_camera("usb") as camera, pytest.raises(HardwareError, match="stopped sending"):
        next(camera.frames())
    usb.damage = [tear, bytes]
    with open_camera("usb") as camera:
        assert cv2.absdiff(next(camera.frames()).pixels, stripes(720, 1280)).mean() < 10


def without_huffman_tables(jpeg):
    return jpeg[: jpeg.index(b"\xff\xc4")] + jpeg[jpeg.index(b"\xff\xda") :]


@pytest.mark.parametrize(
    "quirk", [lambda jpeg: jpeg + bytes(500), lambda jpeg: jpeg[:-2] + b"abc" + jpeg[-2:], without_huffman_tables]
)
def test_the_harmless_quirks_of_webcams_do_not_count_as_tears(usb, quirk):
    usb.damage = [quirk]
    with open_camera("usb") as camera:
        assert cv2.absdiff(next(camera.frames()).pixels, stripes(720, 1280)).mean() < 10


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
def test_a_missing_camera_gets_one_line_and_nothing_on_stderr(source, message, capfd, monkeypatch):
    monkeypatch.setattr("hardware.cameras.opening.is_a_pi", lambda: True)
    with pytest.raises(HardwareError, match=message):
        open_camera(source)
    assert capfd.readouterr().err == ""
