from functools import partial

import pytest

from referee.cards import DECK
from referee.log import Doubt, Entered, Guess, Press, Progress, Reach, Sighting, Stop
from referee.piles.follower import Follower
from referee.piles.rules import Rules
from referee.speed.game import Start as SpeedStart
from referee.stress.game import Start
from referee.transcript import format_line, judge_transcript
from tests.referee.dice import rolled

SEAT = {"n": "north", "s": "south"}
DEALT = "1 n0=8S n1=JD n2=KC n3=4H s0=5D s1=9C s2=QH s3=AS, 4 N=7H S=2C,"


def reach(t, word):
    word, _, brought = word.partition("<")
    since, _, held = word[1:].partition(":")
    came, left = ({"C": True, "o": False}.get(each) for each in (held or "??")[:2])
    return Reach(
        seat=SEAT[word[0]],
        since=float(since),
        until=min(t - 0.05, float(since) + 0.2) if held and not held.endswith("+") else t - 0.05,
        two_hands=held.endswith("2"),
        came_with_a_card=came,
        left_with_a_card=left,
        brought=[Guess(card=brought, chance=0.98)] if brought else [],
    )


def entry(t, word):
    """`N=7H` is north's centre pile, `s2=?` south's third place hidden, `n0=-` empty, and `n!` a press.

    `7H~` is a doubtful reading, and `7H/s6.2` a card that shows after south's hand was there from 6.2 s.
    After that, `:Co` says that the hand came with a card and left empty, `:C?` that its way back was not seen, and
    `:Co2` that there were two hands. With `:Co+` the hand stayed until the card showed, and `<7H` is the card
    that it was seen to bring.
    """
    if word.startswith("doubt:"):
        return Doubt(t=t, about=word[6:] or None)
    if word[1] == "!":
        return Press(t=t, button=SEAT[word[0]])
    if word[1] == ":":
        return Entered(t=t, move={"event": "reply", "seat": SEAT[word[0]], "out_of_cards": word[2:] == "yes"})
    zone, seen = word.rstrip("~").split("=")
    seen, *reaches = seen.split("/")
    shows = {"?": "hidden", "-": "empty"}.get(seen, "card")
    return Sighting.of_a_spot(
        t=t,
        seat=SEAT[zone[0].lower()],
        place=int(zone[1]) if zone[1:] else None,
        shows=shows,
        card=seen if shows == "card" else None,
        confidence=0.7 if word[-1] == "~" else 1,
        reaches=[reach(t, each) for each in reaches],
    )


def follow(script, until=20, filmed=False, start=Start):
    entries = [entry(float(t), word) for t, *words in map(str.split, script.split(",")) for word in words]
    follower = Follower(start(watched=True, filmed=filmed))
    for tick in range(1, round(until * 20)):
        t = tick / 20
        for due in [each for each in entries if each.t <= t - 0.1 * isinstance(each, Press)]:
            follower.add(due)
            entries.remove(due)
        follower.add(Progress(t=t, seen=t, pressed=max(t - 0.1, 0)))
    return follower


def calls(script, **options):
    """Most of these scripts lay out no more of a row than they need."""
    rulings = (ruling for ruling in follow(script, **options).judge.rulings if ruling.reason != "short_row")
    return [(ruling.ruling, ruling.player, *ruling.cards) for ruling in rulings]


def test_the_row_a_card_left_says_who_played_it():
    assert calls(DEALT + "6 n0=?, 6.3 N=?, 6.6 N=8S n0=-") == [("legal", "north", "8S")]


def test_a_stack_is_played_whole():
    script = DEALT + "5 n0=?, 5.4 n0=8D, 6 n0=?, 6.3 N=?, 6.6 N=8D n0=-"
    assert calls(script) == [("legal", "north", "8S", "8D")]
    assert follow(script).judge.table.cards_left == {"north": 23, "south": 25}


def test_a_hand_over_a_pile_changes_nothing():
    follower = follow(DEALT + "5 N=? S=? n0=? s1=?, 15 N=7H S=2C n0=8S s1=9C")
    assert (follower.judge.rulings, follower.judge.table.top("north")) == ([], "7H")


def test_a_clearly_seen_wrong_card_is_called():
    assert calls(DEALT + "6 s2=?, 6.3 N=?, 6.6 N=QH s2=-") == [("illegal", "south", "QH")]


def test_a_card_that_left_a_row_explains_a_jump():
    script = DEALT + "6 n0=? s1=?, 6.3 N=?, 6.9 N=9C s1=-, 7.4 n0=-"
    assert calls(script) == [("legal", "north", "8S"), ("legal", "south", "9C")]


