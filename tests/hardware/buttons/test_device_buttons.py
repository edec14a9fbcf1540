from contextlib import closing

import pytest

from hardware.buttons.device_buttons import DeviceButtons, Key, KeyListener
from tests.fake_input import Sockets

TWINS = {"north": Key("Zero Delay", "usb-1", 288), "south": Key("Zero Delay", "usb-2", 288)}


@pytest.fixture
def sockets(tmp_path, monkeypatch):
    with closing(Sockets(tmp_path, monkeypatch)) as sockets:
        yield sockets


def heard(buttons, now):
    return [(press.button, press.t, press.resolution_ms, press.doubtful) for press in buttons.presses(now)]


@pytest.mark.parametrize(("interval", "ms"), [("8ms", 8), ("125us", 0.125), (None, 20)])
def test_a_press_has_the_kernels_stamp_and_its_devices_polling_interval(sockets, interval, ms):
    sockets.plug("usb-1", interval=interval)
    sockets.plug("usb-2", interval=interval)
    with closing(DeviceButtons(TWINS)) as buttons:
        sockets.slap("usb-1", 5.012)
        sockets.slap("usb-2", 5.0)
        sockets.slap("usb-2", 4.9, code=289)
        assert heard(buttons, 6) == [("south", 5.0, ms, False), ("north", 5.012, ms, False)]


def test_a_held_key_that_repeats_is_one_press_and_in_the_end_is_stuck(sockets):
    sockets.plug("usb-1")
    with closing(DeviceButtons({"north": TWINS["north"]})) as buttons:
        for t, value in ((1, 1), (1.25, 2), (1.5, 2)):
            sockets.send("usb-1", t, 1, 288, value)
        assert (len(buttons.presses(2)), buttons.held(2), buttons.stuck(2)) == (1, {"north": 1}, set())
        assert (buttons.held(12), buttons.stuck(12)) == ({}, {"north"})


def test_lost_events_cast_doubt_on_the_race_and_leave_no_button_down(sockets):
    sockets.plug("usb-1")
    sockets.plug("usb-2")
    with closing(DeviceButtons(TWINS)) as buttons:
        sockets.send("usb-1", 1, 1, 288, 1)
        sockets.send("usb-1", 1.05, 0, 3, 0)
        sockets.slap("usb-2", 1.1)
        assert [press.doubtful for press in buttons.presses(2)] == [True, True]
        sockets.slap("usb-1", 9)
        assert heard(buttons, 10) == [("north", 9, 8, False)]


def test_a_device_may_change_sockets_unless_that_tells_it_from_its_twin(sockets):
    sockets.plug("usb-3")
    with closing(DeviceButtons({"north": TWINS["north"]})) as alone, closing(DeviceButtons(TWINS)) as twins:
        sockets.slap("usb-3", 1)
        assert (heard(twins, 2), heard(alone, 2), alone.problem) == ([], [("north", 1, 8, False)], None)
        assert str(twins.problem) == "Zero Delay is unplugged: plug it in where it was."


def test_a_device_that_is_not_ours_to_read_says_how_to_get_it(sockets, monkeypatch):
    def refuse(_):
        raise PermissionError

    sockets.plug("usb-1")
    monkeypatch.setattr("hardware.buttons.evdev._configure", refuse)
    with closing(DeviceButtons(TWINS)) as buttons, closing(KeyListener()) as listener:
        assert "add this user to the group “input”" in str(buttons.problem)
        assert (listener.pressed(1), listener.forbidden) == ([], True)


def test_the_mouse_and_the_keys_that_work_the_page_are_nobodys_button(sockets):
    sockets.plug("usb-1", "Keyboard")
    with closing(KeyListener()) as listener:
        for code in (0x110, 0x14A, 15, 28, 57):
            sockets.slap("usb-1", 1, code)
        assert [key for key, _ in listener.pressed(2)] == [Key("Keyboard", "usb-1", 57)]
