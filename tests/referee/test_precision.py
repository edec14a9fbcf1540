import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.precision import Precision, finest_ms
from referee.transcript import judge_transcript

USB = {"resolution_ms": 8}
PAGE, OTHER_PAGE = ({"resolution_ms": 20, "clock": clock, "delay_ms": 250} for clock in ("one", "other"))
MATCH = [
    {"t": 1, "event": "flip", "pile": "north", "card": "7H"},
    {"t": 1, "event": "flip", "pile": "south", "card": "7C"},
]
RACES = pytest.mark.parametrize(
    ("first", "second", "finest"),
    [(USB, USB, 8), (None, USB, 8), (PAGE, PAGE, 20), (PAGE, OTHER_PAGE, 270), (None, PAGE, 270), (PAGE, USB, 270)],
)


def judged(start, *moves):
    return judge_transcript(map(json.dumps, [{"event": "start", **start}, *moves]))


def slap(t, precision, **who):
    return {"t": t, "event": "slap", "precision": precision, **who}


def stress(first, second, apart_ms, before=MATCH, **start):
    return judged(start, *before, slap(2, first, player="north"), slap(2 + apart_ms / 1000, second, player="south"))[-1]


@RACES
def test_a_race_closer_than_the_buttons_can_tell_is_a_dead_heat_that_says_so(first, second, finest):
    close, clear = stress(first, second, finest), stress(first, second, finest + 1)
    assert (close.ruling, close.as_json()["resolution_ms"]) == ("dead_heat", finest)
    assert f"cannot tell the order within {finest} ms" in close.text
    assert (clear.ruling, clear.player, clear.resolution_ms) == ("stress", "north", None)


@RACES
def test_so_it_is_in_tecken_where_neither_team_forfeits(first, second, finest):
    def forfeit(apart_ms):
        slaps = slap(2, first, team="red", pile="left"), slap(2 + apart_ms / 1000, second, team="blue", pile="left")
        no_sets = ({"t": 9, "event": "show", "team": team, "cards": []} for team in ("red", "blue"))
        rulings = judged({"game": "tecken"}, {"t": 1, "event": "lap"}, *slaps, *no_sets)
        return next(ruling for ruling in rulings if ruling.ruling == "forfeit")

    assert (forfeit(finest).player, forfeit(finest + 1).player) == (None, "red")
    assert f"cannot tell the order within {finest} ms" in forfeit(finest).text


def test_nobody_picks_up_for_a_false_slap_that_may_have_been_the_second():
    ruling = stress(PAGE, PAGE, 15, [MATCH[0], MATCH[1] | {"card": "2C"}])
    assert (ruling.reason, ruling.player, ruling.picks_up) == ("both_false", None, {})


def test_a_handicap_settles_nothing_that_the_buttons_cannot():
    ruling = stress(PAGE, PAGE, 90, handicap={"player": "south", "ms": 100})
    assert (ruling.ruling, ruling.resolution_ms) == ("dead_heat", 20)


@pytest.mark.parametrize(
    ("precision", "t", "call"), [(None, 2.4, "false_slap"), (PAGE, 2.4, "unsure"), (PAGE, 2.6, "false_slap")]
)
def test_the_networks_delay_makes_no_foul_of_a_slap_on_a_covered_match(precision, t, call):
    cover = {"t": 2, "event": "play", "player": "south", "pile": "south", "cards": ["8C"]}
    assert judged({}, *MATCH, cover, slap(t, precision, player="north"))[-1].ruling == call


STAMPS = st.builds(
    Precision, resolution_ms=st.integers(0, 30), clock=st.sampled_from(["a", "b"]), delay_ms=st.just(250)
)


@given(STAMPS, STAMPS, st.data())
def test_however_late_its_stamps_are_a_race_is_never_given_to_the_slower(faster, slower, data):
    delays = {stamp.clock: data.draw(st.integers(0, 250)) for stamp in (faster, slower)}
    first, second = (
        data.draw(st.integers(0, int(each.resolution_ms))) + delays[each.clock] for each in (faster, slower)
    )
    assert first - second <= finest_ms(faster, slower)
