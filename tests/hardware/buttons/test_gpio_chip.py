"""Buttons on gpiozero's real lgpio backend, over a fake lgpio."""

import shutil
import sys
import time
from pathlib import Path

import pytest

from hardware.buttons.presses import Buttons
from hardware.errors import HardwareError

PINS = {"north": 17, "south": 27}


@pytest.fixture(autouse=True)
def pi_5(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).with_name("fake_lgpio.py"), tmp_path / "lgpio.py")
    (tmp_path / "gpiochip0").touch()
    (tmp_path / "gpiochip12").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FAKE_LGPIO", "")
    monkeypatch.delenv("LG_WD", raising=False)
    monkeypatch.setattr("hardware.buttons.gpio_chip._DEV", tmp_path)
    monkeypatch.setattr("hardware.buttons.gpio_chip.is_a_pi", lambda: True)
    monkeypatch.setattr("gpiozero.pins.local.get_pi_revision", lambda: 0xD04170)
    yield
    sys.modules.pop("lgpio", None)
    sys.modules.pop("gpiozero.pins.lgpio", None)


def board():
    return sys.modules["lgpio"].board


def test_a_slap_carries_the_kernels_stamp_from_the_chip_with_the_headers_label():
    with Buttons(PINS) as buttons:
        assert board().open == {12}
        assert board().debounce == {17: 0, 27: 0}
        stamp_ns = time.monotonic_ns()
        board().callbacks[27](0, stamp_ns)
        (press,) = buttons.presses(stamp_ns / 1e9 + 1)
        assert (press.button, press.t, press.exact) == ("south", stamp_ns / 1_000_000_000, True)
    assert not board().open
    assert not board().callbacks


def test_stamps_on_another_clock_are_refused():
    with Buttons(PINS) as buttons:
        board().callbacks[17](0, time.time_ns())
        with pytest.raises(HardwareError, match="different clock"):
            buttons.presses(time.monotonic())


def test_lgpio_leaves_nothing_in_the_working_directory(tmp_path):
    Buttons(PINS).close()
    assert not sys.modules["lgpio"].fifo.exists()
    assert Path.cwd() == tmp_path


def test_lgpios_own_directory_does_not_become_ours(tmp_path, monkeypatch):
    (tmp_path / "run").mkdir()
    monkeypatch.setenv("LG_WD", str(tmp_path / "run"))
    Buttons(PINS).close()
    assert Path.cwd() == tmp_path


@pytest.mark.parametrize("source", ["raise ModuleNotFoundError('lgpio')", ""], ids=["missing", "empty"])
def test_without_a_working_lgpio_the_message_says_how_to_install_it(tmp_path, source):
    (tmp_path / "lgpio.py").write_text(source)
    with pytest.raises(HardwareError, match="apt install python3-lgpio"):
        Buttons(PINS)


@pytest.mark.parametrize("absent", [["gpiochip12"], ["gpiochip0", "gpiochip12"]])
def test_a_computer_without_a_header_is_told_so(tmp_path, absent):
    for chip in absent:
        (tmp_path / chip).unlink()
    with pytest.raises(HardwareError, match="no Raspberry Pi pins"):
        Buttons(PINS)


@pytest.mark.parametrize(("fault", "message"), [("forbidden", "adduser"), ("busy 27", "south button's pin 27 is busy")])
def test_pins_that_cannot_be_had_are_explained_and_the_chip_is_closed(monkeypatch, fault, message):
    monkeypatch.setenv("FAKE_LGPIO", fault)
    with pytest.raises(HardwareError, match=message):
        Buttons(PINS)
    assert not board().open
