"""What the live loop, the archive and the routes do for every game but Stress."""

import json
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from cardref.setup.settings import Settings
from referee.bridge.moves import Start as Board
from referee.stress.game import Start as Stress
from referee.transcript import judge_transcript

TABLE, RED_LEFT, BLUE_RIGHT = 22, 17, 6
SIZE = (640, 360)
ONE_SPADE = [("N", "1S"), ("E", "Pass"), ("S", "Pass"), ("W", "Pass")]


def enter(evening, **move):
    taken = evening.table.enter(evening.table.view().key, move)
    evening.wait(0.1)
    assert taken.result(0)


def bid(evening, calls):
    for player, call in calls:
        enter(evening, event="call", player=player, call=call)


def post(evening, client, path, **body):
    """A move is answered only once the loop has taken it."""
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(client.post, path, json=body)
        evening.until(answer.done)
    evening.wait(0.1)
    return answer.result()


def picture(evening):
    return cv2.imdecode(np.frombuffer(evening.table.picture(), np.uint8), cv2.IMREAD_GRAYSCALE)


@pytest.mark.parametrize("game", ["tecken", "bridge"])
def test_a_hand_outside_the_zones_is_in_no_live_picture_and_in_no_evidence(evening, game):
    table = evening(game=game)
    table.show(("AS", 5, 320), size=SIZE, length=72)
    table.press(RED_LEFT)
    for control in ("resume", "pause", "abandon"):
        table.table.control(control)
        table.wait(0.5)
        assert picture(table).max() < 150, control
    table.table.new_game(Stress())
    table.wait(0.1)
    assert picture(table).max() > 200
    table.recorder.__exit__()
    stills = [still for stored in table.archive.games() for still in table.library.stills(stored)]
    assert bool(stills) == (game == "tecken")
    assert all(cv2.imread(str(still.path)).max() < 150 for still in stills)


def test_while_cards_are_passed_a_teams_place_is_pictured_only_if_cards_lie_still_in_it(evening):
    table = evening(game="tecken")
    table.show(size=SIZE, length=72)
    table.press(TABLE)
    table.wait(1)
    for y in range(100, 260, 16):
        table.show(("AS", 130, y), size=SIZE, length=72)
        table.wait(0.05)
        assert picture(table).max() < 150
    table.wait(1)
    assert picture(table).max() > 200


def test_the_video_is_sealed_until_the_board_ends_and_again_if_it_is_opened(evening, visitor, cardref, tmp_path):
    table = evening(game="bridge")
    client = visitor(table.table, table.library)
    bid(table, ONE_SPADE)
    table.wait(3)
    table.until(lambda: any(tmp_path.glob("recordings/*/video/*.mp4")))

    def ways_in():
        with client.get("/games/1/segments/0001.mp4") as segment, client.get("/games/1/video.mp4") as video:
            export = cardref("export", 1, "--format", "mp4", "--data", tmp_path)
            return segment.status_code, video.status_code, export.exit_code

    assert ways_in() == (404, 409, 1)
    enter(table, event="claim", tricks=7)
    table.until(lambda: table.library.segments(table.archive.game(1)))
    assert (table.rig.state, ways_in()) == ("won", (200, 200, 0))
    enter(table, event="play_on")
    assert (table.rig.state, ways_in()) == ("playing", (404, 409, 1))
    table.table.control("abandon")
    table.wait(0.1)
    assert ways_in() == (200, 200, 0)


def test_a_restart_takes_up_the_board_and_then_the_score_sheet(evening):
    before = evening(game="bridge")
    bid(before, ONE_SPADE[:2])
    after = evening()
    assert "restarted" in after.notices
    bid(after, ONE_SPADE[2:])
    enter(after, event="claim", tricks=8)
    next_evening = evening()
    bid(next_evening, [(seat, "Pass") for seat in "ESWN"])
    sheet = next_evening.archive.series(next_evening.table.view().match.key)
    assert [(each.start.board, each.result.as_json()["score_ns"]) for each in sheet] == [(1, 110), (2, 0)]
    assert evening(game="stress").table.view().start.game == "stress"