def test_a_jump_is_a_foul_once_the_card_that_could_explain_it_is_seen_in_its_row():
    assert calls(DEALT + "6 n0=? s1=?, 6.3 N=?, 6.9 N=9C s1=-, 7.4 n0=8S") == [("illegal", "south", "9C")]


def test_a_card_is_no_foul_while_a_wrong_one_that_it_would_fit_is_missing():
    script = DEALT + "6 n1=? s2=?, 6.2 n1=-, 6.3 N=?, 6.9 N=QH/s6.6:Co s2=-"
    assert ("illegal", "south", "QH") not in calls(script)
    assert calls(script + ", 7.1 n1=?, 7.4 n1=JD") == [("illegal", "south", "QH")]


def test_a_card_that_was_only_lifted_does_not_hide_a_foul():
    script = DEALT + "6 n0=? s1=?, 6.2 n0=-, 6.3 N=?, 6.6 N=9C s1=-, 7 n0=?, 7.4 n0=8S"
    assert calls(script) == [("illegal", "south", "9C")]


def test_the_row_corrects_a_misread_suit():
    assert calls(DEALT + "6 n0=?, 6.3 N=? n0=-, 6.6 N=8C~") == [("legal", "north", "8S")]


def test_a_jump_that_a_hidden_row_could_explain_is_unsure():
    assert calls(DEALT + "6 n0=? s1=?, 6.3 N=?, 6.9 N=9C s1=-") == [("unsure", "south", "9C")]


def test_a_misread_top_card_is_no_foul_and_neither_is_the_card_after_it():
    rulings = calls(DEALT + "6 N=?, 6.3 N=3H, 9 n0=?, 9.3 N=?, 9.6 N=8S n0=-")
    assert [ruling[0] for ruling in rulings] in (["unsure", "unsure"], ["unsure", "legal"])


def test_two_cards_from_no_row_after_a_lull_are_a_flip():
    follower = follow(DEALT + "8 N=? S=?, 8.4 N=TD, 9.3 S=6H")
    assert [move.card for move in follower.history.moves if move.event == "flip"] == ["7H", "2C", "TD", "6H"]
    assert [ruling.reason for ruling in follower.judge.rulings] == ["flipped_too_soon"]


def test_one_card_from_no_row_is_a_play():
    assert calls(DEALT + "8 N=?, 8.4 N=6D") == [("legal", None, "6D")]


def test_a_card_played_on_an_unseen_half_of_a_flip_is_no_foul():
    script = DEALT + "8 N=? S=?, 8.4 N=TD, 8.6 s2=?, 9.2 S=QH s2=-"
    assert calls(script)[-1] == ("unsure", "south", "QH")


def test_a_card_that_lost_the_race_to_a_pile_is_sent_back_though_the_lower_was_not_seen():
    script = DEALT.replace("s0=5D", "s0=6D") + "6 n0=? s0=?, 6.3 N=?, 6.6 N=6D n0=- s0=-, 7 N=?, 7.4 N=8S, 7.8 s0=6D"
    assert calls(script) == [("legal", "north", "8S"), ("sent_back", "south", "6D")]
    assert follow(script).judge.table.cards_left == {"north": 24, "south": 25}


def test_a_wrong_card_taken_back_is_no_longer_the_top():
    script = DEALT + "6 s2=?, 6.3 N=?, 6.6 N=QH s2=-, 7 N=? n0=?, 7.8 N=8S n0=-, 8.2 s2=QH"
    assert calls(script) == [("illegal", "south", "QH"), ("legal", "north", "8S")]


def test_in_a_film_taking_back_a_card_that_made_a_match_is_no_pick_up():
    script = DEALT + "5 n3=?, 5.3 N=?, 5.6 N=8S n3=4H n0=-, 6 s2=?, 6.1 s2=2D, 7 s2=? N=?, 7.6 N=2D s2=-, 9 N=?, "
    script += "9.5 N=8S, 9.8 s2=2D"
    assert calls(script, filmed=True) == calls(script)
    assert follow(script, filmed=True).judge.table.top("north") == "8S"


def test_a_row_that_still_seems_to_hold_a_piles_top_card_does_not_make_the_next_card_a_foul():
    script = DEALT + "6 n0=?, 6.3 N=?, 6.6 N=8S/n6.3:Co, 6.9 n0=8S, 7 n0=? s1=?, 7.3 N=? s1=-, 7.6 N=9C/s7.3:Co, 8 n0=-"
    assert calls(script) == [("legal", "north", "8S"), ("legal", "south", "9C")]


