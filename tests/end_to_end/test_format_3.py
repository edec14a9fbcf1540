"""Every release opens these games of Stress and Speed. Change the code to pass these, never the fixture."""

import shutil
from pathlib import Path

import pytest

from referee.transcript import judge_transcript


@pytest.fixture(autouse=True)
def data(tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "fixtures" / "format-3", tmp_path, dirs_exist_ok=True)


def test_both_are_listed_and_speed_is_exported_as_corrected(cardref, data):
    stress, speed = cardref("games", "--data", data).stdout.splitlines()
    assert stress.endswith("  Åsa and Bo: Bo won") and speed.endswith("  Speed: Åsa and Bo: Åsa won")
    judged = judge_transcript(cardref("export", 2, "--data", data).stdout.splitlines())
    assert [ruling.ruling for ruling in judged] == ["legal", "legal", "unsure", "win"]


def test_its_pages_open_and_it_takes_corrections(evening, visitor):
    table = evening()
    client = visitor(table.table, table.library)
    state = client.get("/api/v1/table").json
    assert (state["playing"], state["rules"]["doubles"], state["players"][0]["games_won"]) == ("speed", True, 1)
    assert "This deck could not be read" in client.get("/games/2/film").json["parts"]["doubts"]
    assert "The camera read K♦" in client.get("/games/2/evidence?t=3").json["html"]
    assert "Speed: Won 1, lost 0" in client.get("/players").text
    assert client.post("/games/2/corrections", json={"event": "undo", "number": 2}).status_code == 202
    assert "Speed: Won 0, lost 0" in client.get("/players").text
