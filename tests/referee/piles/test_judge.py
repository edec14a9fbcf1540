import pytest

from referee.cards import DECK
from referee.moves import ImpossibleMoveError
from referee.piles.history import judged
from referee.piles.judge import Judge
from referee.piles.moves import Answer, Award, Flip, PickUp, Play, Row, Slap, TakeBack
from referee.piles.rules import Rules
from referee.stress.game import Start

N, S = "north", "south"


def flips(north, south, t=1):
    return [Flip(t=t, pile=N, card=north), Flip(t=t, pile=S, card=south)]


def play(t, player, pile, *cards, **more):
    return Play(t=t, player=player, pile=pile, cards=cards, **more)


def slap(t, player, **more):
    return Slap(t=t, player=player, **more)


def rule(*moves, watched=False, **rules):
    return judged(Start(rules=Rules(**rules), watched=watched), moves).rulings


def names(*moves, **options):
    return [ruling.ruling for ruling in rule(*moves, **options)]


def south_down_to_one_card():
    """South runs 24 cards up north's pile, from an ace to a queen. South's own pile shows a king."""
    run = [card for card in DECK if card.suit in "CD"][1:25]
    return [*flips("AC", "KH"), *(play(2 + n, S, N, card) for n, card in enumerate(run))]


def test_a_wrong_card_is_explained_in_a_sentence():
    assert rule(*flips("7H", "2C"), play(2, N, N, "9S"))[0].text == "9 on 7: needs a 6 or an 8"
    assert rule(*flips("KH", "2C"), play(2, N, N, "JS"))[0].text == "Jack on king: needs a queen or an ace"


@pytest.mark.parametrize(("ace", "on_king", "on_two"), [("both", 1, 1), ("low", 0, 1), ("high", 1, 0)])
def test_the_ace_goes_where_the_house_rule_says(ace, on_king, on_two):
    rulings = names(*flips("KH", "2C"), play(2, N, N, "AS"), play(3, S, S, "AD"), ace=ace)
    assert rulings == [("illegal", "legal")[on_king], ("illegal", "legal")[on_two]]


@pytest.mark.parametrize(
    ("tie_ms", "second", "ruling"), [(2, 2.002, "dead_heat"), (2, 2.00201, "stress"), (0, 2, "dead_heat")]
)
def test_slaps_at_most_the_tie_window_apart_are_a_dead_heat(tie_ms, second, ruling):
    assert names(*flips("7H", "7C"), slap(2, N), slap(second, S), tie_ms=tie_ms) == [ruling]


def test_one_race_takes_in_each_players_first_slap_within_a_second():
    (race,) = rule(*flips("7H", "7C"), slap(2, N), slap(2.1, N), slap(3, S))
    assert (race.player, race.margin_ms, race.picks_up) == (N, 1000, {S: 2})
    (race,) = rule(*flips("7H", "7C"), slap(2, N), slap(3.01, S))
    assert race.margin_ms is None


def test_presses_mean_nothing_before_the_first_flip_or_after_a_ruled_pick_up():
    moves = [slap(0.5, S), *flips("7H", "7C"), slap(2, N), slap(5, S), *flips("2H", "9C", t=8), slap(9, N)]
    assert [(ruling.ruling, ruling.picks_up) for ruling in rule(*moves)] == [("stress", {S: 2}), ("false_slap", {N: 2})]


def test_a_pick_up_is_waived_when_play_goes_on():
    rulings = rule(*flips("7H", "7C"), slap(2, N), play(5, S, N, "8S"), play(6, S, S, "8D"), slap(6.5, S))
    assert [ruling.ruling for ruling in rulings] == ["stress", "noted", "legal", "legal", "stress"]
    assert rulings[-1].picks_up == {N: 4}


def test_half_a_flip_does_not_match_the_old_top():
    moves = [*flips("7H", "2C"), Flip(t=5, pile=S, card="7S"), slap(5.2, N), Flip(t=5.4, pile=N, card="JS")]
    assert names(*moves) == ["false_slap"]


def test_two_false_slaps_in_a_dead_heat_cost_nothing():
    (ruling,) = rule(*flips("7H", "2C"), slap(2, N), slap(2.001, S))
    assert (ruling.ruling, ruling.player, ruling.as_json()["picks_up"]) == ("false_slap", None, {})


def test_a_false_slap_may_be_only_a_warning():
    rulings = rule(*flips("7H", "2C"), slap(2, N), slap(2.2, S), slap(2.4, N), slap(6, S), false_slap="warn")
    assert [(ruling.player, ruling.picks_up) for ruling in rulings] == [(N, {}), (S, {})]


@pytest.mark.parametrize(
    ("t", "setting", "ruling"), [(2.3, "ends", "stress"), (2.31, "ends", "false_slap"), (30, "stands", "stress")]
)
def test_a_covered_match_lasts_as_the_house_rule_says(t, setting, ruling):
    assert names(*flips("5H", "5C"), play(2, S, S, "6D"), slap(t, N), covered_match=setting)[-1] == ruling


@pytest.mark.parametrize(("last_seen_without_it", "ruling"), [(1.9, "stress"), (2.05, "false_slap")])
def test_a_slap_on_a_landing_card_counts_unless_it_was_seen_not_to_be_down(last_seen_without_it, ruling):
    moves = [*flips("7H", "6C"), slap(2, S, held_until=2.3), play(2.2, N, S, "7S", after=last_seen_without_it)]
    assert names(*moves, watched=True) == ["legal", ruling]


def test_a_slap_on_an_unseen_card_is_never_called_false():
    assert names(*flips("7H", "2C"), play(2, S, S), slap(2.5, N)) == ["unsure", "unsure"]


