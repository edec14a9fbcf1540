"""Every release opens this folder and this backup of it. Change the code to pass these, never the fixtures."""

import shutil
from pathlib import Path

import pytest

from tests.stored import pairs

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.mark.parametrize("restored", [False, True])
def test_the_games_the_ratings_and_the_choices_are_all_there(cardref, evening, visitor, tmp_path, restored):
    if restored:
        assert cardref("restore", FIXTURES / "backup-1/backup.zip", "--data", tmp_path).exit_code == 0
    else:
        shutil.copytree(FIXTURES / "format-5", tmp_path, dirs_exist_ok=True)
    assert pairs(tmp_path) == ["Åsa Bo", "north Åsa", "Bo Åsa"]
    assert (len(list(tmp_path.rglob("*.jpg"))), len(list(tmp_path.glob("tournaments/*")))) == (2, 1)
    table = evening()
    client = visitor(table.table, table.library)
    ranked = [(each["name"], each["won"], each["lost"]) for each in client.get("/api/v1/ratings").json["ratings"]]
    assert (ranked, table.library.privacy.view().unrecorded) == ([("Bo", 1, 1), ("Åsa", 1, 2)], ["Dan"])
    assert table.table.view().sides == (("north", "south") if restored else ("Bo", "Åsa"))
