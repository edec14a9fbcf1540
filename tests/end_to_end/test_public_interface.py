"""What the manual of release bc9ac65 names. Add to these lists; never take anything out."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from pkgutil import resolve_name

import click
import pytest
from gpiozero import Button

from cardref.cli import main
from hardware.mock import SimulatedPins
from referee.cards import Card
from referee.transcript import TranscriptError, judge_transcript
from vision.eyes import Eyes

ROOT = Path(__file__).parents[2]
COMMANDS = [
    "run --game stress --keep-waiting --data . --settings FILE --letters swedish --deck mormor",
    "run --host 127.0.0.1 --port 80 --json",
    "run --game tecken",
    "run --game bridge",
    "demo --game bridge --seed 3 --headless --data . --settings FILE --host 127.0.0.1 --port 80 --json",
    "read FILE FILE --draw . --data . --settings FILE --letters auto --deck mormor --json",
    "watch FILE --data . --settings FILE --letters french --deck mormor --json",
    "teach mormor FILE FILE --review --data . --settings FILE --letters german --json",
    "teach mormor --letters english",
    "doctor --timing --pulse-pin 26 --data . --settings FILE --json",
    "judge FILE --json",
    "import FILE --slaps FILE --players Åsa Bo --north bottom --data . --settings FILE --letters dutch --deck x --json",
    "import FILE --north right",
    "games --data . --demo --json",
    "export 7 --format transcript --data . --demo --json",
    "export 7 --format csv",
    "export 7 --format mp4 --out game.mp4",
    "export 7 --format pbn --series",
    "pair --spectator",
    "pair --list",
    "pair --revoke 1",
    "pair --token lamp",
    "train --seed 0 --install --drawn-only --only reader --out training-run --steps 10",
    "bench games --game bridge --records FILE --records FILE --deck . --seed 1 --games 2 --fps 15 --keep . --json",
    "bench speed --seed 1 --seconds 10 --json",
    "bench imports --seed 1 --games 3 --json",
    "bench archive --games 100 --seed 1 --seconds 10 --json",
    "bench streams --seed 1 --seconds 10 --json",
    "bench cards --decks drawn --cards 100 --seed 1 --json",
    "bench cards --decks packaged",
    "bench cards --decks odd",
    "bench cards --decks odd-taught",
]
PAGES = """
    / /table /screen /games /games?player=Bo&since=2026-03-01&until=2036-03-01 /games/1?t=7.2 /players /players/1 /rules
    /how-to-play /how-to-play?game=tecken /how-to-play?game=bridge /setup /upload /devices /pair /bridge/hand
"""
GAME = "id game players finished winner started_at rules"
TABLE = "playing state referee game winner controls notices simulated last_event_id"
KEYS = {
    "table": f"{TABLE} rules players counts_in_doubt match_winner",
    "games?player=Bo&since=2026-03-01&until=2036-03-01&before=9": "games",
    "games/1": f"{GAME} rulings announced",
    "rules": "ace tie_ms false_slap covered_match illegal_play hints best_of",
}


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_takes_its_flags(line):
    command, words = main, [__file__ if word == "FILE" else word for word in line.split()]
    while isinstance(command, click.Group):
        command = command.get_command(click.Context(command), words.pop(0))
    with command.make_context(command.name, words) as context:
        assert context.args == []


@pytest.fixture
def table(tmp_path, evening):
    shutil.copytree(ROOT / "tests" / "fixtures" / "format-1", tmp_path, dirs_exist_ok=True)
    return evening()


@pytest.fixture
def client(table, visitor):
    return visitor(table.table, table.library)


def test_the_pages_open(client):
    statuses = {page: client.get(page, follow_redirects=True).status_code for page in PAGES.split()}
    assert statuses == dict.fromkeys(PAGES.split(), 200)


def test_the_api_gives_its_keys(client):
    told = {route: client.get(f"/api/v1/{route}").json for route in KEYS}
    for route, keys in KEYS.items():
        assert told[route].keys() >= set(keys.split()), route
    assert told["table"]["players"][0].keys() >= {"seat", "name", "top", "cards_left", "games_won", "asked"}
    assert client.get("/api/v1/games").json["games"][0].keys() >= set(GAME.split())
    with client.get("/api/v1/events", query_string={"after": told["table"]["last_event_id"]}) as events:
        assert (events.status_code, events.mimetype) == (200, "text/event-stream")


def test_the_api_takes_its_requests(client, table, access):
    token = {"Authorization": f"Bearer {access.devices.add('script', 'player')}"}

    def post(route, **body):
        with ThreadPoolExecutor() as script:  # Some are answered only once the loop has turned.
            answer = script.submit(client.post, f"/api/v1/{route}", json=body, headers=token)
            table.until(answer.done)
        table.wait(0.1)
        return answer.result().status_code

    assert post("rules", best_of=3) == post("games", north="Åsa", south="Bo") == 202
    told = client.get("/api/v1/table").json
    assert ([player["name"] for player in told["players"]], told["rules"]["best_of"]) == (["Åsa", "Bo"], 3)
    assert post("replies", seat="north", out_of_cards=True) == 409  # Nobody has been asked.
    assert post("games", game="bridge", board=5) == post("moves", event="call", player="N", call="1S") == 202
    told = client.get("/api/v1/table").json
    assert (told["playing"], told["start"]["board"], "scene" in told) == ("bridge", 5, True)
    for control in ("pause", "resume", "countdown", "abandon", "swap", "rematch", "shut_down"):
        offered = control in client.get("/api/v1/table").json["controls"]
        assert post("controls", do=control) == (202 if offered else 409), control


def test_the_python_names_work(photo):
    assert (Card("TH"), Card("TH").rank, Card("TH").suit, Card("TH").label) == ("TH", "T", "H", "10♥")
    transcript = (ROOT / "tests" / "fixtures" / "version-1" / "transcripts" / "stress.jsonl").read_text()
    last = judge_transcript(transcript.splitlines())[-1]
    assert (last.ruling, last.player, last.as_json()["text"]) == ("win", "Asa", last.text)
    with pytest.raises(TranscriptError):
        judge_transcript(["{}"])
    (reading,) = Eyes().read(photo(("7H", 320, 240)))
    assert (reading.card, reading.confidence > 0.5, len(reading.corners_px)) == ("7H", True, 4)
    with SimulatedPins() as pins, Button(17, pin_factory=pins) as button:
        pins.edge(17, 1.0, True)
        assert button.is_pressed


def test_what_is_named_for_developers_is_there():
    for name in ("phrases:phrase", "game:Game", "zoned.moves:Start"):
        assert resolve_name(f"referee.{name}")
    assert all(map(resolve_name, ["dashboard.language.update", "tests.kills"]))
    targets = re.findall(r"^test-(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert set(targets) >= {"install", "kernel", "picamera2", "vivid", "wheels"}
