import gc
import random
import time

import pytest
from gpiozero.pins.mock import MockFactory

from hardware.buttons.presses import SETTLE_S, STUCK_S, Buttons
from hardware.errors import HardwareError
from hardware.mock import SimulatedPins, bouncing_press

PINS = {"north": 17, "south": 27}


@pytest.fixture
def pins():
    with SimulatedPins() as factory:
        yield factory


def slap(pins, pin, t, seed=0):
    for edge in bouncing_press(t, 0.08, random.Random(seed)):
        pins.edge(pin, edge.t, edge.pressed)


def test_the_earlier_slap_comes_first_even_if_it_is_reported_last(pins):
    with Buttons(PINS, pins) as buttons:
        gc.collect()
        for t in range(50):
            slap(pins, 17, t + 0.0002, seed=t)
            slap(pins, 27, t, seed=t + 100)
            presses = buttons.presses(t + 0.5)
            assert [(press.button, press.t) for press in presses] == [("south", t), ("north", t + 0.0002)]
        assert buttons.exact
        assert presses[0].exact


def test_a_button_that_is_still_held_counts_once_it_has_settled(pins):
    with Buttons(PINS, pins) as buttons:
        pins.edge(17, 0, True)
        assert buttons.presses(SETTLE_S / 2) == []
        assert len(buttons.presses(SETTLE_S)) == 1
        assert buttons.presses(1) == []


def test_a_slap_reported_late_keeps_its_stamp(pins):
    with Buttons(PINS, pins) as buttons:
        assert buttons.presses(10) == []
        slap(pins, 17, 3)
        assert [press.t for press in buttons.presses(10.1)] == [3]


def test_a_button_held_at_the_start_is_no_slap(pins):
    pins.edge(17, 0, True)
    with Buttons(PINS, pins) as buttons:
        for t, pressed in [(1, False), (1.001, True), (1.02, False)]:
            pins.edge(17, t, pressed)
        slap(pins, 17, 2)
        assert [press.t for press in buttons.presses(3)] == [2]


def test_closed_buttons_hear_nothing_and_free_their_pins(pins):
    with Buttons(PINS, pins) as buttons:
        pass
    buttons.close()
    slap(pins, 17, 1)
    assert buttons.presses(2) == []
    Buttons(PINS, pins).close()


def test_pins_that_read_the_clock_in_python_work_but_are_not_exact():
    with MockFactory() as factory, Buttons(PINS, factory) as buttons:
        factory.pin(27).drive_low()
        (press,) = buttons.presses(time.monotonic() + 1)
        assert (press.button, press.exact, buttons.exact) == ("south", False, False)


@pytest.mark.parametrize(("south", "message"), [(99, "pin 99 does not exist"), (17, "pin 17 is busy")])
def test_a_wrong_pin_is_named_and_the_others_are_freed(pins, south, message):
    with pytest.raises(HardwareError, match=f"south button's {message}"):
        Buttons({"north": 17, "south": south}, pins)
    Buttons(PINS, pins).close()


def test_a_simulated_press_starts_on_time_and_ends_released():
    for seed in range(100):
        edges = bouncing_press(5, 0.03, random.Random(seed))
        assert edges[0].t == 5
        assert edges == sorted(edges, key=lambda edge: edge.t)
        assert not edges[-1].pressed


def chatter(pins, pin, t, edges, *, pressed=True):
    for index in range(edges):
        pins.edge(pin, t + index * 0.0003, pressed == (index % 2 == 0))


def test_a_long_press_is_counted_through_a_dropout_until_the_release(pins):
    with Buttons(PINS, pins) as buttons:
        for t, pressed in [(1, True), (2, False), (2.001, True), (4.5, False)]:
            pins.edge(17, t, pressed)
        assert [buttons.held(now) for now in (0.5, 1.5, 4, 5)] == [{}, {"north": 0.5}, {"north": 3}, {}]
        assert buttons.stuck(4) == set()


def test_a_stuck_button_is_reported_and_wins_no_race_when_its_contact_flickers(pins):
    with Buttons(PINS, pins) as buttons:
        pins.edge(17, 1, True)
        assert len(buttons.presses(2)) == 1
        assert (buttons.stuck(STUCK_S), buttons.stuck(STUCK_S + 1)) == (set(), {"north"})
        pins.edge(17, 20, False)
        pins.edge(17, 20.2, True)
        slap(pins, 27, 20.21)
        assert [press.button for press in buttons.presses(21)] == ["south"]
        assert (buttons.stuck(21), buttons.held(21)) == ({"north"}, {})
        pins.edge(17, 30, False)
        assert buttons.stuck(30.1) == set()
        slap(pins, 17, 31)
        assert [press.t for press in buttons.presses(32)] == [31]


def test_a_button_that_is_down_from_the_start_is_stuck_and_no_long_press(pins):
    pins.edge(17, 0, True)
    with Buttons(PINS, pins) as buttons:
        assert (buttons.stuck(4), buttons.held(4)) == ({"north"}, {})


def test_a_button_that_never_stops_chattering_is_stuck(pins):
    with Buttons(PINS, pins) as buttons:
        presses = []
        for index in range(1200):
            pins.edge(17, index / 100, index % 2 == 0)
            presses += buttons.presses(index / 100) if index % 50 == 0 else []
        assert (len(presses), buttons.stuck(12), buttons.edges_heard()) == (1, {"north"}, {"north": 1200, "south": 0})


def test_a_stall_that_the_queue_outlasts_leaves_no_doubt(pins):
    with Buttons(PINS, pins) as buttons:
        with pins.stalled(until=3):
            chatter(pins, 17, 1, 15)
            slap(pins, 27, 1.001)
        assert [(press.t, press.doubtful) for press in buttons.presses(3)] == [(1, False), (1.001, False)]


def test_heavy_bouncing_that_is_heard_in_time_leaves_no_doubt(pins):
    with Buttons(PINS, pins) as buttons:
        chatter(pins, 17, 1, 41)
        assert [(press.t, press.doubtful) for press in buttons.presses(2)] == [(1, False)]


def test_an_overflow_puts_its_race_in_doubt_but_not_the_next(pins):
    with Buttons(PINS, pins) as buttons:
        with pins.stalled(until=3):
            chatter(pins, 17, 1, 41)
            slap(pins, 27, 1.001)
        assert [(press.button, press.doubtful) for press in buttons.presses(3)] == [("south", True), ("north", True)]
        slap(pins, 27, 4)
        assert [press.doubtful for press in buttons.presses(5)] == [False]


def test_a_press_that_is_lost_altogether_puts_the_other_players_in_doubt(pins):
    with Buttons(PINS, pins) as buttons:
        with pins.stalled(until=3):
            pins.edge(17, 1, True)
            chatter(pins, 17, 1.1, 17, pressed=False)
            slap(pins, 27, 1.02)
        assert [(press.button, press.doubtful) for press in buttons.presses(3)] == [("south", True)]
