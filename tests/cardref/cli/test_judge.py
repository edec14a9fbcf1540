import json
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[2] / "referee"
BOARD = (SAMPLES / "bridge" / "board.pbn").read_text()


def printed(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_tecken_transcript_is_judged(cardref):
    path = SAMPLES / "tecken" / "game.jsonl"
    assert "Blå slapped the right pile first by 40.0 ms" in cardref("judge", path).stdout
    assert printed(cardref("judge", path, "--json"))[2]["takes"] == {"Blå": 1}


def test_a_bridge_transcript_is_judged(cardref):
    path = SAMPLES / "bridge" / "board.jsonl"
    assert "East revoked in trick 1, playing 2♣ while holding 5♥" in cardref("judge", path).stdout
    assert [ruling["score_ns"] for ruling in printed(cardref("judge", path, "--json")) if "score_ns" in ruling] == [
        -100,
        620,
    ]


def test_a_bad_board_fails_the_command_once_the_rest_are_judged(cardref, tmp_path):
    path = tmp_path / "CLUB.PBN"
    path.write_text(BOARD.replace("2C", "2Z") + "\n" + BOARD.replace("Friday", "Léa"), encoding="latin-1")
    result = cardref("judge", path, "--json")
    assert result.exit_code == 1
    assert result.stderr.startswith(f"Error: {path}: line 11: unknown call '2Z'")
    assert [(board["score_ns"], "error" in board) for board in printed(result)] == [(None, True), (680, False)]


def test_a_file_with_no_boards_is_refused(cardref, tmp_path):
    (tmp_path / "empty.pbn").write_text("% PBN 2.1\n")
    result = cardref("judge", tmp_path / "empty.pbn")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "has no boards" in result.stderr


def test_real_tournaments_have_two_revokes_and_two_faulty_tags(cardref, shared):
    results = [cardref("judge", path, "--json") for path in sorted((shared / "bridge").iterdir())]
    boards = [board for result in results for board in printed(result)]
    assert (len(boards), {result.exit_code for result in results}) == (552, {0})
    assert [(board["board"], board["room"], each) for board in boards for each in board["irregularities"]] == [
        ("5", "Closed", {"kind": "revoke", "player": "S", "trick": 8}),
        ("21", "Open", {"kind": "revoke", "player": "N", "trick": 5}),
    ]
    faults = [(board["board"], each["tag"]) for board in boards for each in board["disagreements"]]
    assert faults == [("2", "Vulnerable"), ("10", "Result")]
    assert sum(board["contract"] is not None for board in boards) == 521
    assert [board["board"] for board in boards if board["score_ns"] is None] == ["7"]


@pytest.mark.parametrize(
    "board", [BOARD, BOARD[: BOARD.index("[Play")], BOARD[: BOARD.index("C9 C3")] + "\n"], ids=range(3)
)
@pytest.mark.parametrize("gap", ["", "\n"])
def test_what_a_deal_generator_signs_off_with_changes_no_board(cardref, tmp_path, board, gap):
    (tmp_path / "clean.pbn").write_text(board)
    (tmp_path / "signed.pbn").write_text(f"{board}{gap}Tried 1873 deals\nKept 1\n")
    clean, signed = (cardref("judge", tmp_path / name, "--json") for name in ("clean.pbn", "signed.pbn"))
    assert (signed.exit_code, signed.stdout) == (0, clean.stdout)


@pytest.mark.parametrize(
    ("start", "moves", "cause"),
    [
        ({"board": 1000}, [], "less than or equal to 999"),
        ({"north": "Bo\u202e"}, [], "invisible"),
        ({}, [{"event": "call", "player": "N", "call": "1C"}] * 3001, "at most 3000 moves"),
        ({}, [{"event": "drop", "number": 1}] * 201, "at most 200 corrections"),
    ],
    ids=range(4),
)
def test_a_board_beyond_the_limits_is_refused(cardref, tmp_path, start, moves, cause):
    lines = [{"event": "start", "game": "bridge", **start}, *moves]
    (tmp_path / "board.jsonl").write_text("\n".join(json.dumps({"t": t, **line}) for t, line in enumerate(lines)))
    result = cardref("judge", tmp_path / "board.jsonl")
    assert (result.exit_code, cause in result.stderr) == (1, True)
