"""Every release opens the games that the first one stored. Change the code to pass these, never the fixture."""

import json
import shutil
from io import BytesIO
from pathlib import Path

import av
import pytest

from cardref.setup.settings import Settings
from referee.piles.follower import Follower
from referee.piles.rules import Rules
from referee.transcript import judge_transcript

FIRST_RACE = {"t": 7.137455, "about": "race"}


@pytest.fixture(autouse=True)
def data(tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "fixtures" / "format-1", tmp_path, dirs_exist_ok=True)


@pytest.fixture
def client(data, evening, visitor):
    table = evening(Settings(rules=Rules(best_of=3)))
    return visitor(table.table, table.library)


def test_it_is_listed(cardref, data):
    game = json.loads(cardref("games", "--json", "--data", data).stdout)
    assert (game["id"], game["players"], game["winner"]) == (1, ["Åsa", "Bo"], "Åsa")


def test_it_is_exported_in_each_format(cardref, data):
    def export(*how):
        return cardref("export", 1, *how, "--data", data)

    announced = [(each["ruling"], each["player"]) for each in map(json.loads, export("--json").stdout.splitlines())]
    stood = [("legal", "Bo"), ("stress", "Asa"), ("legal", "Bo"), ("stress", "Bo")]
    assert announced == [*stood, ("legal", "Asa"), ("win", "Asa")]
    judged = judge_transcript(export("--format", "transcript").stdout.splitlines())
    assert [(ruling.ruling, ruling.player) for ruling in judged] == [*stood, ("win", "Asa")]
    sheet = export("--format", "csv").stdout
    assert ('7.137,"stress","Åsa"' in sheet, '21.333,"withdrawn","Åsa"' in sheet) == (True, True)
    with av.open(BytesIO(export("--format", "mp4").stdout_bytes)) as video:
        assert sum(1 for _ in video.decode(video=0)) == 90


def test_its_pages_open_with_its_video_and_pictures(client, data):
    for address in ("/", "/games?player=åsa", "/games/1", "/players", "/players/1", "/players/2"):
        page = client.get(address)
        assert (page.status_code, "Åsa" in page.text) == (200, True), address
    assert "407 ± 217 ms" in client.get("/players/1").text
    (segment,) = client.get("/games/1/film").json["segments"]
    evidence = client.get("/games/1/evidence", query_string=FIRST_RACE).json["html"]
    still = f"/games/1/stills/{min(data.glob('recordings/*/stills/*-both.jpg')).name}"
    assert ("110.4" in evidence, still in evidence) == (True, True)
    for address, kind in ((segment["path"], "video/mp4"), (still, "image/jpeg")):
        with client.get(address) as recording:
            assert (recording.status_code, recording.mimetype) == (200, kind)


def test_it_can_be_corrected(client):
    for correction in ({"event": "undo", "number": 2}, {"event": "decide_race", "at": 14.50114, "player": "Åsa"}):
        assert client.post("/games/1/corrections", json=correction).status_code == 202
    assert "Not finished" in client.get("/games").text
    assert "2 of 2" in client.get("/players/1").text


def test_it_rests_on_its_stored_moves_whatever_a_follower_now_makes_of_its_log(client, monkeypatch):
    monkeypatch.delattr(Follower, "_follow")
    assert client.post("/games/1/corrections", json={"event": "undo", "number": 1}).status_code == 202
    game = client.get("/api/v1/games/1").json
    assert [each["reason"] for each in game["rulings"]] == [each["reason"] for each in game["announced"]]
    first_play = client.get("/games/1/evidence", query_string={"t": game["rulings"][0]["t"]}).json["html"]
    assert "-south.jpg" in first_play
