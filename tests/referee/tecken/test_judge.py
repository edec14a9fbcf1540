import json
from pathlib import Path

import pytest

from referee.cards import DECK
from referee.transcript import TranscriptError, judge_transcript

EXAMPLE = (Path(__file__).parent / "game.jsonl").read_text(encoding="utf-8")
SCORE_CARDS = [card for card in DECK if card.rank not in "JQKA"]
QUEENS, KINGS, NO_SET = "QC QD QH QS", "KC KD KH JK", "JC JD JH AS"


class Table:
    """Writes a transcript. Each move comes five seconds after the last, unless it says otherwise."""

    def __init__(self, **start):
        self.t, self.lines = 0, [json.dumps({"event": "start", "game": "tecken", **start})]

    def do(self, event, after=5, **fields):
        self.t += after
        self.lines.append(json.dumps({"t": self.t, "event": event, **fields}))
        return self

    def race(self, *slaps):
        """Each slap is a team, a pile and the seconds since the slap before."""
        self.do("lap")
        for team, pile, after in slaps:
            self.do("slap", after, team=team, pile=pile)
        return self

    def show(self, team, cards):
        return self.do("show", team=team, cards=[None if card == "?" else card for card in cards.split()])

    def guess(self, team, times=1, right=True):
        for _ in range(times):
            self.do("guess", team=team, right=right)
        return self

    def take(self, team, cards):
        for card in cards:
            self.do("take", team=team, card=card)
        return self

    def said(self, *kinds):
        return [ruling.text for ruling in judge_transcript(self.lines) if ruling.ruling in kinds]


def test_the_example_reads_as_sentences_however_it_is_typed():
    assert [ruling.text for ruling in judge_transcript(EXAMPLE.splitlines())] == [
        "Röd shows a set: Q♥ Q♠ Q♦ 10♠",
        "Only Röd slapped the left pile; Röd takes 1 card",
        "Blå slapped the right pile first by 40.0 ms; Blå takes 1 card",
        "Röd scores 7♥: Röd 7, Blå 0",
        "Blå scores 10♣: Röd 7, Blå 10",
        "Blå guessed the sign wrongly; Röd takes 2 cards",
        "Röd scores 2♦: Röd 9, Blå 10",
        "Röd, which card did you take?",
    ]
    start, *moves = EXAMPLE.splitlines()
    typed = [*reversed([move.upper().replace("FALSE", "false") for move in moves]), start.replace("tecken", "Tecken")]
    assert judge_transcript(typed) == judge_transcript([start, *moves])


def test_slaps_are_void_until_the_first_lap_of_each_round_is_over():
    table = Table().do("slap", team="red", pile="left").race(("blue", "left", 1)).show("blue", QUEENS)
    assert table.do("slap", team="blue", pile="right").said("void") == [
        f"{team} slapped before everyone had taken and passed a card" for team in ("red", "blue")
    ]


@pytest.mark.parametrize(
    ("cards", "ruling"),
    [
        (QUEENS, "set"),
        ("KC KD KH joker", "set"),
        ("AC QC QD QH QS", "set"),
        ("QC QD QH QS ?", "set"),
        (NO_SET, "no_set"),
        ("QC QD KH KS JK", "no_set"),
        ("", "no_set"),
        ("QC QD QH", "unsure"),
        ("QC QD QH AS ?", "unsure"),
    ],
)
def test_a_set_is_four_of_a_rank_or_three_and_the_joker(cards, ruling):
    assert judge_transcript(Table().race(("red", "left", 1)).show("red", cards).lines)[0].ruling == ruling


def test_a_pile_unslapped_after_two_seconds_pays_nobody():
    in_time, late = (Table().race(("red", "left", 1), ("red", "right", gap)).show("red", QUEENS) for gap in (2, 2.01))
    assert in_time.said("pile")[1] == "Only red slapped the right pile; red takes 1 card"
    assert late.said("void", "pile")[::2] == [
        "red slapped more than 2 s after the first slap",
        "Nobody slapped the right pile within 2 s, so it pays nobody",
    ]


