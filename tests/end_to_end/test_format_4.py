"""Every release opens these games of Stress and bridge. Change the code to pass these, never the fixture."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def data(tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "fixtures" / "format-4", tmp_path, dirs_exist_ok=True)


def test_both_are_listed(cardref, data):
    stress, bridge = cardref("games", "--data", data).stdout.splitlines()
    assert (stress.endswith("Åsa and Bo: Åsa won"), "80 to North-South" in bridge) == (True, True)


def test_the_match_goes_on_and_every_player_has_a_record_under_their_present_name(evening, visitor):
    table = evening()
    client = visitor(table.table, table.library)
    assert (table.table.view().start.board, table.table.view().match.games_won) == (2, [1, 0])
    assert "8♠" in client.get("/games/1/evidence?t=2").json["html"]
    assert client.post("/players/1/name", json={"name": "Åse"}).json["renamed"]
    assert "Åse (North) makes 1♠" in client.get("/games/2/film").json["parts"]["rulings"]
    assert client.get("/players").text.count("Bridge: Won 1, lost 0") == 2
    assert client.post("/games/2/corrections", json={"event": "transfer", "to": "EW"}).status_code == 202
    table.wait(0.1)
    assert table.table.view().match.games_won == [0, 1]
