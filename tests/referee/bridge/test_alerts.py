from datetime import datetime
from pathlib import Path

import pytest
from endplay.parsers import pbn
from pydantic import ValidationError

from referee.bridge.game import Bridge
from referee.bridge.pbn.judge import judge_pbn
from referee.bridge.seats import Seat
from referee.game import Played
from referee.moves import ImpossibleMoveError

BOARD = (Path(__file__).parent / "board.pbn").read_text()


def listed(alerts):
    return [(each.player, str(each.call), each.explanation) for each in alerts]


@pytest.fixture
def table(sit):
    table = sit()
    table.bid("1C P 1D P 2C")
    assert table.enter("alert", player="N", call="1c", explanation=" Stark,\n16+ hp ") == []
    return table


def test_an_alert_is_for_its_player_and_the_opponents_and_not_for_partner(table):
    assert [seat for seat in Seat if table.scene.alerts_for(seat)] == ["N", "E", "W"]
    assert listed(table.scene.alerts.values()) == [("N", "1C", "Stark, 16+ hp")]


def test_an_alert_can_be_replaced_or_withdrawn_and_goes_with_a_call_that_is_undone(table):
    table.enter("alert", player="N")
    table.enter("alert", player="S", explanation="weak")
    table.enter("alert", player="S", explanation="0 to 7")
    table.enter("alert", player="N", call="1C", withdrawn=True)
    assert listed(table.scene.alerts.values()) == [("S", "1D", "0 to 7"), ("N", "2C", "")]
    table.enter("undo", player="N")
    table.bid("2C")
    assert listed(table.scene.alerts.values()) == [("S", "1D", "0 to 7")]


def test_an_alert_that_cannot_be_is_refused_with_the_cause(table):
    with pytest.raises(ImpossibleMoveError, match="South has made no such call"):
        table.enter("alert", player="S", call="1C")
    for explanation in ("x" * 201, "\x1b[2J"):
        with pytest.raises(ValidationError, match="at most 200 printable characters"):
            table.enter("alert", player="S", explanation=explanation)


def test_without_its_alerts_a_corrected_board_has_the_same_rulings(table):
    table.bid("P")
    table.enter("fix", number=6, to={"explanation": "secret"})
    table.enter("fix", number=7, to={"call": "X"})
    table.enter("add", move={"t": 9, "event": "alert", "player": "S", "explanation": "secret"})
    table.enter("drop", number=8)
    game = Bridge(table.start)
    moves = game.without_secrets(table.follower.history.moves)
    assert [move.event for move in moves] == [*["call"] * 6, "fix"]
    assert game.judge(moves) == table.judge.rulings


def test_alerts_go_to_pbn_notes_that_endplay_and_our_own_judge_read_back(table):
    table.enter("alert", player="S")
    table.enter("alert", player="N", explanation='5+ ♣; {or} "långa" =1= \\')
    table.bid("P P P")
    table.play("E", "2H 3H 4H 5H")
    written = Bridge.writers["pbn"]([Played(table.judge, datetime(2026, 3, 1))]).decode()
    assert '1C =1= Pass 1D =2= Pass\r\n2C =3= Pass Pass Pass\r\n[Note "1:Stark, 16+ hp"]\r\n' in written
    (ours,) = judge_pbn(written)
    assert (ours.error, ours.contract, ours.alerts) == (None, "2C", list(table.scene.alerts.values()))
    table.enter("alert", player="N", explanation="natural")
    (theirs,) = pbn.loads(Bridge.writers["pbn"]([Played(table.judge, datetime(2026, 3, 1))]).decode())
    assert [call.announcement for call in theirs.auction[:5:2]] == ["Stark, 16+ hp", "Alert", "natural"]


@pytest.mark.parametrize(
    "text",
    [
        BOARD.replace("1S Pass", '1S =1=\n[Note "1:five"]\nPass'),
        BOARD.replace("1S Pass", "1S!=01=Pass").replace("[Play", '[note "1 :  five "]\n[Play'),
        BOARD.replace("1S Pass", "1S =2= =1= Pass") + '[Note "1:five"]\n[Note "2:Alert."]\n',
        BOARD.replace("1S Pass", '1S =1= [Note "1:five"] Pass').replace("S4 SK", "S4 =1= SK") + '[Note "1:a card"]',
    ],
    ids=lambda _: "",
)
def test_a_pbn_note_explains_its_call_however_it_is_written(text):
    (verdict,) = judge_pbn(text)
    assert verdict.text == "Board 2: 4S by South, 12 tricks, NS +680\n    South's 1♠: five"
    assert verdict.as_json()["alerts"] == [{"player": "S", "call": "1S", "explanation": "five"}]
