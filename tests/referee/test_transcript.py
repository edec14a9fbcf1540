import json
from pathlib import Path

import pytest

from referee.transcript import TranscriptError, judge_transcript

CASES = sorted((Path(__file__).parent / "cases").glob("*.jsonl"))
OPENING = [
    '{"t": 0, "event": "start", "game": "stress", "players": ["Åsa", "Bo"]}',
    '{"t": 1, "event": "flip", "pile": "Åsa", "card": "9H"}',
    '{"t": 1, "event": "flip", "pile": "Bo", "card": "2C"}',
]
PLAY = '{"t": 2, "event": "play", "player": "Bo", "pile": "Åsa", "cards": ["TH"]}'


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_a_known_case_gets_its_rulings(case):
    expected = json.loads(case.with_suffix(".expected.json").read_text())
    rulings = [ruling.as_json() for ruling in judge_transcript(case.read_text().splitlines())]
    assert [{key: ruling[key] for key in want} for want, ruling in zip(expected, rulings, strict=True)] == expected


@pytest.mark.parametrize(
    "lines",
    [
        [PLAY, *reversed(OPENING)],
        ["Friday's final", "// a close one", "", *OPENING, "  ", PLAY + ","],
        [*OPENING, '{"T": "2", "Event": "Play", "Player": "BO ", "Pile": "åsa", "Cards": ["10♥"]}'],
        [*OPENING, PLAY.replace('"Bo"', "“Bo”")],
        [*OPENING, PLAY.replace("Å", "A\u030a")],
    ],
)
def test_a_transcript_as_people_type_it_is_judged_like_a_clean_one(lines):
    assert judge_transcript(lines) == judge_transcript([*OPENING, PLAY])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (PLAY.replace("TH", "1X"), "cards: unknown card '1X'"),
        (PLAY.replace("TH", "JK"), "without jokers"),
        (PLAY.replace("TH", "2C"), "2C is in two places: it already lies on Bo's pile"),
        (PLAY.replace('"TH"', '"TH", "10h"'), "TH is in two places"),
        (PLAY.replace('"Bo"', '"Cia"'), "unknown player 'Cia': this game has Åsa and Bo"),
        (PLAY.replace('"cards"', '"crads"'), "crads: is not a known key"),
        (PLAY.replace('"t": 2, ', ""), "t: is missing"),
        (PLAY.replace("2", "NaN"), "t: should be a finite number"),
        (PLAY.replace("2", "-2"), "t: should be greater than or equal to 0"),
        (PLAY.replace('"play"', '"dance"'), "event: should be start, flip"),
        (PLAY[:-9], "not valid JSON"),
        ("[1, 2]", "should be one move"),
        ("[" * 1500, "too long"),
        (OPENING[0], "a second start"),
        ('{"t": 2, "event": "take_back", "player": "Bo", "cards": ["5S"]}', "on neither pile"),
        ('{"t": 2, "event": "award", "player": "Bo"}', "no race to award"),
    ],
)
def test_an_impossible_line_is_named_with_its_cause(line, cause):
    with pytest.raises(TranscriptError, match=r"^line 4: ") as error:
        judge_transcript([*OPENING, line])
    assert cause in str(error.value)


def test_two_cards_on_one_pile_at_one_time_are_not_put_in_a_guessed_order():
    with pytest.raises(TranscriptError, match="which was first"):
        judge_transcript([*OPENING, PLAY, PLAY.replace("TH", "JH")])


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ('"rules": {"tie_ms": 101}', "rules.tie_ms: should be less than or equal to 100, not 101"),
        ('"players": ["Bo", "bo"]', "different names"),
        ('"version": 3', "version: should be 1 or 2"),
        ('"game": "whist"', "game: should be 'bridge' or 'speed' or 'stress'"),
    ],
)
def test_a_wrong_start_is_explained(start, cause):
    with pytest.raises(TranscriptError, match=cause):
        judge_transcript([f'{{"t": 0, "event": "start", {start}}}'])
