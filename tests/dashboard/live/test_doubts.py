from dataclasses import replace
from typing import get_args

import pytest

from dashboard.live.doubts import DOUBTS, doubts_in
from referee.log import Doubt, Stop, Trouble
from referee.piles.follower import Follower

FOLLOWING = ["/", "/table", "/screen"]


@pytest.mark.parametrize("about", [*get_args(Trouble), "play"])
def test_every_screen_says_what_is_doubted_until_it_no_longer_is(client, table, about, monkeypatch):
    monkeypatch.setattr(Follower, "doubt", about)
    for path in FOLLOWING:
        page = client.get(path).text
        assert DOUBTS[about].title in page and "No foul is called meanwhile" in page
        assert ("/setup?step=deck" in page) == (about in ("deck", "play"))
    state = client.get("/api/v1/table").json
    assert (state["doubt"], state["referee"], state["notices"][0]["title"]) == (about, "unsure", DOUBTS[about].title)
    monkeypatch.undo()
    state = client.get("/api/v1/table").json
    assert (state["doubt"], state["referee"], state["notices"]) == (None, "watching", [])


def test_a_game_that_is_not_being_judged_has_no_doubts(client, table):
    table.follower.add(Doubt(t=1, about="deck"))
    table.rig = replace(table.rig, state="abandoned")
    assert client.get("/api/v1/table").json["notices"] == []


def test_each_kind_of_doubt_is_summed_up_once():
    changes = [(65, "sides"), (70, "deck"), (72, None), (80, "sides")]
    notices = doubts_in([*(Doubt(t=t, about=about) for t, about in changes), Stop(t=90)])
    assert [notice.text.split(".")[0] for notice in notices] == [
        "No foul was called for 15 s in all, first at 1:05",
        "No foul was called for 2 s in all, first at 1:10",
    ]


def test_a_stored_game_says_what_was_doubted_and_offers_to_teach_the_deck(client, store, race):
    assert client.get(f"/games/{store(race).id}/film").json["parts"]["doubts"].strip() == ""
    race.log.append(Doubt(t=2, about="deck"))
    said = client.get(f"/games/{store(race).id}/film", headers={"Accept-Language": "sv"}).json["parts"]["doubts"]
    assert "gick inte att läsa av" in said and "Lär in kortleken före" in said and "/setup?step=deck" in said