def test_if_nobody_shows_a_set_the_team_that_slapped_first_forfeits():
    table = Table().race(("red", "left", 1), ("blue", "right", 0.1)).show("red", NO_SET)
    assert table.said("pile", "forfeit") == ["Nobody showed a set, and red slapped first; blue takes 2 cards"]
    assert table.show("blue", QUEENS).said("forfeit") == []


def test_nobody_forfeits_after_a_dead_heat_or_without_being_heard():
    table = Table().race(("red", "left", 1), ("blue", "right", 0.001)).show("red", "")
    assert table.said("forfeit", "unsure") == ["blue, do you have a set?"]
    assert table.show("blue", "").said("forfeit")[0].endswith("1.0 ms apart: neither forfeits")


def test_a_dead_heat_goes_to_the_team_with_the_set_and_to_nobody_if_both_have_one():
    table = Table().race(("red", "left", 1), ("blue", "left", 0.002)).show("blue", QUEENS)
    slaps = "The slaps on the left pile were 2.0 ms apart, and "
    assert table.said("dead_heat") == [slaps + "blue has the set; blue takes 1 card"]
    assert table.show("red", KINGS).said("dead_heat") == [slaps + "both teams have a set"]


def test_a_house_rule_sets_the_dead_heat():
    table = Table(rules={"tie_ms": 50}).race(("red", "left", 1), ("blue", "left", 0.04)).show("blue", QUEENS)
    assert table.said("dead_heat")


def test_naming_the_sign_wins_two_cards():
    assert Table().guess("red").said("guess") == ["red found the sign, which must be replaced; red takes 2 cards"]


def test_when_one_pile_runs_out_the_other_is_split():
    table = Table().guess("red", 16)
    assert table.race(("red", "left", 1)).show("red", QUEENS).said("noted") == []
    assert table.race(("red", "left", 1)).show("red", QUEENS).said("noted") == ["One pile has run out: split the other"]


def test_with_a_ten_as_joker_a_single_last_card_goes_to_the_first_slap():
    table = Table(joker="TS").guess("red", 17).race(("blue", "right", 1), ("red", "left", 0.1)).show("red", QUEENS)
    assert table.said("noted", "pile") == [
        "One card is left: it goes to the first slap",
        "blue slapped the last card first by 100.0 ms; blue takes 1 card",
    ]


def test_the_game_ends_when_the_piles_are_empty_and_every_card_won_has_been_read():
    table = Table().guess("red", 9).guess("blue", 9).take("red", SCORE_CARDS[:18]).take("blue", SCORE_CARDS[18:-1])
    assert table.take("blue", [None]).said("unsure", "win", "draw") == ["blue, which card did you take?"]
    assert table.take("blue", SCORE_CARDS[-1:]).said("win", "draw") == ["The game is a draw: red 108, blue 108"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (Table(joker="9S"), "joker: should be JK or a ten"),
        (Table(teams=["Red", "red"]), "different names"),
        (Table().do("flip"), "event: should be start, lap, slap"),
        (Table().guess("green"), "unknown team 'green': this game has red and blue"),
        (Table().race(("red", "middle", 1)), "pile: should be 'left' or 'right'"),
        (Table().race(("red", "left", 1)).do("lap"), "red must first show a set"),
        (Table().show("red", "QC QC QH QS"), "QC is in two places"),
        (Table().race(("red", "left", 1)).show("red", NO_SET).show("blue", "AS AH AD AC"), "AS is in two places"),
        (Table(joker="TS").show("red", KINGS), "JK is not in the playing pack"),
        (Table().take("red", ["2C"]), "red has won no card"),
        (Table(joker="TS").guess("red").take("red", ["TS"]), "TS is not in the score piles"),
        (Table().guess("red").take("red", ["2C", "2C"]), "2C has already been taken"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_impossible_line_is_named_with_its_cause(table, cause):
    with pytest.raises(TranscriptError, match=f"^line {len(table.lines)}: .*{cause}"):
        judge_transcript(table.lines)
