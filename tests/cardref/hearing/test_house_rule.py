import pytest

from referee.piles.corrections import DecideRace, Undo
from referee.piles.figures import figures_of
from referee.piles.history import judged
from referee.piles.moves import Award, NoCall

SILENCE, GIVEN = NoCall(t=5, at=2), DecideRace(t=6, at=2, player="Bo")


def rulings(script):
    return [(each.reason, each.player) for each in judged(script.start, script.moves).judge.rulings]


@pytest.fixture
def race(script):
    def race(top="7C", second=2.1, call="heard"):
        return script(rules={"call": call}).flip(1, "7H", top).slap(2, "north").slap(second, "south").then(SILENCE)

    return race


@pytest.mark.parametrize("otherwise", [{"top": "9C"}, {"second": 2.001}, {"call": "honour"}])
def test_nobody_is_asked_about_a_false_slap_a_dead_heat_or_a_call_on_honour(race, otherwise):
    assert len(rulings(race(**otherwise))) == 1


def test_giving_the_race_away_settles_the_question_and_undoing_that_brings_it_back(race):
    assert rulings(race().then(GIVEN)) == [("agreed_won", "Bo")]
    assert rulings(race().then(GIVEN, Undo(t=7, number=1))) == [("faster", "Åsa"), ("no_call_heard", "Åsa")]


@pytest.mark.parametrize(("then", "won"), [((), [1, 0]), ((Award(t=6, player="Bo"),), [0, 1])])
def test_a_race_that_was_asked_about_counts_once(race, then, won):
    judge = judged((played := race().then(*then)).start, played.moves).judge
    figures = figures_of(played.start, judge.moves, judge.rulings)
    assert [(each.races, each.races_won) for each in figures] == [(1, count) for count in won]
