import json
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path
from threading import Event, Thread
from unittest.mock import Mock

import pytest
from gpiozero import LED, Device
from gpiozero.pins.mock import MockFactory

from dashboard.app import serving
from dashboard.live import pages as live_page
from dashboard.live.streams import Streams
from referee.piles.moves import Answer
from referee.piles.rules import HouseRules


@pytest.fixture
def foul(script):
    return script().flip(1, "7H", "5C").play(2, "north", "north", "8S").play(3, "south", "south", "JS")


def first_burst(client, path="/api/v1/events", **options):
    with client.get(path, **options) as stream:
        return next(iter(stream.response)).decode()


def rulings_in(burst):
    return [(event["game"], event["ruling"]) for event in map(json.loads, re.findall("^data: (.*)", burst, re.M))]


def test_the_table_is_described(client, table, foul):
    table.new_game(foul.start)
    table.take(*foul.moves)
    told = client.get("/api/v1/table").json
    assert told.items() >= {"state": "playing", "referee": "watching", "winner": None}.items()
    assert told["players"][1].items() >= {"seat": "south", "name": "Bo", "top": "JS", "cards_left": 24}.items()


def test_stored_games_are_listed_and_given_as_announced_and_as_corrected(client, store, foul):
    game = store(foul)
    client.post(f"/games/{game.id}/corrections", json={"event": "fix", "at": 3, "cards": ["6S"]})
    assert [each["players"] for each in client.get("/api/v1/games?player=åsa").json["games"]] == [["Åsa", "Bo"]]
    told = client.get(f"/api/v1/games/{game.id}").json
    assert (told["announced"][-1]["ruling"], told["rulings"][-1]["ruling"]) == ("illegal", "legal")


@pytest.mark.parametrize(
    ("path", "status"), [("games/9", 404), ("nothing", 404), ("games?since=x", 400), ("events?after=x", 400)]
)
def test_a_script_is_refused_in_json(client, path, status):
    response = client.get(f"/api/v1/{path}")
    assert (response.status_code, list(response.json)) == (status, ["error"])


def test_house_rules_are_checked_and_taken_whole(client):
    assert "odd number" in client.post("/api/v1/rules", json={"best_of": 2}).json["error"]
    assert client.post("/api/v1/rules", json={"hints": True}).status_code == 202
    assert client.get("/api/v1/rules").json == HouseRules(hints=True).model_dump()


def test_a_stream_resumes_with_the_rest_of_its_game_the_games_between_and_the_one_in_hand(client, table, store, foul):
    store(foul, key="game-0")
    left, between = store(foul, key="game-1"), store(foul.then(Answer(t=9, player="Åsa", out_of_cards=True)))
    table.new_game(foul.start)
    table.take(*foul.moves[:3])
    store(foul, key=table.key_of_game)
    assert rulings_in(first_burst(client)) == []
    burst = first_burst(client, headers={"Last-Event-ID": "game-1:1"})
    assert rulings_in(burst) == [
        (left.id, "illegal"),
        *((between.id, ruling) for ruling in ("legal", "illegal", "win")),
        (None, "legal"),
    ]
    for heard, last in enumerate(re.findall("^id: (.*)\ndata", burst, re.M), 1):
        assert rulings_in(first_burst(client, query_string={"after": last})) == rulings_in(burst)[heard:]


def test_a_ruling_that_comes_as_the_next_game_starts_is_not_lost(client, table, store, foul):
    with client.get("/api/v1/events") as stream:
        bursts = iter(stream.response)
        next(bursts)
        game = store(foul, key=table.key_of_game)
        table.new_game(foul.start)
        assert rulings_in(b"".join(islice(bursts, 3)).decode()) == [(game.id, "legal"), (game.id, "illegal")]


def test_a_view_is_rendered_once_for_each_language(client, table, monkeypatch):
    monkeypatch.setattr(live_page, "_parts", rendered := Mock(wraps=live_page._parts))
    for language in ("en", "sv", "en", "sv"):
        first_burst(client, "/table/events", headers={"Accept-Language": language})
    assert rendered.call_count == 2
    table.rig = replace(table.rig, blocked=True)
    assert "View blocked" in first_burst(client, "/table/events")


def test_the_manuals_lamp_flashes_on_a_foul_and_on_nothing_else(table, library, access, foul, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs/reference/api.md").read_text()
    example = re.search("```python\n(.*?)```", manual, re.S)[1]
    assert len(example.splitlines()) <= 10
    listening, flashed, flashes, share = Event(), Event(), [], Streams.shared
    monkeypatch.setattr(Streams, "shared", lambda *arguments: listening.set() or share(*arguments))
    monkeypatch.setattr(Device, "pin_factory", MockFactory())
    monkeypatch.setattr(LED, "blink", lambda *_, **how: flashes.append(how) or flashed.set())
    monkeypatch.setenv("CARDREF_TOKEN", access.devices.add("lamp", "spectator"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    table.new_game(foul.start)
    with serving(table, library, access, 0) as port:
        monkeypatch.setenv("CARDREF_URL", f"http://127.0.0.1:{port}")
        script = Thread(target=exec, args=(example, {}))
        script.start()
        assert listening.wait(60)
        table.take(*foul.moves)
        assert flashed.wait(60)
    script.join()
    Device.pin_factory.close()
    assert len(flashes) == 1
