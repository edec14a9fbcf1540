"""Every release opens these games of Tecken and bridge. Change the code to pass these, never the fixture."""

import shutil
from pathlib import Path

import pytest

from referee.archive import Archive
from referee.log import Press, Sighting
from referee.transcript import judge_transcript


@pytest.fixture(autouse=True)
def data(tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "fixtures" / "format-2", tmp_path, dirs_exist_ok=True)


def test_both_are_listed_and_exported_as_corrected(cardref, data):
    tecken, bridge = cardref("games", "--data", data).stdout.splitlines()
    assert ("Blå laget: unfinished" in tecken, "8 tricks: 110 to North-South" in bridge) == (True, True)
    judged = [judge_transcript(cardref("export", game, "--data", data).stdout.splitlines()) for game in (1, 2)]
    assert [ruling.totals["Blå laget"] for ruling in judged[0] if ruling.ruling == "card"] == [10, 18, 25]
    assert [ruling.score_ns for ruling in judged[1] if ruling.ruling == "score"] == [-50, 110]
    assert '[South "Åsa"]' in cardref("export", 2, "--format", "pbn", "--data", data).stdout_bytes.decode("latin-1")


def test_their_pages_open_with_their_pictures_and_take_corrections(evening, visitor):
    table = evening(game="stress")
    client = visitor(table.table, table.library)
    assert table.runtime.settings.buttons_for("tecken")["blue_right"] == 13
    for game, name, t in ((1, "Blå laget", 9.4), (2, "Åsa", 26)):
        assert name in client.get(f"/games/{game}").text
        assert name in client.get(f"/games/{game}/film").json["parts"]["rulings"]
        ruled = min((ruling["t"] for ruling in table.archive.rulings(game)), key=lambda each: abs(each - t))
        assert "-zones.jpg" in client.get(f"/games/{game}/evidence?t={ruled}").json["html"]
    assert client.post("/games/2/corrections", json={"event": "transfer", "to": "NS"}).status_code == 202
    assert "140 to North-South" in client.get("/games?player=åsa").text


def test_their_players_get_records_and_their_logs_are_read_as_todays_entries(data):
    with Archive(data) as archive:
        assert {(each.player.name, each.kind) for each in archive.roster.standings()} >= {
            ("Åsa", "bridge"),
            ("Blå laget", "tecken"),
        }
        assert {type(entry) for entry in archive.log(1)} >= {Sighting, Press}
