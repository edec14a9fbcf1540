"""In the guest: `cardref doctor`'s checks of the pins."""

import os
import threading
from contextlib import closing
from pathlib import Path

import pytest

from cardref.doctor.buttons import check_buttons
from cardref.doctor.timing import PRESSES, check_timing
from hardware.buttons.presses import Buttons
from tests.kernel.rig import PINS, Generator, Step

NORTH, SOUTH, SPARE = PINS["north"], PINS["south"], 22


@pytest.fixture
def generator():
    with closing(Generator()) as generator:
        yield generator


def failures(findings):
    return {finding.check: finding.text for finding in findings if not finding.ok}


def test_untouched_buttons_pass():
    findings = list(check_buttons(PINS))
    assert [(finding.check, finding.ok) for finding in findings] == [
        (check, True) for check in ("gpio", "button_stamps", "north_button", "south_button")
    ]


def test_a_stuck_and_a_noisy_button_are_told_apart(generator):
    findings = check_buttons(PINS)
    assert next(findings).ok
    generator.play([Step(0, "down", NORTH), Step(0.1, "down", SOUTH), Step(0.1001, "up", SOUTH)])
    failed = failures(findings)
    assert "is stuck down" in failed["north_button"]
    assert "is noisy, with 2 edges" in failed["south_button"]


def test_pins_that_another_program_holds_are_reported():
    with Buttons(PINS):
        assert "busy" in failures(check_buttons(PINS))["gpio"]


def test_a_user_who_may_not_open_the_chip_is_told_of_the_gpio_group(monkeypatch):
    monkeypatch.setattr("hardware.buttons.gpio_chip.is_a_pi", lambda: True)
    os.seteuid(1000)
    try:
        assert "adduser $USER gpio" in failures(check_buttons(PINS))["gpio"]
    finally:
        os.seteuid(0)


@pytest.mark.parametrize(("skew_ms", "ok"), [(0.05, True), (-0.05, True), (0.5, False)])
def test_the_self_test_measures_the_skew_between_two_pins_on_one_button(generator, skew_ms, ok):
    steps = [
        Step(0.2 * (press + 1) + held_s + lag_s, action, pin)
        for press in range(PRESSES)
        for held_s, action in [(0, "down"), (0.05, "up")]
        for pin, lag_s in [(NORTH, 0), (SOUTH, skew_ms / 1000)]
    ]
    finding = check_timing(PINS, None, lambda _: generator.start(steps))
    assert finding.figures["skew_ms_median"] == pytest.approx(skew_ms, abs=0.02)
    assert finding.ok is ok


def test_the_self_test_pulses_a_spare_pin_and_notices_when_it_is_not_wired(generator):
    done = threading.Event()

    def wire():
        level = "1\n"
        while not done.wait(0.002):
            before, level = level, Path(f"/header/sim_gpio{SPARE}/value").read_text()
            if level != before:
                generator.play([Step(0, "up" if int(level) else "down", pin) for pin in (NORTH, SOUTH)])

    assert "north's pin heard 0" in check_timing(PINS, SPARE, print).text
    generator.play([Step(0, "up", SPARE)])
    thread = threading.Timer(0.05, wire)
    thread.start()
    finding = check_timing(PINS, SPARE, print)
    done.set()
    thread.join()
    assert (finding.ok, finding.figures.get("presses")) == (True, 50), finding.text
