"""In the guest: what the buttons' code makes of a real kernel's overflows, permissions and stuck lines."""

import time
from contextlib import closing
from random import Random

import pytest

from hardware.buttons.edge_queue import QUEUE_LENGTH
from hardware.buttons.presses import STUCK_S, Buttons
from tests.kernel.rig import PINS, Generator, Step, bounce, referee, stall

NORTH, SOUTH = PINS["north"], PINS["south"]
BOTH_ORDERS = pytest.mark.parametrize(("first", "second"), [(NORTH, SOUTH), (SOUTH, NORTH)])


@pytest.fixture
def generator():
    with closing(Generator()) as generator:
        yield generator


@pytest.fixture
def buttons():
    with Buttons(PINS) as buttons:
        yield buttons


def slap(pin, t, closing_edges, opening_edges, rng):
    return bounce(pin, t, "down", closing_edges, rng) + bounce(pin, t + 0.06, "up", opening_edges, rng)


@BOTH_ORDERS
@pytest.mark.parametrize(
    ("firsts_edges", "seconds_edges"),
    [
        pytest.param((17, 1), (3, 1), id="the winner's first two edges are lost"),
        pytest.param((3, 21), (3, 1), id="the winner's whole press is lost"),
        pytest.param((3, 1), (31, 1), id="the loser's first edges are lost"),
        pytest.param((25, 5), (25, 5), id="both lose edges"),
    ],
)
def test_a_race_that_overflows_the_queue_is_unsure(buttons, generator, first, second, firsts_edges, seconds_edges):
    for seed, gap_s in enumerate([0.0002, 0.001, 0.003, 0.01, 0.05]):
        rng, heard = Random(seed), sum(buttons.edges_heard().values())
        steps = slap(first, 0.01, *firsts_edges, rng) + slap(second, 0.01 + gap_s, *seconds_edges, rng)
        race = referee(buttons, generator, steps + stall(0.001, rng.uniform(0.2, 3)))
        assert sum(buttons.edges_heard().values()) - heard < len(steps), "the kernel should have dropped edges"
        assert race.calls == [("unsure", None)]


def test_a_queue_that_is_just_full_is_ruled_on_before_and_after_an_overflow(buttons, generator):
    calls = []
    for edges in (QUEUE_LENGTH, QUEUE_LENGTH + 2, QUEUE_LENGTH):
        steps = slap(NORTH, 0.01, edges - 1, 1, Random(0)) + slap(SOUTH, 0.0102, 3, 1, Random(0))
        calls += referee(buttons, generator, steps + stall(0.001, 0.3)).calls
        for _ in range(50):
            time.sleep(0.05)
            assert buttons.presses(time.monotonic()) == []
    assert calls == [("stress", "north"), ("unsure", None), ("stress", "north")]


def test_a_stuck_button_is_reported_and_its_flicker_wins_no_race(buttons, generator):
    generator.play([Step(0, "down", NORTH)])
    time.sleep(STUCK_S)
    assert [press.button for press in buttons.presses(time.monotonic())] == ["north"]
    flicker = [Step(0, "up", NORTH), Step(0.1, "down", NORTH)]
    race = referee(buttons, generator, flicker + slap(SOUTH, 0.11, 3, 1, Random(0)))
    assert (race.first, race.calls) == ("north", [("stress", "south")])
    assert buttons.stuck(time.monotonic()) == {"north"}