def test_a_hand_that_lingered_may_also_have_laid_a_card_from_a_place_that_was_never_read():
    script = "1 n0=9S n1=JD n2=KC s0=5D s1=9C s2=QH s3=AS, 4 N=7H S=2C, 6 n0=?, 6.3 N=? n0=-, {} N=9S/n6.3:Co+"
    assert {call[0] for call in calls(script.format(6.8))} == {"unsure"}
    assert calls(script.format(6.55)) == [("illegal", "north", "9S")]


def test_a_hand_that_only_swept_over_the_pile_hides_no_foul():
    script = DEALT + "5 n1=?, 5.1 n1=-, 5.5 n1=JD, 5.6 n1=?, 5.7 n1=-, 5.9 n1=? s1=?, 6.3 N=?, 6.6 N=9C/s6.4/n{} s1=-"
    assert calls(script.format(6.52) + ", 6.9 n1=JD") == [("illegal", "south", "9C")]
    assert {call[0] for call in calls(script.format(6.35) + ", 6.9 n1=JD")} == {"unsure"}


def test_a_card_that_had_no_time_to_get_to_the_pile_hides_no_foul():
    script = DEALT + "6 s1=?, 6.3 N=?, 6.5 n0=?, 6.6 N=9C/s6.4/n6.45 s1=-, 6.7 n0=-, 7 S=?, 7.2 S=8S/n7.05"
    assert calls(script)[0] == ("illegal", "south", "9C")


def test_of_two_cards_that_could_bridge_a_gap_it_was_the_one_that_never_came_back():
    script = DEALT.replace("s0=5D", "s0=8D") + "6 n0=? s0=? s1=?, 6.2 n0=- s0=-, 6.3 N=?, 6.7 N=9C/n6.35/s6.4 s1=-"
    assert calls(script + ", 7.1 n0=8S") == [("legal", "south", "8D"), ("legal", "south", "9C")]
    assert calls(script + ", 7.1 s0=8D") == [("legal", "north", "8S"), ("legal", "south", "9C")]


def test_two_cards_can_lie_unseen_under_one_that_fits_anyway():
    script = DEALT.replace("s0=5D", "s0=8D") + "6 n0=? s0=? s1=?, 6.2 s0=- s1=-, 6.3 N=?, 6.8 N=8S/s6.35/n6.6 n0=-"
    assert [call[2] for call in calls(script)] == ["8D", "9C", "8S"]


A_FREE_PLACE_HIDDEN = DEALT + "5.6 n1=?, 5.7 n1=-, 5.9 n1=? s1=?, 6.3 N=?,"


def test_a_hand_that_took_its_card_back_with_it_hides_no_foul():
    script = A_FREE_PLACE_HIDDEN + "6.6 N=9C/n6.3:{}/s6.4:Co s1=-, 6.9 n1=JD"
    assert calls(script.format("CC")) == [("illegal", "south", "9C")]
    assert calls(script.format("Co")) == [("unsure", "north"), ("unsure", "south", "9C")]


def test_a_hand_that_held_two_cards_may_have_laid_one_and_gone_back_with_the_other():
    script = DEALT + "5.8 n0=? n1=? s1=?, 6 n0=- n1=-, 6.3 N=?, 6.6 N=9C/n6.3:CC/s6.4:Co s1=-, 6.7 n1=?, 6.9 n1=JD"
    assert "illegal" not in [call[0] for call in calls(script)]


def test_hands_are_not_believed_for_a_while_after_they_were_seen_wrongly():
    script = "4.4 s3=?, 4.5 S=?, 4.8 S=AS/s4.5:Co s3=-, 5 n2=?, 5.1 S=?, 5.4 S=KC/n5.1:CC n2=-,"
    script = A_FREE_PLACE_HIDDEN + script + "6.6 N=9C/n6.3:CC/s6.4:Co s1=-, 6.9 n1=JD"
    assert [call[0] for call in calls(script)] == ["legal", "legal", "unsure", "unsure"]


def test_a_card_is_no_foul_on_one_that_a_hand_left_but_nobody_saw():
    rulings = calls(DEALT + "6 s2=?, 6.1 N=?, 6.6 N=QH/n6.1:Co/s6.4:Co s2=-")
    assert rulings[-1] == ("unsure", "south", "QH")


