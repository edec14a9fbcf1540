import pytest

from referee.log import Press
from referee.moves import ImpossibleMoveError

QUEENS, KINGS = "QC QD QH QS", "KC KD KH JK"
BOTH = ("red_left", "red_right")


def test_a_round_needs_only_the_buttons_and_the_cards(table):
    assert table.push("blue_left").scene.phase == "lap"
    assert table.push("table").scene.phase == "play"
    assert table.push("red_left").push("blue_right", 0.2).push("red_right", 0.04).scene.phase == "race"
    assert table.wait(3).scene.phase == "sets"
    assert table.lay("red", QUEENS).scene.phase == "cards"
    table.lay("red", f"{QUEENS} 7H").lay("blue", "TC").wait(10)
    assert table.said("void", "set", "pile", "noted", "unsure") == ["first_lap", "set_shown", "lone_slap", "faster"]
    assert (table.totals, table.scene.phase, table.scene.round, table.follower.waiting) == ((7, 10), "lap", 2, False)


def test_a_race_closes_by_itself_two_seconds_after_its_first_slap(table):
    assert table.push("table").push("red_left").lay("red", QUEENS).said("pile") == []
    assert table.wait(1.3).said("pile") == ["lone_slap", "unslapped"]
    assert table.push("red_right", 0).said("void") == ["too_late"]


def test_a_slap_that_is_heard_late_still_wins(table):
    table.push("table").push("red_left").add(Press(t=table.t - 0.01, button="blue_left")).lay("red", QUEENS)
    assert table.wait(2).scene.score.owed == {"red": 0, "blue": 1}


def test_nothing_is_called_while_cards_are_being_laid_out(table):
    table.race(*BOTH)
    for cards in ("AS", "AS QC", "AS QC QD", "AS QC QD ?", "AS QC QD QH@?", "AS QC QD QH@? QS"):
        table.lay("red", cards, after=3)
    assert table.said("set", "no_set", "unsure") == ["set_shown"]


@pytest.mark.parametrize(
    ("cards", "question"),
    [
        ("QC QD QH", "set_not_read"),
        ("QC QD QH ?", "set_not_read"),
        ("QC QD QH 9S", "set_not_read"),
        ("QC QD QH QH", "set_not_read"),
        ("QC QD QH QS KC KD", "set_not_read"),
        ("QC QD QH KS", "nearly_a_set"),
    ],
)
def test_a_set_that_may_be_misread_is_asked_for_and_never_forfeits(table, cards, question):
    table.race(*BOTH).enter("show", team="blue", cards=[]).lay("red", cards).wait(20)
    assert (table.said("unsure", "forfeit"), table.scene.asked_for_a_set) == ([question], ["red"])
    assert table.enter("agree", team="red").wait(10).scene.score.owed["red"] == 2
    assert table.totals == (0, 0)


def test_a_forfeit_waits_until_both_teams_have_been_heard(table):
    assert table.race("red_left").lay("red", "QC QD KH AS").wait(5).said("no_set", "forfeit") == ["not_a_set"]
    assert table.lay("blue", "2C 3C").wait(10).said("forfeit", "noted") == []
    assert table.enter("agree").said("forfeit") == ["nobody_has_a_set"]
    assert table.totals == (0, 5)


def test_a_hand_that_the_players_have_settled_for_themselves_gets_no_note(table):
    assert table.race("red_left").lay("red", "QC QD KH AS").enter("agree").wait(10).said("noted", "unsure") == []


def test_a_set_left_from_the_last_round_is_not_this_rounds(table):
    table.race(*BOTH).lay("red", QUEENS).lay("red", f"{QUEENS} 2C 3C").race(*BOTH)
    assert table.lay("red", "QC QD QH ?@QS 2C 3C").lay("red", f"{QUEENS} 2C 3C").wait(10).scene.phase == "sets"
    assert table.lay("red", "").lay("red", QUEENS).said("set", "unsure") == ["set_shown"] * 2


def test_cards_left_lying_are_counted_once(table):
    table.enter("guess", team="red", right=True).lay("red", "2C").lay("red", "2C").lay("red", "").lay("red", "2C 3C")
    table.enter("guess", team="blue", right=False).lay("red", "2C 3C").wait(10)
    assert (table.totals, table.scene.score.owed["red"], table.scene.asks) == ((5, 0), 2, False)


@pytest.mark.parametrize(
    ("cards", "question"),
    [("?", "card_not_read"), ("KS", "wrong_pack"), ("2C", "already_scored"), ("4C 5C 6C", "card_not_read")],
)
def test_a_card_that_cannot_be_counted_is_asked_for(table, cards, question):
    table.enter("guess", team="blue", right=True).lay("blue", "2C 3C").enter("guess", team="red", right=True)
    assert (table.lay("red", cards).wait(20).said("unsure"), table.totals) == ([question], (0, 5))
    assert table.scene.asks
    table.enter("take", team="red", card="9H").lay("red", "").lay("red", "8H")
    assert (table.totals, table.scene.asks) == ((17, 5), False)


def test_a_card_that_is_read_anew_without_having_moved_is_not_a_second_card(table):
    table.enter("guess", team="red", right=True).lay("red", "7H").lay("red", "7D@7H").wait(10)
    assert (table.totals, table.said("unsure")) == ((7, 0), ["card_not_read"])


def test_a_card_in_the_wrong_teams_place_is_noted_and_offered_to_the_other(table):
    table.race("red_left", "blue_right").lay("red", QUEENS).lay("red", "2C").lay("red", "2C 9D").wait(10)
    assert (table.said("noted"), table.scene.score.strays) == (["none_owed"], ("9D",))
    assert (table.lay("blue", "9D").totals, table.scene.score.strays) == ((2, 9), ())


