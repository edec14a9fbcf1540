import pytest

from cardref.games.piles.answers import Answers
from cardref.games.piles.cues import cue_for
from cardref.live.cues import COUNTDOWN, Cues
from hardware.buttons.presses import Press
from referee.piles.rulings import Reason, Ruling

PLAYERS = ("Åsa", "Bo")


def press(seat, t):
    return Press(seat, t, (), exact=True)


def test_every_signal_differs_from_the_others():
    rulings = [
        Ruling(0, Reason.WRONG_RANK, "Bo"),
        Ruling(0, Reason.NO_MATCH, "Bo", picks_up={"Bo": 4}),
        Ruling(0, Reason.FASTER, "Åsa", picks_up={"Bo": 4}),
        Ruling(0, Reason.TOO_CLOSE, picks_up={"Åsa": 2, "Bo": 2}),
        Ruling(0, Reason.OUT_OF_CARDS, "Bo"),
    ]
    cues = {tuple(cue_for(ruling, PLAYERS)) for ruling in rulings}
    assert len(cues | {(), tuple(COUNTDOWN)}) == len(rulings) + 2


def test_a_flurry_of_fouls_leaves_no_backlog_of_signals():
    cues = Cues()
    for _ in range(30):
        cues.play(cue_for(Ruling(0, Reason.WRONG_RANK, "Bo"), PLAYERS), 0)
    assert (cues.signals(0.05), cues.signals(4.5)) == ({"south_light", "buzzer"}, None)


@pytest.mark.parametrize(("match", "rivals"), [(True, []), (False, [press("south", 5.95)])])
def test_a_player_who_has_been_asked_can_still_slap(match, rivals):
    answers, slap = Answers(), press("north", 5)
    answers.sort([], {}, {"north"}, False, 4)
    assert answers.sort([slap], {"north": 0.1}, {"north"}, False, 5.1) == ([], [])
    assert answers.sort([], {}, {"north"}, False, 6) == ([], [])
    assert answers.sort(rivals, {}, {"north"}, match, 6.05) == ([slap, *rivals], [])
    assert answers.sort([], {"north": 2}, {"north"}, False, 7) == ([], [])


def test_an_answer_just_after_the_question_has_gone_is_no_false_slap_but_a_later_press_is_a_slap():
    answers = Answers()
    answers.sort([], {}, {"north"}, False, 1)
    assert answers.sort([press("north", 1.5)], {}, (), False, 1.6) == ([], [])
    assert answers.sort([], {}, (), False, 3) == ([], [])
    assert answers.sort([press("north", 3)], {}, (), False, 3.1) == ([press("north", 3)], [])


def test_a_hand_that_was_already_on_the_button_answers_nothing():
    answers, slap = Answers(), press("north", 0.95)
    assert answers.sort([slap], {"north": 0.1}, {"north"}, False, 1.05) == ([slap], [])
    assert answers.sort([], {"north": 2}, {"north"}, False, 3) == ([], [])
