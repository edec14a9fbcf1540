import random

import pytest

from hardware.buttons.debounce import SETTLE_S, Debouncer, Edge, Press
from hardware.mock import bouncing_press


def down(t):
    return Edge(t, True)


def up(t):
    return Edge(t, False)


def fed(edges, **options):
    debouncer = Debouncer("north", **options)
    for edge in edges:
        debouncer.add(edge)
    return debouncer


def stamps(debouncer, now=1e6):
    return [press.t for press in debouncer.presses(now)]


def random_slaps(rng, count):
    """True slap times, and their edges with noise spikes in some of the pauses."""
    t, times, edges = rng.uniform(0, 1000), [], []
    for _ in range(count):
        hold_s = rng.choice([0.03, rng.uniform(0.03, 0.6)])
        times.append(t)
        edges += bouncing_press(t, hold_s, rng)
        t += hold_s + rng.uniform(0.06, 1)
        if rng.random() < 0.3:
            edges += [Edge(t, rng.random() < 0.5), up(t + rng.uniform(1e-6, 1e-3))]
            t += rng.uniform(0.015, 0.3)
    return times, edges


def test_a_slap_is_stamped_with_its_first_edge_and_keeps_its_bounces():
    edges = (down(1), up(1.001), down(1.002), up(1.08))
    assert fed(edges).presses(2) == [Press("north", 1, edges, exact=True)]


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        pytest.param([up(1), down(1.001), up(1.2)], [1], id="first edge labelled as a release"),
        pytest.param([down(1), up(1.03)], [1], id="30 ms tap"),
        pytest.param([Edge(1 + i * 0.002, i % 2 == 0) for i in range(16)], [1], id="tap that chatters throughout"),
        pytest.param([down(1), up(1.2), down(1.22), up(1.24)], [1], id="slow release bounce"),
        pytest.param([down(1), down(3), up(3.001), down(3.002), up(3.01)], [1], id="release labelled as a press"),
        pytest.param([down(1), up(2), down(2.0001), up(3)], [1], id="dropout while held"),
        pytest.param([down(1), up(1.05), down(1.12), up(1.2)], [1, 1.12], id="two quick slaps"),
        pytest.param([down(1), up(1.0002)], [], id="spike"),
        pytest.param([up(1)], [], id="spike gone before its level was read"),
        pytest.param([down(1), up(1.0002), down(1.02), up(1.1)], [1.02], id="spike just before a slap"),
    ],
)
def test_slaps_are_told_from_bounce_and_noise(edges, expected):
    assert stamps(fed(edges)) == expected


def test_a_button_held_from_the_start_counts_only_once_it_has_been_let_go():
    assert stamps(fed([up(1), down(1.001), up(1.01), down(2)], held=True)) == [2]


def test_a_held_button_is_handed_out_once_as_soon_as_it_has_settled():
    debouncer = fed([down(0)])
    assert stamps(debouncer, SETTLE_S - 0.001) == []
    assert stamps(debouncer, SETTLE_S) == [0]
    debouncer.add(up(3))
    assert stamps(debouncer) == []


def test_a_late_first_edge_does_not_make_a_second_press():
    debouncer = fed([down(1.002)])
    assert stamps(debouncer) == [1.002]
    debouncer.add(up(1.001))
    debouncer.add(down(1))
    assert stamps(debouncer) == []


def test_a_slap_that_arrives_after_a_later_one_still_counts():
    debouncer = fed([down(2), up(2.1)])
    assert stamps(debouncer) == [2]
    debouncer.add(down(1))
    debouncer.add(up(1.1))
    assert stamps(debouncer) == [1]


def test_the_order_of_arrival_changes_nothing():
    for seed in range(300):
        rng = random.Random(seed)
        times, edges = random_slaps(rng, 5)
        presses = fed(edges).presses(1e6)
        rng.shuffle(edges)
        assert fed(edges).presses(1e6) == presses, seed
        assert [press.t for press in presses] == times, seed


@pytest.mark.parametrize(("games", "slaps"), [(100, 5), (1, 200)])
def test_however_often_it_is_asked_exactly_the_settled_slaps_have_come_out(games, slaps):
    for seed in range(games):
        rng = random.Random(seed)
        times, edges = random_slaps(rng, slaps)
        debouncer, now, seen = Debouncer("north"), times[0], []
        while now < times[-1] + 2:
            now += rng.uniform(0.001, 0.3)
            while edges and edges[0].t <= now:
                debouncer.add(edges.pop(0))
            seen += stamps(debouncer, now)
            assert seen == [t for t in times if t <= now - SETTLE_S], seed


def test_edges_that_trickle_in_late_and_reversed_neither_lose_nor_double_a_slap():
    for seed in range(200):
        times, edges = random_slaps(random.Random(seed), 3)
        debouncer, seen = Debouncer("north"), []
        for edge in reversed(edges):
            debouncer.add(edge)
            seen += stamps(debouncer)
        assert sorted(seen) == pytest.approx(times, abs=0.005), seed
