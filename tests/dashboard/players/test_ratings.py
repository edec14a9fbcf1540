from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openskill.models import PlackettLuce

from referee.archive.roster import Contest
from referee.ratings import ratings
from tests.dashboard.players.test_players import page
from tests.stored import EVENING, won

DAY = date(2026, 3, 1)


def test_a_rating_is_openskills_and_partners_share_a_rank():
    model = PlackettLuce()
    (winner, _), (loser, _) = model.rate([[model.rating(), model.rating()], [model.rating(), model.rating()]])
    rated = ratings([Contest(DAY, (3, 4), (1, 2))])
    assert [(player, each.rank) for player, each in rated.items()] == [(3, 1), (4, 1), (1, 3), (2, 3)]
    assert (rated[3].mu, rated[1].mu, rated[1].sigma) == (winner.mu, loser.mu, loser.sigma)


@given(st.lists(st.permutations(range(4)), min_size=1, max_size=12))
def test_winning_the_last_game_is_never_worse_than_losing_it(games):
    *earlier, last = [Contest(DAY, (each[0],), (each[1],)) for each in games]
    player, otherwise = last.winners[0], Contest(DAY, last.losers, last.winners)
    assert ratings([*earlier, last])[player].points >= ratings([*earlier, otherwise])[player].points


@pytest.fixture
def year(tmp_path):
    for winner, loser, month in [("Åsa", "Bo", 6)] * 5 + [("Bo", "Åsa", 7), ("Cy", "south", 7)]:
        won(tmp_path, winner, loser, at=EVENING.replace(month=month), recorded=False)


def test_a_season_starts_afresh_and_a_game_against_nobody_is_not_rated(client, year):
    def ranked(query=""):
        told = client.get(f"/api/v1/ratings{query}").json
        assert told["seasons"] == ["2026-2", "2026-1"]
        return [
            (each["rank"], each["name"], each["won"], each["lost"], each["provisional"]) for each in told["ratings"]
        ]

    assert ranked() == [(1, "Åsa", 5, 1, False), (2, "Bo", 1, 5, False)]
    assert ranked("?game=stress&season=2026-2") == [(1, "Bo", 1, 0, True), (2, "Åsa", 0, 1, True)]
    assert ranked("?season=1999-1") == []
    assert [client.get(f"/api/v1/ratings?{each}").status_code for each in ("season=2026", "game=whist")] == [400, 404]


def test_the_pages_and_the_api_agree_and_follow_a_correction(client, year):
    cy, asa, bo = client.get("/api/v1/players").json["players"]
    assert (cy["records"]["stress"]["rating"], client.get("/api/v1/players/1").json) == (None, asa)
    points = asa["records"]["stress"]["rating"]["points"]
    assert f"1 Åsa 5-1 {points} 2 Bo 1-5" in page(client, "/players/ranking")
    assert f"All time No. 1 of 2 {points} Jul-Dec 2026 No. 2 of 2" in page(client, "/players/1")
    assert "No ratings yet" in page(client, "/players/ranking?game=speed")
    client.post("/games/6/corrections", json={"event": "decide_game", "at": 19, "player": "Åsa"})
    assert client.get("/api/v1/players/1").json["records"]["stress"]["rating"]["points"] > points
    assert (bo["name"], client.get("/api/v1/players/9").status_code) == ("Bo", 404)