def test_cards_may_be_laid_before_the_guess_is_entered(table):
    assert table.lay("red", "2C 3C").wait(10).enter("guess", team="red", right=True).totals == (5, 0)


def test_a_card_that_was_not_shown_is_asked_for_and_can_be_shown_rounds_later(table):
    table.race(*BOTH).lay("red", QUEENS).lay("red", "2C").lay("red", "").race("blue_left")
    assert table.said("unsure") == ["card_not_read"]
    assert table.lay("blue", f"{KINGS} 4C").lay("red", "3C").totals == (5, 4)
    assert [[(haul.cards, haul.total) for haul in each.hauls] for each in table.scene.summary] == [
        [(("2C", "3C"), 5), ((), 0)],
        [((), 5), (("4C",), 4)],
    ]


def test_slaps_after_a_lap_that_nobody_signalled_count_once_it_is_added(table):
    table.push("red_left").push("blue_right", 0.3).lay("red", QUEENS).lay("red", "2C").lay("blue", "9C").lay("red", "")
    table.enter("add", move={"event": "lap", "t": table.scene.void_since - 0.001})
    assert (table.totals, table.said("void", "noted"), table.scene.void_since) == ((2, 9), [], None)


def test_a_race_that_play_has_left_behind_can_be_settled_later(table):
    table.race(*BOTH).lay("red", "2C 3C").lay("red", "").race("blue_left").lay("blue", f"{KINGS} 9C")
    (race,) = table.scene.left_open
    assert (race.round, table.totals, table.scene.asks) == (1, (0, 9), True)
    table.enter("add", move={"event": "agree", "team": "red", "t": race.answer_t})
    assert (table.totals, table.scene.asks, len(table.scene.rounds)) == ((5, 9), False, 2)


def test_a_lap_that_is_signalled_before_the_set_is_shown_still_counts(table):
    assert table.race(*BOTH).push("table").lay("red", QUEENS).scene.phase == "play"


def test_a_button_pressed_by_accident_can_be_waived(table):
    assert table.race("red_left").enter("waive").scene.phase == "play"


def test_timing_that_is_not_exact_says_so_and_a_doubtful_close_race_is_for_the_players(table):
    table.push("table").push("red_left", exact=False).push("red_right", 0.1, doubtful=True)
    table.push("blue_right", 0.05, doubtful=True).lay("red", QUEENS).wait(5)
    assert (table.said("pile", "unsure"), table.scene.phase) == (["timing_lost"], "timing")
    assert [ruling.text for ruling in table.enter("award", pile="right", team="blue").standing[-2:]] == [
        "Only red slapped the left pile (timing not exact); red takes 1 card",
        "The players give the right pile to blue (timing in doubt); blue takes 1 card",
    ]


def test_nobody_forfeits_on_a_doubtful_slap(table):
    table.push("table").push("red_left", doubtful=True).wait(3).enter("agree")
    assert table.said("forfeit", "unsure") == ["timing_lost"]
    assert table.enter("award", team="red").scene.score.owed == {"red": 0, "blue": 2}


@pytest.mark.parametrize(
    ("event", "move", "cause"),
    [
        ("guess", {"team": "red", "right": True}, "settle the slaps first"),
        ("slap", {"team": "red", "pile": "left"}, "only the buttons"),
        ("take", {"team": "red", "card": "2C"}, "red has won no card"),
        ("agree", {"team": "green"}, "unknown team"),
    ],
)
def test_what_cannot_be_entered_is_refused_and_changes_nothing(table, event, move, cause):
    before = table.race(*BOTH).scene
    with pytest.raises(ImpossibleMoveError, match=cause):
        table.enter(event, **move)
    assert table.scene == before


class TestTheScoreFollowsACorrection:
    @pytest.fixture(autouse=True)
    def _a_round(self, table):
        table.race("red_left", "blue_right", "red_right").lay("red", f"{QUEENS} 2C").lay("blue", "9C")

    def test_of_a_misread_card(self, table):
        assert table.enter("fix", number=table.number("take"), to={"card": "8C"}).wait(10).totals == (2, 8)

    def test_that_voids_a_slap(self, table):
        assert table.enter("drop", number=table.number("slap", 1)).totals == (2, 0)
        assert table.enter("take", team="red", card=table.scene.score.strays[0]).totals == (11, 0)

    def test_that_adds_a_missed_slap(self, table):
        first = table.follower.history.moves[table.number("slap", 0) - 1]
        table.enter("add", move={"event": "slap", "team": "blue", "pile": "left", "t": first.t - 0.05, "exact": False})
        assert table.lay("red", "").lay("blue", "9C 2C").totals == (0, 11)

    def test_that_gives_a_pile_to_the_other_team(self, table):
        race = next(ruling for ruling in table.standing if ruling.pile == "right")
        table.enter("add", move={"event": "award", "team": "red", "pile": "right", "t": race.t})
        assert table.totals == (11, 0)

    def test_that_gives_away_one_of_two_piles_once_the_players_name_the_card(self, table):
        race = table.lay("red", "").race(*BOTH).lay("red", f"{KINGS} 3C 4C").standing[-3]
        table.enter("add", move={"event": "award", "team": "blue", "pile": race.pile, "t": race.t})
        assert (table.totals, table.scene.score.owed) == ((5, 9), {"red": 0, "blue": 1})
        assert table.enter("fix", number=table.number("take", -2), to={"team": "blue"}).totals == (6, 12)

    def test_of_a_guess_entered_by_mistake(self, table):
        before = table.scene
        assert table.enter("guess", team="red", right=True).enter("drop", number=table.number("guess")).scene == before
