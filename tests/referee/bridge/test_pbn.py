import re
from pathlib import Path

import pytest

from referee.bridge.pbn.judge import judge_pbn
from tests.referee.dice import rolled

BOARD = (Path(__file__).parent / "board.pbn").read_text()
CLAIMED = BOARD[: BOARD.index("C9 C3")] + "*\n"
REVOKE = CLAIMED.replace("S5 SQ", "H3 SQ")


def one(text):
    (verdict,) = judge_pbn(text)
    return verdict.as_json() | {"line": None}


def without(text, *names):
    return re.sub(rf"\[({'|'.join(names)}) [^[]*", "", text)


def test_a_board_gets_its_contract_tricks_and_score():
    verdict = one(BOARD)
    assert verdict["text"] == "Board 2: 4S by South, 12 tricks, NS +680"
    assert "".join(verdict["trick_winners"]) == "SNNSSSSNNNESS"
    assert verdict["points"] == {"N": 12, "E": 9, "S": 18, "W": 1}


@pytest.mark.parametrize(
    "text",
    [
        BOARD.lower(),
        BOARD.replace("\n", "\r\n"),
        BOARD.replace("\n", "\r"),
        BOARD.replace("\n", "\n\n"),
        BOARD.replace("\n", " "),
        "% PBN 2.1 {\nFriday's results\n\n" + BOARD,
        BOARD.replace("Friday's", 'The "Friday" {; ] \\"'),
        BOARD.replace("1S Pass", '1S! $3 ; natural {\n[Note "1:five"]\n{a {\n\nlong one} p'),
        BOARD.replace("[Play", '{\n[Board "9"]\n}[Play'),
        BOARD.replace("Pass Pass Pass", "AP"),
        BOARD.replace('[Auction "E"]', '[Auction "W"] - -'),
        BOARD.replace("HT", "H10").replace("QJT9", "QJ109"),
        BOARD.replace('"12"', '"EW 1"').replace("NS 680", "EW -680"),
        BOARD.replace("NS 680", "+680"),
        BOARD.replace("54.T932.8543.JT9", "-"),
        BOARD.replace("S4 SK", "^R S4 SK").replace("3S", "^I 3S").replace("S3\n", "^L S3\n"),
        BOARD + '[OptimumResultTable "Declarer;Result\\2R"]\nN 7\n',
        without(BOARD, "Dealer", "Vulnerable", "Declarer", "Contract", "Result", "Score", "Deal"),
    ],
    ids=lambda _: "",
)
def test_a_board_as_programs_and_people_write_it_is_judged_like_a_clean_one(text):
    assert one(text) == one(BOARD)


@pytest.mark.parametrize("gap", ["", "\n", " \n\n", "\x1a\ufeff% PBN 2.1\n"])
def test_a_record_can_take_values_from_those_before_it(gap):
    first = BOARD.replace('"NS"', '"##All"').replace("NS 680", "")
    second = re.sub('Deal ".*"', 'Deal "#"', without(REVOKE, "Vulnerable"))
    before, verdict = judge_pbn(first + gap + second)
    assert before.error is None
    assert (verdict.vulnerability, len(verdict.irregularities)) == ("All", 2)


def test_a_revoke_is_found_from_the_deal_without_a_mark():
    assert one(REVOKE)["irregularities"][0] == {"kind": "revoke", "player": "W", "trick": 3}
    assert one(without(REVOKE, "Deal"))["irregularities"] == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (BOARD.replace("3S", "1S"), {"kind": "insufficient_bid", "player": "S", "call": "1S"}),
        (BOARD.replace("1S Pass", "1S ^S"), {"kind": "call_out_of_turn", "player": "N", "call": "2C"}),
        (BOARD.replace('"E"]\nPass', '"S"]\n'), {"kind": "call_out_of_turn", "player": "S", "call": "1S"}),
        (without(BOARD, "Play") + '[Play "E"] HK *', {"kind": "lead_out_of_turn", "player": "E", "trick": 1}),
        (CLAIMED.replace("SK", "^L SK"), {"kind": "lead_out_of_turn", "player": "N", "trick": 2}),
    ],
    ids=lambda _: "",
)
def test_the_order_of_calls_and_leads_is_checked(text, found):
    assert one(text)["irregularities"] == [found]


