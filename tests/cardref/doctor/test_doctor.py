import json
import re
import shutil
import sys
from itertools import count
from types import SimpleNamespace

import pytest

from cardref.doctor import camera as camera_check
from cardref.doctor.buttons import check_buttons
from cardref.doctor.computer import check_clock, check_disk, check_throttling
from cardref.doctor.reading import check_reading
from cardref.doctor.timing import skew_of
from cardref.setup.settings import CameraSettings
from hardware.buttons.debounce import Press
from hardware.cameras.frame import Camera, Frame
from hardware.mock import SimulatedPins

PINS = {"north": 17, "south": 27}


@pytest.fixture(autouse=True)
def program(tmp_path, monkeypatch):
    """A computer with no camera, no pins and only the programs that a test gives it."""
    monkeypatch.setattr("hardware.cameras.usb._DEV", tmp_path)
    monkeypatch.setattr("hardware.buttons.gpio_chip._DEV", tmp_path)
    monkeypatch.setattr("hardware.computer._MODEL", tmp_path / "model")
    monkeypatch.setattr("cardref.doctor.pace.frames_a_second", lambda _: 100)
    monkeypatch.setitem(sys.modules, "picamera2", None)
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(name, answer):
        (tmp_path / name).write_text(f"#!/bin/sh\necho '{answer}'\n")
        (tmp_path / name).chmod(0o755)

    return install


def failures(findings):
    return {finding.check: finding.text for finding in findings if finding.ok is False}


def by_check(result):
    return {finding["check"]: finding for finding in map(json.loads, result.stdout.splitlines())}


def test_a_laptop_is_not_failed_for_its_pins_or_camera_nor_told_what_a_pi_needs(cardref, tmp_path):
    (tmp_path / "gpiochip0").touch()
    result = cardref("doctor", "--json")
    found = by_check(result)
    assert [found[check]["ok"] for check in ("models", "camera", "gpio", "throttling")] == [True, None, None, None]
    assert not re.search("Picamera2|lgpio|sudo|ribbon", found["camera"]["text"] + found["gpio"]["text"])


@pytest.mark.parametrize(("source", "ok"), [("phone", None), ("none", None), ("usb:3", False)])
def test_a_camera_that_was_asked_for_must_be_there_unless_it_is_a_phone(source, ok):
    (finding,) = camera_check.check_camera(CameraSettings(source=source), None)
    assert finding.ok is ok


@pytest.mark.parametrize(("tick_s", "ok"), [(1e-7, True), (1 / 64, False)])
def test_a_coarse_clock_fails(monkeypatch, tick_s, ok):
    monkeypatch.setattr("time.get_clock_info", lambda _: SimpleNamespace(resolution=tick_s))
    finding = check_clock()
    assert (finding.ok, "16 ms" in finding.text) == (ok, not ok)


def test_on_a_bare_pi_each_missing_part_fails_with_advice_and_the_rest_is_still_checked(cardref, tmp_path):
    (tmp_path / "model").write_text("Raspberry Pi 5 Model B Rev 1.0\0")
    result = cardref("doctor", "--json")
    found = by_check(result)
    assert result.exit_code == 1
    assert [found[check]["ok"] for check in ("models", "camera", "gpio", "throttling")] == [True, False, False, None]
    assert "plug one in" in found["camera"]["text"]
    assert "Picamera2" in found["camera"]["text"]
    assert found["reading_speed"]["card_ms"] > 0


def test_a_deck_that_was_never_taught_fails_the_models_and_the_rest_is_still_checked(cardref, tmp_path):
    (tmp_path / "settings.toml").write_text('[cards]\ndeck = "blue"\n')
    found = by_check(cardref("doctor", "--json", "--settings", tmp_path / "settings.toml"))
    assert (found["models"]["ok"], "disk" in found) == (False, True)
    assert "Teach the deck again" in found["models"]["text"]


def test_the_running_services_camera_and_pins_are_left_alone(cardref, program):
    program("systemctl", "active")
    result = cardref("doctor", "--timing")
    assert result.exit_code == 1
    assert "sudo systemctl stop cardref" in result.stdout