@pytest.mark.parametrize(
    ("norths_hand", "rulings"),
    [("Co", [("legal", "north", "8S"), ("sent_back", "south", "6D")]), ("CC", [("legal", "south", "6D")])],
)
def test_what_the_other_hand_left_with_settles_a_collision_at_once(norths_hand, rulings):
    script = DEALT.replace("s0=5D", "s0=6D") + "6 n0=? s0=?, 6.3 N=? n0=- s0=-, 6.6 N=6D/n6.3:{}/s6.38:Co"
    assert calls(script.format(norths_hand), until=6.7) == rulings


def test_two_cards_laid_with_both_hands_under_the_other_players_are_ruled_at_once():
    script = DEALT.replace("s0=5D", "s0=8D") + "6 n0=? s0=? s1=?, 6.2 s0=- s1=-, 6.3 N=?, 6.8 N=8S/s6.35:Co2/n6.6:Co"
    assert [call[2] for call in calls(script, until=6.9)] == ["8D", "9C", "8S"]


def test_of_two_cards_from_no_row_the_later_hand_laid_the_upper():
    script = DEALT + "5 n0=? s0=?, 5.2 n0=- s0=-, 5.3 n0=8S s0=5D, 5.4 n1=? s1=?, 5.5 n1=- s1=-, 5.7 n1=? s1=?,"
    script += "6.3 N=?, 6.6 N=6D/n6.3:Co/s6.4:Co, 7 N=?, 7.4 N=6H/s7.1:oC, 7.7 s1=6D n1=JD, 8 s1=?, 8.2 s1=9C"
    assert calls(script)[:2] == [("legal", "north", "6H"), ("sent_back", "south", "6D")]


def test_a_card_on_the_other_players_pile_is_no_half_of_a_flip_though_their_hand_came_too():
    script = DEALT + "7.5 s1=?, 7.6 s1=-, 7.7 s1=?, 8 N=?, 8.4 N=6D/s8:Co/n8.2:CC, 9 S=?, 9.3 S=3D/s9:Co"
    assert calls(script)[:2] == [("legal", "south", "6D"), ("legal", "south", "3D")]


@pytest.mark.parametrize("afterwards", ["5.5 n0=?, 5.6 n0=8S,", ""])
def test_a_misread_suit_in_a_row_adds_no_card_to_the_stack(afterwards):
    script = DEALT + "5 n0=?, 5.2 n0=8C~," + afterwards + "6 n0=?, 6.3 N=?, 6.6 N=8S n0=-"
    assert calls(script) == [("legal", "north", "8S")]


def test_a_wrong_card_that_was_covered_at_once_is_named_but_not_called():
    script = DEALT.replace("s0=5D", "s0=TD") + "6 n1=? s0=?, 6.3 N=? n1=- s0=-, 6.6 N=TD/n6.3:Co/s6.38:Co"
    assert calls(script) == [("unsure", "north", "JD"), ("legal", "south", "TD")]


def test_a_wrong_card_is_called_when_the_one_that_collided_with_it_is_taken_back():
    script = DEALT + "6 n0=? s2=?, 6.3 N=? n0=- s2=-, 6.6 N=8S/s6.3:Co/n6.38:Co, 7 N=?, 7.4 N=QH/n7.1:oC, 7.7 n0=8S"
    assert calls(script) == [("illegal", "south", "QH"), ("sent_back", "north", "8S")]


def test_a_card_that_a_take_back_uncovers_is_no_foul_on_the_card_that_was_taken():
    script = DEALT + "6 n0=? s2=?, 6.3 N=? n0=-, 6.6 N=8S/n6.3:Co, 8 N=?, 8.4 N=QH/n8.1:oC s2=-"
    assert calls(script) == [("legal", "north", "8S"), ("unsure", "south", "QH")]


def test_a_stack_that_is_taken_back_and_played_again_unseen_is_still_whole():
    script = DEALT + "5 s2=?, 5.4 s2=QD, 6 s2=?, 6.3 N=? s2=-, 6.6 N=QD/s6.3:Co, 7 N=? s2=?, 7.4 N=7H/s7.1:oC,"
    script += (
        "7.5 n2=?, 7.6 s3=?, 7.7 S=? s3=-, 7.9 S=AS/s7.7:Co, 8 S=? n2=-, 8.3 S=KC/n8:Co, 8.4 S=?, 8.7 S=QD/s8.4:Co"
    )
    assert calls(script)[-1] == ("legal", "south", "QH", "QD")


def test_a_second_look_at_a_doubtful_flip_lets_a_foul_on_it_be_called():
    script = DEALT.replace("N=7H", "N=7H~") + "{} 6 s2=?, 6.3 N=?, 6.6 N=QH s2=-"
    assert calls(script.format("")) == [("unsure", "south", "QH")]
    assert calls(script.format("4.1 N=?, 4.2 N=7H,")) == [("illegal", "south", "QH")]