def test_a_wrong_card_is_the_top_and_can_make_a_match():
    assert names(*flips("7H", "2C"), play(2, S, S, "7S"), slap(2.5, N)) == ["illegal", "stress"]


def test_a_card_taken_back_uncovers_the_one_beneath():
    moves = [*flips("7H", "2C"), play(2, S, N, "JS"), TakeBack(t=3, player=S, cards=["JS"]), play(4, S, N, "8S")]
    assert names(*moves) == ["illegal", "legal"]


def test_a_wrong_card_may_cost_the_piles():
    (ruling,) = rule(*flips("7H", "2C"), play(2, S, N, "JS"), illegal_play="take_piles")
    assert ruling.picks_up == {S: 3}


@pytest.mark.parametrize(
    ("t", "player", "card", "ruling"),
    [
        (2.3, S, "6S", "sent_back"),
        (2.31, S, "6S", "illegal"),
        (2.1, N, "6S", "illegal"),
        (2.1, S, "JS", "illegal"),
        (2.1, S, "9S", "legal"),
    ],
)
def test_the_upper_of_two_cards_that_race_for_a_pile_is_sent_back(t, player, card, ruling):
    assert names(*flips("7H", "2C"), play(2, N, N, "8S"), play(t, player, N, card)) == ["legal", ruling]


def test_a_card_cannot_have_landed_after_it_was_seen():
    assert names(*flips("7H", "2C"), play(2, N, N, "8S"), play(2.1, S, N, "6S", after=3)) == ["legal", "sent_back"]


def test_a_card_sent_back_can_be_played_again():
    moves = [*flips("7H", "5C"), play(2, N, N, "8S"), play(2.1, S, N, "6S"), play(3, S, S, "6S"), play(4, N, N, "9S")]
    assert names(*moves) == ["legal", "sent_back", "legal", "legal"]


def test_the_last_card_wins_even_if_it_makes_a_match():
    rulings = rule(*south_down_to_one_card(), play(40, S, N, "KD"), slap(40.3, N))
    assert [(ruling.ruling, ruling.player) for ruling in rulings[-2:]] == [("legal", S), ("win", S)]


@pytest.mark.parametrize("watched", [False, True])
def test_a_wrong_last_card_goes_back_and_does_not_win(watched):
    moves = [*south_down_to_one_card(), play(40, S, N, "AS")]
    assert rule(*moves, watched=watched)[-1].reason == "wrong_last_card"
    moves += [TakeBack(t=41, player=S, cards=["AS"]), play(42, S, S, "AS")]
    assert names(*moves, watched=watched)[-2:] == ["legal", "win"]


def test_saying_so_does_not_win_with_a_wrong_last_card():
    moves = [*south_down_to_one_card(), play(40, S, N, "5S"), Answer(t=44, player=S, out_of_cards=True)]
    assert rule(*moves, watched=True)[-1].reason == "last_card_goes_back"


def test_a_last_card_laid_after_a_false_slap_does_not_escape_the_piles():
    assert names(*south_down_to_one_card(), slap(39.9, S), play(40, S, N, "KD"))[-2:] == ["false_slap", "legal"]


def test_a_given_card_counts_against_the_giver():
    referee = Judge(Start())
    referee.take(Flip(t=1, pile=N, card="7H"))
    referee.take(Flip(t=1, pile=S, card="2C", giver=N))
    assert referee.table.cards_left == {N: 24, S: 26}


def test_when_both_hands_run_out_each_takes_their_own_pile():
    clubs, hearts = DECK[:13], DECK[26:39]
    runs = [play(2 + n, who, who, card) for who, suit in ((N, clubs), (S, hearts)) for n, card in enumerate(suit[1:])]
    (race,) = rule(*flips("AC", "AH"), *runs, *flips("5C", "5H", t=30), slap(31, N))[24:]
    assert race.picks_up == {S: 2}


def test_a_flip_although_a_play_existed_is_noted():
    (ruling,) = rule(*flips("7H", "2C"), Row(t=2, player=S, piles=[["8S"]]), *flips("JH", "4C", t=5))
    assert (ruling.ruling, ruling.text) == ("noted", "Flipped although south could play the 8")


def test_a_fifth_pile_and_a_mixed_stack_are_announced_once():
    piles = [["2S", "3S"], ["4S"], ["5S"], ["6S"], ["7S"]]
    rulings = rule(Row(t=1, player=N, piles=piles), Row(t=2, player=N, piles=piles))
    assert [ruling.reason for ruling in rulings] == ["fifth_pile", "mixed_stack"]


def test_a_race_can_be_awarded_for_a_missing_call():
    moves = [*flips("7H", "7C"), slap(2, N), slap(2.1, S), Award(t=4, player=S), *flips("7H", "2C", t=8)]
    assert [(ruling.player, ruling.picks_up) for ruling in rule(*moves)] == [(N, {S: 2}), (S, {N: 2})]


def test_a_written_pick_up_outweighs_the_ruled_one():
    moves = [*flips("7H", "7C"), slap(2, N), PickUp(t=4, player=N), *flips("2H", "7C", t=8)]
    with pytest.raises(ImpossibleMoveError, match="north holds it"):
        rule(*moves)


@pytest.mark.parametrize("hints", [False, True])
def test_a_live_match_is_hinted_at_only_for_beginners(hints):
    referee = Judge(Start(rules=Rules(hints=hints)))
    for move in flips("7H", "7C"):
        referee.take(move)
    assert (referee.hint, referee.rulings) == (hints, [])
