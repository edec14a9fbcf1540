import pytest

from referee.bridge.game import Bridge
from referee.bridge.moves import Claim, MakeCall, PlayCard, Show, Start, TakeBack
from referee.zoned.moves import Drop, Fix

TRICKS = "W2H N3H E4H SKH SAH W7H N5H E6H SAS W2S N3S E4S SKS W5S N6S E7S"


def board(*more, tricks=TRICKS):
    calls = [MakeCall(t=0, player=seat, call=call) for seat, call in zip("SWNE", ["1S", "P", "P", "P"], strict=True)]
    moves = [*calls, *(PlayCard(t=0, player=word[0], card=word[1:]) for word in tricks.split()), *more]
    history = Bridge(Start(board=3)).history()
    for t, move in enumerate(moves, 1):
        history.take(move.model_copy(update={"t": t}))
    assert Bridge(Start(board=3)).history(history.moves).judge.rulings == history.judge.rulings
    assert not history.set_aside and not [each for each in history.judge.rulings[5:] if each.tone == "foul"]
    return history.judge.board.play


def souths(play):
    return [trick.cards["S"] for trick in play.tricks]


@pytest.mark.parametrize(
    ("fix", "cards"),
    [
        (Fix(t=0, number=8, to={"card": "AH"}), ["AH", None]),
        (Fix(t=0, number=9, to={"card": "KH"}), [None, "KH"]),
        (Fix(t=0, number=8, to={"card": "AH"}, swap=True), ["AH", "KH"]),
        (Fix(t=0, number=9, to={"card": "KH"}, swap=True), ["AH", "KH"]),
    ],
)
def test_a_card_corrected_to_one_recorded_elsewhere_changes_only_those_two(fix, cards):
    assert souths(board(fix)) == [*cards, "AS", "KS"]
    assert souths(board(fix, Drop(t=0, number=21))) == ["KH", "AH", "AS", "KS"]


def test_a_card_corrected_to_one_of_a_shown_hand_takes_only_that_one_from_it():
    shown = [Claim(t=0, tricks=8), Show(t=0, player="S", cards=["QH", "QS", "2C"])]
    assert board(*shown, Fix(t=0, number=8, to={"card": "QH"})).shown["S"] == {"QS", "2C"}


def test_undoing_a_correction_that_freed_a_card_leaves_its_later_play_unread():
    later = [Fix(t=0, number=8, to={"card": "QH"}), PlayCard(t=0, player="S", card="KH"), Drop(t=0, number=21)]
    assert souths(board(*later)) == ["KH", "AH", "AS", "KS", None]


def test_a_card_that_was_taken_back_may_be_played_again():
    again = [TakeBack(t=0, player="W"), PlayCard(t=0, player="W", card="3H"), Fix(t=0, number=5, to={"card": "3H"})]
    assert board(*again, tricks="W2H").trick.cards == {"W": "3H"}