def test_a_wrong_card_just_after_a_lone_flip_is_called_if_no_other_hand_came_to_its_pile():
    script = DEALT + "8 S=?, 8.4 S=6H/s8.2:Co, 9 s2=?, 9.3 N=?, 9.6 N=QH/s9.3:Co s2=-"
    assert calls(script)[-1] == ("illegal", "south", "QH")


def test_a_card_more_than_the_hand_can_have_held_may_be_a_misreading_and_makes_no_foul():
    script = DEALT + "6 s3=?, 6.3 S=? s3=-, 6.6 S=2S/s6.3:Co, 8 s0=?, 8.3 S=?, 8.6 S=5D/s8.3:Co s0=-"
    script = script.replace("4 N=7H", "5.9 N=7H")  # Too soon for another flip.
    assert calls(script)[-1] == ("unsure", "south", "5D")


def test_one_hand_that_rests_on_a_wrong_card_has_not_laid_another_under_it():
    script = DEALT + "5 s0=?, 5.2 s0=-, 5.4 s0=? s1=?, 6 N=? s1=-"
    follower = follow(script, until=6.7)
    resting = Reach(seat="south", since=6, until=6.6, came_with_a_card=True, left_with_a_card=False)
    follower.add(Sighting.of_a_spot(t=6.65, seat="north", shows="card", card="9C", reaches=[resting]))
    follower.add(Progress(t=6.7, seen=6.7, pressed=6.6))
    assert [ruling.ruling for ruling in follower.judge.rulings] == ["illegal"]


def test_a_card_that_a_hand_left_lies_under_the_top_one_though_that_hand_came_later():
    script = DEALT.replace("s0=5D", "s0=6D") + "6 n0=? s0=?, 6.1 N=? n0=- s0=-, 6.6 N=6D/s6.2:C?2/n6.35:Co"
    assert calls(script) == [("legal", "north", "8S"), ("sent_back", "south", "6D")]


def test_a_card_from_no_row_on_one_that_was_just_played_unseen_is_no_flip():
    script = DEALT + "5.9 n1=?, 6 n1=- s0=?, 6.1 n1=? N=?, 6.2 s0=-, 6.7 N=5H/s6.2:Co/n6.5:Co, 6.8 n1=JD"
    assert calls(script.replace("s0=5D", "s0=6D")) == [("legal", "south", "6D"), ("legal", "north", "5H")]


def test_where_no_hand_was_seen_either_player_may_have_laid_a_new_card_beneath():
    assert calls(A_FREE_PLACE_HIDDEN + "6.6 N=9C s1=-, 6.9 n1=JD") == [("unsure", "south", "9C")]


def test_a_card_that_fits_a_wrong_one_that_went_missing_is_no_foul():
    assert calls(DEALT + "6 n1=? s2=?, 6.3 N=? n1=-, 6.9 N=QH s2=-")[0] == ("unsure", "south", "QH")


def test_a_card_that_lost_a_collision_is_sent_back_though_the_lower_was_only_glimpsed():
    script = DEALT.replace("s1=9C", "s1=-") + "5.7 s1=? n0=?, 6.1 N=?, 6.3 N=6D/s6.1:Co~ n0=-, 6.35 N=?,"
    assert calls(script + "6.5 N=8S/n6.35:Co")[:2] == [("legal", "south", "6D"), ("sent_back", "north", "8S")]


def test_where_no_hand_was_seen_a_card_from_no_row_is_from_the_one_with_a_free_place():
    assert calls(DEALT + "7 s1=?, 7.1 s1=-, 7.5 s1=?, 8 N=?, 8.4 N=6D")[0] == ("legal", "south", "6D")


def test_a_hand_whose_way_back_was_not_seen_makes_no_collision_if_its_card_returns():
    script = DEALT.replace("s0=5D", "s0=6D") + "6 n0=? s0=?, 6.3 N=? n0=- s0=-, 6.6 N=6D/n6.3:C?/s6.38:Co"
    assert calls(script + ", 6.7 n0=?, 6.9 n0=8S") == [("legal", "south", "6D")]


def test_a_card_that_shows_too_soon_for_a_take_back_was_laid_on_top():
    script = DEALT.replace("s0=5D", "s0=6D") + "6 n0=? s0=?, 6.3 N=? n0=- s0=-, 6.6 N=6D, 6.65 N=?, 6.8 N=8S"
    assert calls(script)[0] == ("legal", "south", "6D")