def test_tricks_come_from_a_complete_play_and_otherwise_from_the_result():
    assert one(BOARD.replace('"12"', '"10"'))["tricks"] == 12
    assert one(CLAIMED.replace('"12"', '"10"'))["tricks"] == 10
    assert one(without(CLAIMED, "Result"))["score_ns"] is None


def test_after_a_trick_with_a_card_missing_no_winner_or_revoke_is_guessed():
    verdict = one(BOARD.replace("S4 SK", "S4 -"))
    assert (verdict["trick_winners"], verdict["irregularities"], verdict["score_ns"]) == (["S"], [], 680)


def test_without_a_complete_auction_there_is_no_contract_and_the_tags_give_the_score():
    for text in (without(BOARD, "Auction"), BOARD.replace("Pass Pass Pass", "Pass *")):
        assert [one(text)[key] for key in ("contract", "declarer", "score_ns")] == [None, None, 680]


def test_a_board_that_is_passed_out_scores_nothing():
    verdict = one('[Board "1"]\n[Declarer "N"]\n[Result "-"]\n[Auction "N"]\nAP')
    assert (verdict["contract"], verdict["declarer"], verdict["score_ns"]) == ("Pass", None, 0)


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ('"4S"', '"4Sx"', "The Contract tag says '4Sx', but the auction gives 4S"),
        ('Declarer "S"', 'Declarer "N"', "The Declarer tag says 'N', but the auction gives South"),
        ('"12"', '"11"', "The Result tag says '11', but NS won 12 of the 13 tricks played"),
        ("NS 680", "EW 680", "The Score tag says 'EW 680', but EW score -680"),
        ("NS 680", "60%", "The Score tag says '60%', but NS score 680"),
        ('"NS"', '"Both"', "The Vulnerable tag says 'Both', but board 2 has NS"),
        ('"2"', '"5"', "The Dealer tag says 'E', but North deals board 5"),
        ("[Score", '[Result "9"]\n[Score', "The Result tag says '12', but another on line 9 says '9'"),
    ],
)
def test_a_tag_that_disagrees_is_reported(old, new, text):
    verdict = one(BOARD.replace(old, new))
    assert ([each["text"] for each in verdict["disagreements"]], verdict["score_ns"]) == ([text], 680)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("KQ2", "KQ", 5, "North has 12 cards"),
        ("KQ2", "KQQ", 5, "North has Q♠ twice"),
        ("KQ2", "KQ3", 5, "3♠ belongs to North, not to South"),
        ('"NS"', '"Us"', 4, "should be None, NS, EW or All"),
        ('"12"', '"+2"', 8, "number of tricks"),
        ('"4S"]', '"4S', 7, "not a whole tag"),
        ("2C", "8C", 11, "unknown call '8C'"),
        ("2C", "2C {natural", 11, "never closed"),
        ("2C", "2C" + " X" * 400, 11, "at most 400 calls"),
        ("S4 SK", "S1 SK", 16, "unknown card 'S1'"),
        ("S4 SK", "SK S4", 16, "K♠ belongs to North, not to West"),
        ("S5 SQ", "S4 SQ", 17, "4♠ was already played in trick 2"),
        ("HK SJ", "HK SJ SA", 27, "more than 13 tricks"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_board_is_named_with_its_line_and_the_rest_are_judged(old, new, line, cause):
    bad, good = judge_pbn(BOARD.replace(old, new) + "\n" + BOARD.replace("2C", "2C {natural}"))
    assert bad.error.startswith(f"line {line}: ")
    assert cause in bad.error
    assert (bad.board, bad.score_ns, good.score_ns) == ("2", None, 680)


@rolled(200)
def test_no_damage_to_one_board_crashes_the_judge_or_loses_the_next(rng):
    text = BOARD
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(["", *'[]{}"#^-*+;%\n 0XS²ß', "AP", "^L"]) + text[at + rng.randint(0, 4) :]
    verdicts = [verdict.as_json() for verdict in judge_pbn(f"{text}\n\n{BOARD}")]
    assert verdicts[-1]["score_ns"] == 680, text