def test_a_players_pin_is_never_pulsed(cardref):
    result = cardref("doctor", "--pulse-pin", 17)
    assert (result.exit_code, result.stderr) == (
        1,
        "Error: GPIO 17 is in use for north: give --pulse-pin a spare pin.\n",
    )


def test_models_that_read_nothing_or_take_too_long_fail(eyes, monkeypatch):
    monkeypatch.setattr(eyes, "read", lambda _: [])
    monkeypatch.setattr("timeit.repeat", lambda *_, **__: [0.3])
    failed = failures(check_reading(eyes))
    assert "read as nothing" in failed["models"]
    assert "300 ms" in failed["reading_speed"]


@pytest.mark.parametrize(
    ("fps", "age_s", "light", "failing"),
    [
        (30, 0.04, 1, set()),
        (15, 0.04, 1, {"frame_rate"}),
        (30, 0.6, 1, {"camera_stamps"}),
        (30, -1000, 1, {"camera_stamps"}),
        (30, 0.04, 0.15, {"exposure"}),
    ],
)
def test_a_slow_late_or_dark_camera_fails_that_check_alone(monkeypatch, photo, eyes, fps, age_s, light, failing):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    pixels = (photo(("7H", 160, 150), size=(320, 300)) * light).astype("uint8")

    class Scripted(Camera):
        def frames(self):
            for number in count():
                clock.now = 50 + number / fps
                yield Frame(pixels, clock.now - age_s)

        def close(self):
            pass

    monkeypatch.setattr(camera_check, "time", clock)
    monkeypatch.setattr(camera_check, "open_camera", lambda **_: Scripted())
    findings = list(camera_check.check_camera(CameraSettings(), eyes))
    assert failures(findings).keys() == failing
    assert findings[1].figures == {"fps": fps}


@pytest.mark.parametrize(
    ("edges", "fault"), [([], None), ([True], "stuck down"), ([True, False], "noisy"), ([False], "noisy")]
)
def test_an_untouched_button_must_be_up_and_quiet(monkeypatch, edges, fault):
    pins = SimulatedPins()
    pins.chip = 0
    monkeypatch.setattr("cardref.doctor.buttons.open_header", lambda: pins)
    monkeypatch.setattr("cardref.doctor.buttons._LISTEN_S", 0)
    findings = check_buttons(PINS)
    assert next(findings).ok
    for index, pressed in enumerate(edges):
        pins.edge(27, index / 1000, pressed)
    failed = failures(findings)
    assert failed.keys() == ({"south_button"} if fault else set())
    assert not fault or fault in failed["south_button"]


@pytest.mark.parametrize(
    ("lags_ms", "ok", "words"),
    [
        ([0.004] * 9 + [-0.02], True, "+0.004 ms at the median, and 0.020 ms apart at the worst"),
        ([0.004] * 9 + [0.4], False, "tie_ms"),
        ([], False, "south's 0"),
        ([300] * 10, False, "0 of them together"),
    ],
)
def test_the_self_test_reports_the_skew_or_that_the_pins_are_not_wired_together(lags_ms, ok, words):
    presses = [Press("north", t, (), True) for t in range(10)]
    presses += [Press("south", t + lag_ms / 1000, (), True) for t, lag_ms in enumerate(lags_ms)]
    finding = skew_of(presses, PINS, "one button")
    assert finding.ok is ok
    assert words in finding.text


@pytest.mark.parametrize(
    ("answer", "ok", "words"),
    [
        ("throttled=0x0", True, "enough power"),
        ("throttled=0x50000", False, "power supply"),
        ("throttled=0x80008", False, "fan"),
        ("Failed to open the device", False, "video"),
    ],
)
def test_throttling_is_put_down_to_power_or_to_heat(program, answer, ok, words):
    program("vcgencmd", answer)
    finding = check_throttling()
    assert finding.ok is ok
    assert words in finding.text


def test_the_data_folder_must_be_a_folder_with_room_and_is_not_made(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    assert "cannot be stored" in check_disk(tmp_path / "file/data").text
    for free, ok in [(10**9, True), (10**8, False)]:
        monkeypatch.setattr(shutil, "disk_usage", lambda _, free=free: SimpleNamespace(free=free))
        assert check_disk(tmp_path / "new/data").ok is ok
    assert not (tmp_path / "new").exists()
