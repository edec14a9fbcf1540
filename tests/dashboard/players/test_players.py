import json
import re
from datetime import datetime
from unittest.mock import Mock

import pytest
from playwright.sync_api import expect

from dashboard.access.guard import Access
from dashboard.app import serving
from dashboard.players.pages import MOST_POINTS
from referee.archive import Archive, Batch, Opening
from referee.piles.moves import Answer
from referee.piles.rules import Rules
from referee.piles.rulings import Reason, Ruling
from referee.stress.game import Start
from tests.dashboard.review.test_routes import exhibit, listed, press, words


@pytest.fixture
def won(store, script):
    """Stores a game with one race, which the first player wins at a reaction of 400 ± 100 ms, and the game too."""

    def won(winner="Åsa", loser="Bo", **timing):
        game = script((winner, loser)).flip(1, "7H", "6C").play(2, "north", "south", "7S")
        game.slap(2.3, "north", **timing).slap(2.5, "south", **timing).flip(11, "2H", "9C")
        return store(game.then(Answer(t=20, player=winner, out_of_cards=True)))

    return won


def page(client, address):
    response = client.get(address)
    assert response.status_code == 200
    return words(response.text).replace("\N{EN DASH}", "-")


def rename(client, player, name, **more):
    return client.post(f"/players/{player}/name", json={"name": name, **more})


def test_empty_pages_say_what_to_do_and_the_seats_are_nobody(client, store, script):
    store(script(("South", "north")))
    assert "Give your names" in page(client, "/players")
    store(script(("Åsa", "south")))
    assert "south" not in page(client, "/players")
    for advice in ("Slap when the piles match", "Play a game to the end", "Choose a match length", "No name given 0-0"):
        assert advice in page(client, "/players/1")


def test_a_name_is_one_person_however_it_is_typed(client, won):
    won("Åsa", "Bo"), won("åsa", "BO"), won("Bo", "A\u030asa")
    assert "Åsa Stress: Won 2, lost 1 3 games" in page(client, "/players")
    record = page(client, "/players/1")
    for figure in ("Games won 2 of 3", "Races won 2 of 3", "Bo 2-1 0-0", "467 ± 100 ms", "Cards per minute 4.0"):
        assert figure in record


def test_timing_that_is_not_exact_says_so_and_stays_out_of_the_exact_mean(client, won):
    won("Bo", "Åsa", exact=False)
    assert "About 600 ms (not exact)" in page(client, "/players/2")
    assert "±" not in page(client, "/players/2")
    won("Åsa", "Bo")
    assert "Reaction time 400 ± 100 ms From 1 slap" in page(client, "/players/2")
    assert re.findall(r'circle class="(\w+)', client.get("/players/2").text)[:2] == ["rough", "exact"]


def test_corrections_and_deletions_reach_the_record(client, won):
    won(), won("Åsa", "Cy")
    client.post("/games/1/corrections", json={"event": "void_slap", "at": 2.3, "player": "Åsa"})
    client.post("/games/1/corrections", json={"event": "decide_game", "at": 15, "player": "Bo"})
    assert "Games won 1 of 2 Matches won 0 of 0 Races won 1 of 2" in page(client, "/players/1")
    client.post("/games/2/delete", json={})
    assert "Games won 0 of 1" in page(client, "/players/1")
    assert "No reaction times yet" in page(client, "/players/1")
    assert "Cy" not in page(client, "/players")
    assert [client.get(f"/players/{player}").status_code for player in (3, 10**30)] == [404, 404]


def test_matches_are_listed_and_counted(client, library):
    start, games = Start(players=("Åsa", "Bo"), rules=Rules(best_of=3)), ["Åsa", "Bo", None, "Åsa", "Bo"]
    openings = [Opening(start, datetime(2026, 3, 1), 0, match) for match in "aaaab"]
    with library.archive() as archive:
        archive.save(
            [
                Batch(str(n), [], result=games[n] and Ruling(1, Reason.OUT_OF_CARDS, games[n]), opening=opening)
                for n, opening in enumerate(openings)
            ]
        )
    record = page(client, "/players/1")
    assert "Bo 2-2 1-0" in record
    assert re.search("0-1 against Bo , not finished .* Won 2-1 against Bo .* 2: lost 3: not finished 4: won", record)


def test_a_long_record_is_plotted_in_stretches_and_no_game_is_judged_on_a_visit(client, library, won, monkeypatch):
    for _ in range(2 * MOST_POINTS):
        won()
    with library.archive() as archive:
        archive.tallies.catch_up(most=100)
    monkeypatch.setattr(Archive, "_lines", Mock(side_effect=AssertionError))
    assert "The mean of 20 slaps" in page(client, "/players/1")
    assert page(client, "/players/1?all=1").count("2 games from") == MOST_POINTS