def test_a_bottom_card_that_shows_again_was_left_behind_in_a_pick_up():
    plays = "6 n0=?, 6.3 N=?, 6.6 N=8S n0=-, 7 s1=?, 7.3 N=?, 7.6 N=9C s1=-, 8 N=?, 8.4 N=TD/s8.2,"
    follower = follow(DEALT + plays + "10 N=? S=?, 10.5 N=7H S=-")
    assert [move.leaves for move in follower.history.moves if move.event == "pick_up"] == [("7H",), ()]
    assert [ruling.ruling for ruling in follower.judge.rulings] == ["legal"] * 3 + ["noted"]  # Nobody had slapped.


def test_a_card_that_is_dealt_before_its_pile_is_seen_to_be_gone_brings_no_stack_with_it():
    script = DEALT + "5 n0=?, 5.4 n0=8D, 6 n0=?, 6.3 N=?, 6.6 N=8D n0=-, 10 N=? S=?, 11 n0=?, 11.5 n0=8D,"
    script += "12 N=- S=-, 14 N=9H S=3C, 16 n0=?, 16.3 N=?, 16.6 N=8D n0=-"
    assert [cards for ruling, _, *cards in calls(script) if ruling == "legal"] == [["8S", "8D"], ["8D"]]


MATCHING = DEALT.replace("S=2C", "S=8C") + "6 n0=?, 6.3 N=?,"


def test_a_slap_waits_for_the_card_under_the_hand():
    follower = follow(MATCHING + "6.5 s!, 6.512 n!, 7 N=8S n0=-")
    legal, race = follower.judge.rulings
    assert (legal.ruling, race.ruling, race.player, race.margin_ms) == ("legal", "stress", "south", 12)


def test_a_matching_flip_can_be_slapped_though_one_card_is_seen_late():
    assert calls("1 n0=8S s0=5D, 4 N=7H, 4.5 s!, 5.8 S=7C") == [("stress", "south")]


def test_a_slap_before_the_card_was_on_its_way_down_is_false():
    assert calls(MATCHING + "6.2 s!, 7 N=8S n0=-")[-1] == ("false_slap", "south")


@pytest.mark.parametrize(("slap_at", "ruling"), [(6.2, "stress"), (5.5, "false_slap")])
def test_a_camera_that_may_lag_makes_no_false_slap_of_a_quick_one(slap_at, ruling):
    script = MATCHING + f"{slap_at} s!, 7 N=8S n0=-"
    assert (ruling, "south") in calls(script, start=partial(Start, camera_lag_s=0.5))


def test_a_slap_on_piles_that_stay_hidden_is_unsure():
    assert calls(MATCHING + "6.5 s!") == [("unsure", "south")]


def test_a_slap_on_piles_picked_up_before_they_were_seen_is_unsure():
    assert calls(MATCHING + "6.5 s!, 7.2 N=- S=- n0=-")[0] == ("unsure", "south")


def test_the_winner_of_a_race_shows_before_its_ruling():
    follower = follow(MATCHING + "6.6 N=8S n0=-, 7 s!", until=7.3)
    assert (follower.leader, len(follower.judge.rulings)) == ("south", 1)


def test_piles_count_against_the_loser_only_once_they_are_seen_to_go():
    race = MATCHING + "6.6 N=8S n0=-, 7 s!"
    assert follow(race).judge.table.cards_left["north"] == 24
    assert follow(race + ", 9 N=? S=?, 10 N=- S=-").judge.table.cards_left["north"] == 27


@pytest.mark.parametrize(("answer", "winner"), [("yes", "north"), ("no", None)])
def test_an_empty_row_brings_a_question_that_the_player_answers(answer, winner):
    script = "1 n0=8S s0=5D, 4 N=7H S=2C, 6 n0=?, 6.3 N=?, 6.6 N=8S n0=-"
    assert (follow(script, until=9).asked, follow(script, until=12).asked) == (set(), {"north"})
    follower = follow(f"{script}, 13 n:{answer}", until=15)
    assert (follower.judge.winner, follower.asked) == (winner, set())


def test_no_foul_is_called_while_the_camera_doubts_what_it_sees():
    wrong_card, false_slap = "6 s2=?, 6.3 N=?, 6.6 N=QH s2=-", "6 s!"
    assert follow(DEALT + "5 doubt:sides").doubt == "sides"
    assert calls(DEALT + "5 doubt:sides," + wrong_card) == [("unsure", "south", "QH")]
    assert calls(DEALT + "5 doubt:deck," + false_slap) == [("unsure", "south")]
    assert calls(DEALT + "5 doubt:deck, 6 n0=?, 6.3 N=?, 6.6 N=8S n0=-") == [("legal", "north", "8S")]
    assert calls(DEALT + "4.5 doubt:sides, 5 doubt:," + wrong_card) == [("illegal", "south", "QH")]


