"""The rules of Stress that are about flips, rows and picking up, and the handicap."""

from pathlib import Path

import pytest

from referee.piles.corrections import Fix
from referee.piles.history import judged
from referee.piles.moves import Answer, Flip, Handicap, PickUp, Play, Row, Slap, TakeBack
from referee.stress.game import Start, Stress
from referee.transcript import judge_transcript
from tests.referee.dice import rolled

N, S = "north", "south"
ROWS = [
    Row(t=0.5, player=N, piles=[["2S"], ["9S"], ["JS"], ["KS"]]),
    Row(t=0.5, player=S, piles=[["5D"], ["9D"], ["JD"], ["KD"]]),
]
FLIP = [Flip(t=1, pile=N, card="4H"), Flip(t=1, pile=S, card="7C")]
MATCH = [Flip(t=1, pile=N, card="7H"), Flip(t=1, pile=S, card="7C")]
RACE = [*MATCH, Slap(t=2, player=N), Slap(t=2.1, player=S)]


def play(t, card="5S", player=N, **more):
    return Play(t=t, player=player, pile=N, cards=[card], **more)


def second(t, **more):
    return Flip(t=t, pile=S, card="9C", **more)


def said(moves, **start):
    return [f"{each.reason} {each.player}" for each in judged(Start(**start), moves).judge.rulings]


OFFENCES = [
    ([FLIP[0], play(1.4), second(1.8)], ["before_the_flip north"]),
    ([FLIP[0], play(4), second(6)], ["before_the_flip north"]),
    ([FLIP[0], play(1.4)], ["before_the_flip north"]),
    ([FLIP[0], play(1.4), second(1.8), play(3)], ["before_the_flip north", "fits north"]),
    ([FLIP[0], play(1.4, after=1.3), second(1.8, after=1.5)], ["before_the_flip north"]),
    ([FLIP[0], second(2.01)], ["flipped_late south"]),
    ([FLIP[0], play(4), play(9, "6S")], ["flipped_alone north", "fits north", "fits north"]),
    ([FLIP[0], play(1.4, after=1.3)], ["flipped_alone north", "fits north"]),
    ([Row(t=0, player=S, piles=[["5D"], ["9D"], ["JD"]]), *FLIP], ["short_row south"]),
    ([*ROWS, *FLIP, play(2)], ["from_the_hand north"]),
    ([*FLIP, play(2, after=1.9, taken_from="hand")], ["from_the_hand north"]),
    ([*ROWS, *FLIP, play(2, "5D")], ["from_the_other_row north"]),
    ([*RACE, PickUp(t=4, player=N, pile=N), PickUp(t=5, player=N, pile=S)], ["faster north", "wrong_pick_up north"]),
    ([*FLIP, PickUp(t=4)], ["early_pick_up north"]),
    ([FLIP[0], Flip(t=1, pile=S, card="7C", giver=N)], ["needless_gift south"]),
]


@pytest.mark.parametrize(("moves", "rulings"), OFFENCES)
def test_each_offence_has_its_ruling(moves, rulings):
    assert said(moves) == rulings


@pytest.mark.parametrize("moves", [moves for moves, _ in OFFENCES])
def test_a_game_of_version_1_keeps_the_rulings_that_it_had(moves):
    if moves[-1] not in (play(2, "5D"), play(3)):  # These two were refused.
        assert {each.split()[0] for each in said(moves, version=1)} <= {"fits", "faster"}


@pytest.mark.parametrize(
    "moves",
    [
        [FLIP[0], second(2), play(3)],
        [FLIP[0], second(3, after=1.5), play(4)],
        [FLIP[0], play(1.4, after=1.3), second(1.8, after=1.2)],
        [Row(t=0, player=S, piles=[["5D"]], whole=False), *FLIP, play(2)],
        [*ROWS, *FLIP, play(2, after=1.9)],
        [Row(t=0, player=N, piles=[["2S"], ["2D"], ["JS"], ["KS"]]), *FLIP, play(2)],
        [*ROWS, *FLIP, play(2), Fix(t=9, at=2, cards=["5S"])],
    ],
)
def test_what_is_not_certain_or_has_been_put_right_is_no_offence(moves):
    assert said(moves) == ["fits north"]


def test_late_flips_can_match():
    assert said([MATCH[0], Flip(t=5, pile=S, card="7C"), Slap(t=6, player=S)]) == [
        "flipped_late south",
        "lone_slap south",
    ]


def test_the_counts_follow_the_table():
    def left(*moves):
        return list(judged(Start(), moves).judge.table.cards_left.values())

    assert left(*RACE, PickUp(t=4, player=N)) == [27, 25]
    assert left(*ROWS, *FLIP, play(2, "5D")) == [25, 24]
    assert left(*ROWS, *FLIP, play(2, "5D"), TakeBack(t=3, player=N, cards=["5D"])) == [25, 25]


@pytest.mark.parametrize(
    ("south_at", "ruling"),
    [(1.9, "faster south"), (2.05, "faster_by_handicap south"), (2.1, "level_by_handicap None"), (2.2, "faster north")],
)
def test_a_handicap_shows_only_in_a_race_that_it_decides(south_at, ruling):
    moves = [*MATCH, Slap(t=2, player=N), Slap(t=south_at, player=S)]
    assert said(moves, handicap=Handicap(player=S, ms=100)) == [ruling]


def test_a_handicap_in_cards_is_dealt_shown_in_the_win_and_follows_its_player():
    start = Stress.asked_for({"north": "Åsa", "south": "Bo", "handicap": {"player": "south", "cards": "4"}})
    assert judged(start, []).judge.table.cards_left == {"Åsa": 30, "Bo": 22}
    assert "handicap of 4 cards" in judged(start, [Answer(t=1, player="Bo", out_of_cards=True)]).judge.result.text
    assert Stress(start).with_names(["Bo", "Åsa"]).handicap.player == "Bo"
    assert Stress(start).with_names(["Åsa", "Bosse"]).handicap.player == "Bosse"


@rolled(60)
def test_a_race_with_a_handicap_is_one_without_in_which_the_other_slaps_later(rng):
    ms, apart_ms = rng.randrange(300), rng.randrange(-400, 400)

    def race(later_ms, **start):
        slaps = [Slap(t=3, player=S), Slap(t=3 + (apart_ms + later_ms) / 1000, player=N)]
        (ruling,) = judged(Start(**start), [*MATCH, *slaps]).rulings
        return ruling.ruling, ruling.player, ruling.picks_up

    assert race(0, handicap=Handicap(player=S, ms=ms)) == race(ms)


def test_a_stored_transcript_of_version_2_gives_its_rulings():
    lines = (Path(__file__).parents[2] / "fixtures/transcripts-2/stress.jsonl").read_text("utf-8").splitlines()
    reasons = ["before_the_flip", "from_the_hand", "fits", "faster_by_handicap", "wrong_pick_up"]
    assert [ruling.reason for ruling in judge_transcript(lines)] == reasons