def test_a_new_name_shows_everywhere_while_the_stored_game_stays_as_it_was(client, won, cardref, tmp_path):
    game = won()
    as_played = [
        client.get("/games/1/transcript.jsonl").text,
        cardref("export", 1, "--json", "--data", tmp_path).stdout,
    ]
    assert rename(client, 1, " <i>Åse ").json == {"renamed": True, "page": "/players/1"}
    shown = [client.get(address).text for address in ("/games", "/games/1", "/players", "/players/1", "/players/2")]
    shown += [json.dumps(client.get("/games/1/film").json, ensure_ascii=False), exhibit(client, game, 2.3, "race")]
    assert all("&lt;i&gt;Åse" in html and "Åsa" not in html and "<i>Åse" not in html for html in shown)
    printed = [cardref(*words, "--data", tmp_path).stdout for words in (["games"], ["export", 1, "--format", "csv"])]
    assert all("<i>Åse" in text and "Åsa" not in text for text in [*printed, client.get("/games/1/rulings.csv").text])
    assert (listed(client, "/games?player=ÅSE"), listed(client, "/games?player=åsa")) == ([1], [])
    (found,), whole = client.get("/api/v1/games?player=åse").json["games"], client.get("/api/v1/games/1").json
    assert found["winner"] == whole["players"][0] == whole["rulings"][0]["player"] == "<i>Åse"
    assert whole["announced"][0]["player"] == "Åsa"
    assert client.get("/games/1/transcript.jsonl").text == as_played[0]
    assert cardref("export", 1, "--json", "--data", tmp_path).stdout == as_played[1]


def test_a_game_is_corrected_under_its_new_names_even_if_they_have_changed_places(client, library, store, race):
    store(race)
    rename(client, 1, "Cy"), rename(client, 2, "Åsa"), rename(client, 1, "Bo")
    press(client, client.get("/games/1/film").json["parts"]["result"], "Bo won")
    with library.archive() as archive:
        assert archive.rulings(1)[-1]["player"] == "Åsa"
    assert "Bo won" in page(client, "/games")


def test_two_players_are_merged_only_once_that_is_confirmed(client, won):
    won("Åsa", "Bo"), won("Asa", "Bo")
    for unconfirmed in ({}, {"merge_with": 2}):
        asked = rename(client, 3, "åsa", **unconfirmed).json
        assert (asked["renamed"], asked["merge_with"], "Asa" in page(client, "/players")) == (False, 1, True)
    assert rename(client, 3, "åsa", merge_with=1).json["page"] == "/players/1"
    assert "Åsa 0-2" in page(client, "/players/2")
    assert (listed(client, "/games?player=åsa"), client.get("/players/3").status_code) == ([2, 1], 404)


@pytest.mark.parametrize(
    ("player", "name", "status", "cause"),
    [(1, "bo", 409, "two people"), (1, "North", 409, "no name"), (1, " ", 400, "1 to 30"), (9, "Cy", 404, "no such")],
)
def test_a_rename_that_cannot_be_says_why(client, won, player, name, status, cause):
    won()
    refusal = rename(client, player, name, merge_with=2)
    assert (refusal.status_code, cause in refusal.json["error"]) == (status, True)


def test_a_spectator_is_offered_no_rename(client, visitor, table, library, access, won):
    won()
    spectator = visitor(table, library, Access(access.devices, "0.0.0.0"))
    spectator.post("/pair", json={"code": access.devices.new_code("spectator", 60), "name": "Television"})
    assert ("Rename" in page(client, "/players/1"), "Rename" in page(spectator, "/players/1")) == (True, False)


def test_a_player_is_refused_one_name_and_merged_under_another_on_a_phone(phone, table, library, access, won):
    won("Åsa", "Bo"), won("W" * 30, "Bo")
    with serving(table, library, access, 0) as port:
        phone.goto(f"http://127.0.0.1:{port}/players/3")
        assert phone.evaluate("document.documentElement.scrollWidth") == 360
        phone.get_by_role("button", name="Rename").click()
        for name, answer in (("Bo", "two people"), ("åsa", "already a player called Åsa")):
            phone.get_by_label("New name").fill(name)
            phone.locator("#rename .primary").click()  # Unlike a key, this waits out the guard against double taps.
            expect(phone.get_by_text(answer)).to_be_visible()
        phone.get_by_role("button", name="Merge").click()
        expect(phone.get_by_role("heading", level=1)).to_have_text("Åsa")
        expect(phone.get_by_text("2 of 2").first).to_be_visible()
