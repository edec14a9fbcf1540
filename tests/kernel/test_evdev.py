"""In the guest: USB buttons through a real kernel's evdev, pressed through uinput."""

import fcntl
import os
import struct
import time
from contextlib import ExitStack, closing
from random import Random

import pytest

from hardware.buttons.device_buttons import DeviceButtons, Key, KeyListener
from hardware.buttons.evdev import UNKNOWN_POLL_MS, plugged_in

EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
TRIGGER, THUMB, ABS_X = 288, 289, 0
UI_DEV_CREATE, UI_SET_EVBIT, UI_SET_KEYBIT, UI_SET_ABSBIT, UI_SET_PHYS = (
    0x5501,
    0x40045564,
    0x40045565,
    0x40045567,
    0x4008556C,
)
TWINS = {"north": Key("Encoder", "usb-1", TRIGGER), "south": Key("Encoder", "usb-2", TRIGGER)}


class Encoder:
    """Two buttons and a stick."""

    def __init__(self, port):
        self._descriptor = os.open("/dev/uinput", os.O_WRONLY)
        for request, value in (
            *((UI_SET_EVBIT, kind) for kind in (EV_KEY, EV_ABS)),
            *((UI_SET_KEYBIT, code) for code in (TRIGGER, THUMB)),
            (UI_SET_ABSBIT, ABS_X),
            (UI_SET_PHYS, port.encode() + b"\0"),
        ):
            fcntl.ioctl(self._descriptor, request, value)
        os.write(self._descriptor, struct.pack("80s4HI256i", b"Encoder", 3, 1, 1, 1, 0, 255, *[0] * 255))
        fcntl.ioctl(self._descriptor, UI_DEV_CREATE)

    def send(self, code, value, kind=EV_KEY):
        """Gives the clock's readings just before and just after."""
        events = struct.pack("LLHHi", 0, 0, kind, code, value) + struct.pack("LLHHi", 0, 0, EV_SYN, 0, 0)
        before = time.monotonic()
        os.write(self._descriptor, events)
        return before, time.monotonic()

    def slap(self, code=TRIGGER):
        self.send(code, 1)
        time.sleep(0.03)
        self.send(code, 0)
        time.sleep(0.15)

    def close(self):
        if self._descriptor:
            self._descriptor = os.close(self._descriptor)


@pytest.fixture
def plug():
    with ExitStack() as stack:
        yield lambda port: stack.enter_context(closing(Encoder(port)))


@pytest.fixture
def encoders(plug):
    return {"north": plug("usb-1"), "south": plug("usb-2")}


@pytest.fixture
def buttons(encoders):
    with closing(DeviceButtons(TWINS)) as buttons:
        yield buttons


def test_each_press_has_the_monotonic_time_of_its_event_however_late_it_is_read(encoders, buttons):
    rng = Random(0)
    for gap_s in [0, 0.001, 0.008, 0.05] * 10:
        order, made = rng.sample(sorted(encoders), 2), []
        for name in order:
            made.append(encoders[name].send(TRIGGER, 1))
            time.sleep(gap_s)
        time.sleep(0.03)
        for encoder in encoders.values():
            encoder.send(TRIGGER, 0)
        time.sleep(rng.uniform(0.15, 3))
        presses = buttons.presses(time.monotonic())
        assert [(press.button, press.doubtful, press.resolution_ms) for press in presses] == [
            (name, False, UNKNOWN_POLL_MS) for name in order
        ]
        assert all(before - 1e-6 <= press.t <= after for press, (before, after) in zip(presses, made, strict=True))


def test_a_trembling_stick_does_not_crowd_a_press_out(encoders, buttons):
    encoders["north"].slap()
    for n in range(2000):
        encoders["north"].send(ABS_X, n % 200, EV_ABS)
    assert [(press.button, press.doubtful) for press in buttons.presses(time.monotonic())] == [("north", False)]


def test_a_queue_that_overflows_casts_doubt_on_the_rivals_press(encoders, buttons):
    encoders["north"].slap()
    encoders["south"].slap()
    for n in range(2000):
        encoders["north"].send(THUMB, n % 2)
    assert [(press.button, press.doubtful) for press in buttons.presses(time.monotonic())] == [("south", True)]


def test_an_unplugged_encoder_is_missed_and_found_again(plug, encoders, buttons):
    encoders["north"].send(TRIGGER, 1)
    buttons.presses(time.monotonic())
    encoders["north"].close()
    buttons.presses(time.monotonic())
    assert str(buttons.problem) == "Encoder is unplugged: plug it in where it was."
    again = plug("usb-1")
    time.sleep(3)
    buttons.presses(time.monotonic())
    again.slap()
    assert [press.button for press in buttons.presses(time.monotonic())] == ["north"]
    assert (buttons.problem, buttons.held(time.monotonic())) == (None, {})


def test_the_set_up_hears_which_of_two_like_encoders_was_pressed(encoders):
    with closing(KeyListener()) as listener:
        listener.pressed(time.monotonic())
        encoders["south"].slap(THUMB)
        assert [key for key, _ in listener.pressed(time.monotonic())] == [Key("Encoder", "usb-2", THUMB)]


def test_a_user_outside_the_input_group_is_told_to_join_it(encoders):
    os.seteuid(1000)
    try:
        with closing(DeviceButtons(TWINS)) as buttons:
            assert "group “input”" in str(buttons.problem)
    finally:
        os.seteuid(0)


def test_a_usb_keyboards_polling_interval_is_read_from_its_endpoint():
    """QEMU's keyboard asks to be polled every 8 ms."""
    assert [each.poll_ms for each in plugged_in() if "USB Keyboard" in each.name] == [8]