def test_a_new_game_starts_a_new_sheet_and_an_old_board_can_still_be_corrected(evening, visitor, cardref, tmp_path):
    table = evening()
    client = visitor(table.table, table.library)
    assert post(table, client, "/api/v1/games", game="bridge", north="Åsa").status_code == 202
    bid(table, ONE_SPADE)
    enter(table, event="claim", tricks=7)
    table.table.control("rematch")
    table.wait(0.1)
    bid(table, [(seat, "Pass") for seat in "ESWN"])
    table.table.new_game(Board())
    table.wait(0.1)
    bid(table, ONE_SPADE)
    assert post(table, client, "/games/1/corrections", event="transfer", to="EW").status_code == 202
    assert post(table, client, "/games/1/corrections", event="drop", number=99).status_code == 409

    found = client.get("/api/v1/games?player=ÅSA").json["games"]
    assert [(game["id"], game["game"], game["result"]["score_ns"]) for game in found] == [
        (2, "bridge", 0),
        (1, "bridge", -50),
    ]
    sheet = cardref("export", 1, "--format", "pbn", "--series", "--data", tmp_path).stdout
    assert sheet.count("[Board ") == client.get("/games/2/series.pbn").data.count(b"[Board ") == 2
    assert client.get("/games/2/record.pbn").data.count(b"[Board ") == 1
    judged = judge_transcript(cardref("export", 1, "--data", tmp_path).stdout.splitlines())
    assert json.loads(json.dumps([each.as_json() for each in judged])) == client.get("/api/v1/games/1").json["rulings"]
    assert len(client.get("/games/1/rulings.csv").text.splitlines()) == 1 + len(judged)
    assert client.post("/games/1/delete", json={}).status_code == 202
    assert [game.id for game in table.archive.search(player="åsa")] == [2]


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/api/v1/games", {"game": "chess"}, 400, "stress, speed, tecken, bridge"),
        ("/api/v1/games", {"game": "bridge", "board": 0}, 400, "board: should be greater"),
        ("/api/v1/moves", {"event": "call", "player": "E", "call": "1S"}, 409, "North is to call"),
        ("/api/v1/moves", {"event": "call", "player": "N", "call": "8S"}, 400, "call"),
        ("/api/v1/moves", {"event": "dance"}, 400, "dance"),
        ("/api/v1/replies", {"seat": "north", "out_of_cards": True}, 409, "not been asked"),
        ("/api/v1/controls", {"do": "swap"}, 409, "cannot be done"),
    ],
)
def test_a_request_that_does_not_fit_is_refused_and_stores_nothing(evening, visitor, path, body, status, cause):
    table = evening(game="bridge")
    answer = post(table, visitor(table.table, table.library), path, **body)
    assert (answer.status_code, cause in answer.json["error"]) == (status, True), answer.json
    assert (table.archive.games(), table.table.view().start) == ([], Board())


def test_in_tecken_the_table_button_ends_the_lap_and_does_not_pause(evening):
    table = evening(game="tecken")
    for pin in (BLUE_RIGHT, TABLE, RED_LEFT):
        table.press(pin)
        table.wait(0.8)
    assert table.calls[0] == ("void", "blue")
    assert (table.rig.state, table.table.view().scene.phase) == ("playing", "race")


def test_without_pins_teckens_keys_slap_and_bridge_misses_no_buttons(evening, visitor):
    table = evening(Settings(), plugged_in=False, game="tecken")
    client = visitor(table.table, table.library)
    for button, status in (("north", 400), ("blue_right", 202)):
        assert post(table, client, "/api/v1/presses", button=button).status_code == status
    table.wait(0.2)
    assert (table.calls, "keys stand in" in table.notices) == ([("void", "blue")], True)
    table.table.new_game(Board())
    table.wait(0.1)
    assert (table.rig.keys, table.notices) == (False, "")


def lay(evening, *cards):
    evening.show(*cards, size=(960, 540))
    evening.wait(2.5, fps=8)


def correct(evening, client, card, to, **how):
    """The camera is shown the wrong card, which is what misreading comes to."""
    moves = evening.archive.moves(1)
    (number,) = [n for n, move in enumerate(moves, 1) if getattr(move, "card", None) == card and move.seen]
    fix = {"event": "fix", "number": number, "to": {"card": to}, **how}
    assert post(evening, client, "/games/1/corrections", **fix).status_code == 202


def test_a_misread_bridge_card_is_corrected_and_the_trick_goes_to_its_winner(evening, visitor):
    table, trick = evening(game="bridge"), [("2H", 480, 160), ("KH", 595, 270), ("4H", 480, 380), ("3H", 365, 270)]
    lay(table)
    bid(table, ONE_SPADE)
    for cards in range(1, 5):
        lay(table, *trick[:cards])
    assert table.calls[-1] == ("trick", "S")
    correct(table, visitor(table.table, table.library), "4H", "KH", swap=True)
    view = table.table.view()
    assert [(each.ruling, each.player) for each in view.standing[5:]] == [("trick", "W")]
    assert (view.scene.play.won, table.archive.review(1).standing[-1].player) == ({"NS": 0, "EW": 1}, "W")


def test_a_misread_tecken_card_is_corrected_and_the_total_follows(evening, visitor):
    table = evening(game="tecken")
    lay(table)
    enter(table, event="guess", team="red", right=True)
    lay(table)
    lay(table, ("7H", 210, 200))
    assert table.table.view().scene.score.totals == {"red": 7, "blue": 0}
    correct(table, visitor(table.table, table.library), "7H", "9H")
    lay(table, ("7H", 210, 200), ("4C", 210, 340))
    assert table.table.view().scene.score.totals == {"red": 13, "blue": 0}