def test_a_card_that_seemed_to_be_let_go_but_was_only_held_over_the_pile_is_no_foul():
    held = DEALT + "6 s2=?, 6.3 N=? s2=-, 6.6 N=QH/s6.3:Co<QH~,"
    assert calls(held + "6.7 N=?, 6.9 N=7H, 7 s2=?, 7.2 s2=QH") == []
    assert calls(held + "6.7 N=QH") == [("illegal", "south", "QH")]


@pytest.mark.parametrize("touched", ["", "7H", "QH"])
def test_a_foul_rests_on_two_cards_that_were_both_seen_clear_of_fingers(touched):
    script = DEALT + "6 s2=?, 6.2 s2=-, 6.3 N=?, 6.6 N=QH/s6.35:Co<QH"
    script = script.replace("N=7H", "N=7H" + "~" * (touched == "7H")) + "~" * (touched == "QH")
    assert calls(script) == [("unsure" if touched else "illegal", "south", "QH")]


def test_a_card_that_is_ruled_on_after_a_later_one_keeps_the_time_at_which_it_landed():
    script = DEALT + "6 s2=?, 6.2 s2=-, 6.3 N=?, 6.6 N=QH~, 6.7 s3=?, 6.8 s3=- S=?, 7.1 S=AS/s6.85:Co<AS, 7.5 N=QH"
    follower = follow(script)
    assert [(*ruling.cards, ruling.t) for ruling in follower.judge.rulings] == [("AS", 7.05), ("QH", 6.6)]
    lines = [format_line(move) for move in (follower.judge.start, *follower.history.moves)]
    assert judge_transcript(lines) == follower.judge.rulings


def test_a_hand_that_is_reported_after_the_card_that_it_overlapped_may_have_laid_one_beneath():
    script = (
        DEALT + "5.6 n1=?, 5.7 n1=-, 5.9 n1=? s1=?, 6.3 N=?, 6.6 N=9C/s6.35:Co s1=-, 6.8 N=9C/n6.3:Co<8D, 6.9 n1=JD"
    )
    assert calls(script) == [("legal", "north", "8D"), ("legal", "south", "9C")]


def test_cards_that_keep_making_no_sense_are_doubted_until_they_fit_again():
    def played(cards):
        return "1 N=7H S=2C," + ",".join(f"{t} N=?, {t}.3 N={card}/s{t}:Co" for t, card in enumerate(cards.split(), 2))

    nonsense = "JD 3S 9C KH 5D TS"
    assert follow(played(nonsense), start=SpeedStart).doubt == "play"
    assert [call[0] for call in calls(played(nonsense), start=SpeedStart)[3:]] == ["unsure"] * 3
    assert follow(played(nonsense + " 9D 8D 7D 6D"), start=SpeedStart).doubt is None


SPEED = "1 N=- S=-, 2 N=? S=?, 2.3 N=7H/n2:Co S=2C/s2:Co,"


def test_in_speed_a_card_is_the_players_whose_hand_brought_it_and_is_ruled_at_once():
    script = SPEED + "3 N=?, 3.25 N=8S/s3:Co<8S, 3.3 N=?, 3.5 N=9D/n3.3:Co<9D"
    assert calls(script, start=SpeedStart, until=3.55) == [("legal", "south", "8S"), ("legal", "north", "9D")]


def test_in_speed_a_card_that_was_covered_at_once_is_known_from_its_flight():
    script = SPEED + "3 N=?, 3.5 N=9D/s3:Co<8S/n3.2:Co<9D"
    assert calls(script, start=SpeedStart) == [("legal", "south", "8S"), ("legal", "north", "9D")]


def test_in_speed_a_flip_that_happens_to_fit_costs_no_card():
    follower = follow(SPEED + "6 N=? S=?, 6.3 N=8S/n6:Co<8S, 6.5 S=JD/s6.2:Co<JD", start=SpeedStart)
    assert (follower.judge.rulings, follower.judge.table.cards_left) == ([], {"north": 20, "south": 20})
    assert follower.judge.table.top("north") == "8S"


def test_in_speed_a_player_whose_count_is_nearly_out_is_asked_once_play_stops():
    cards = [rank + suit for suit in "DS" for rank in "89TJQKA234567"][:18]
    script = SPEED + ",".join(f"{t} N=?, {t}.3 N={card}/s{t}:Co<{card}" for t, card in enumerate(cards, 3))
    assert [follow(script, start=SpeedStart, until=until).asked for until in (22, 29)] == [set(), {"south"}]


def chaos(rng):
    """Sightings that no table could give, as a failing camera might."""
    cards, t, batches = rng.sample(DECK, rng.choice([8, 20, 52])), 0.0, []
    for _ in range(120):
        t += rng.choice([0.03, 0.1, 0.4, 1.2])
        zones = rng.sample(["N", "S", "N", "S", "n0", "n1", "n2", "s0", "s1", "s2"], rng.randint(0, 3))
        words = [f"{zone}={rng.choice(['?', '?', '-', *rng.sample(cards, 4)])}" for zone in sorted(set(zones))]
        hand = f"/{rng.choice('ns')}{max(t - 0.3, 0)}:{rng.choice(['Co', 'CC', 'oC', '??'])}<{rng.choice(cards)}"
        words = [word + hand if word[1] == "=" and t > 1 and rng.random() < 0.7 else word for word in words]
        words += [word for word in ("n!", "s!", "n:no") if rng.random() < 0.05]
        entries = [entry(round(t - rng.random() * 0.03, 6), word) for word in words]
        batches.append((entries, Progress(t=t, seen=t, pressed=max(t - 0.1, 0))))
    return [*batches, ([], Stop(t=t))]


@pytest.mark.parametrize("kind", [Start, SpeedStart], ids=["stress", "speed"])
@rolled(3)
def test_whatever_is_seen_and_in_whatever_order_the_transcript_gives_the_announced_rulings(kind, rng):
    start = kind(watched=True, rules=Rules(illegal_play=rng.choice(["flag", "take_piles"])))
    live, shuffled = Follower(start), Follower(start)
    for entries, mark in chaos(rng):
        for one, other in zip([*entries, mark], [*rng.sample(entries, len(entries)), mark], strict=True):
            live.add(one)
            shuffled.add(other)
    assert shuffled.judge.rulings == live.judge.rulings
    assert judge_transcript(map(format_line, [start, *live.history.moves])) == live.judge.rulings


FULL = "1 n0=8S n1=2D n2=4D n3=QD s0=6C s1=2C s2=4C s3=QC N=- S=-, 3 N=? S=?, 3.4 N=7H/n3.1:Co S=TC/s3.1:Co,"


def reasons(script):
    return [f"{ruling.reason} {ruling.player}" for ruling in follow(script).judge.rulings]


@pytest.mark.parametrize(
    ("script", "rulings"),
    [
        ("6 n1=?, 6.3 S=?, 6.6 S=9H/n6.3:Co<9H, 6.9 n1=2D", ["from_the_hand north"]),
        ("6 n1=?, 6.3 S=?, 6.6 S=9H/n6.3:Co<9H", ["fits north"]),  # That place is never seen again.
        ("6 s0=?/n5.9, 6.3 N=?, 6.6 N=6C/n6.3:Co<6C s0=-", ["from_the_other_row north"]),
        ("6 s0=?/n5.9, 6.3 N=?, 6.6 N=6C/s6.3:Co<6C s0=-", ["fits south"]),  # North only reached over it.
        ("6 s0=?, 6.3 N=?, 6.6 N=6C/n6.3:Co<6C s0=-", ["fits south"]),  # One sight of the wrong arm is no proof.
    ],
)
def test_a_card_from_the_hand_or_the_others_row_is_a_foul_only_when_that_was_seen(script, rulings):
    assert reasons(FULL + script) == rulings


def test_where_arms_keep_seeming_to_reach_into_the_other_row_none_is_believed():
    mistaken = "".join(f"{t} s1=?/n{t - 0.1}, {t + 0.3} s1=2C," for t in (5, 7, 9))
    assert reasons(FULL + mistaken + "12 s0=?/n11.9, 12.3 N=?, 12.6 N=6C/n12.3:Co<6C s0=-") == ["fits south"]


def test_a_card_from_no_row_is_no_foul_while_both_players_hands_are_at_the_pile():
    said = reasons(FULL + "6 n1=?, 6.3 S=?, 6.6 S=9H/s6.3:Co/n6.4:Co<9H, 6.9 n1=2D")
    assert "from_the_hand north" not in said


@pytest.mark.parametrize(("fourth", "rulings"), [("s3=QC", ["short_row north"]), ("", [])])
def test_a_short_row_is_noted_only_if_the_camera_sees_four_piles_in_the_other(fourth, rulings):
    assert reasons(FULL.replace("n3=QD", "").replace("s3=QC", fourth).rstrip(",")) == rulings
