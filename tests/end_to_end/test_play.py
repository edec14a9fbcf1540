import json
import socket
import subprocess
import sys
from functools import partial

import av
import pytest

from cardref.sim.piles.director import new_game
from cardref.sim.rig import SimulatedTable
from hardware.mock import SimulatedPins
from referee.archive import Archive
from referee.piles.follower import Follower
from referee.piles.rules import Rules

SEED = 3
DEMO = ("demo", "--table", "plain", "--seed", str(SEED))


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def played_out(seed, rules=None):
    game = new_game(seed, rules or Rules())
    while not game.winner:
        game.run_to(game.t + 1)
    return game


@pytest.fixture(scope="module")
def demo(cardref, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    (data / "settings.toml").write_text("[recording]\nvideo = false")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cardref.cli.play.SimulatedTable", partial(SimulatedTable, fps=15))  # Half the work.
        result = cardref(*DEMO, "--headless", "--json", "--data", data, "--settings", data / "settings.toml")
    assert result.exit_code == 0
    return data, lines(result)


@pytest.mark.parametrize("rules", [Rules(), Rules(ace="low", illegal_play="take_piles", false_slap="warn")])
def test_the_bots_play_possible_games_to_the_end(rules):
    games = [played_out(seed, rules) for seed in range(12)]
    assert [game.truth.winner for game in games] == [game.winner for game in games]
    assert {ruling.ruling for game in games for ruling in game.truth.rulings} >= {"illegal", "stress", "false_slap"}


def test_from_pixels_and_pins_the_demo_names_the_true_winner_fouls_and_races(demo):
    def calls(rulings):
        kinds = ("illegal", "stress", "dead_heat", "false_slap", "win")
        return [(r["ruling"], r["player"], r.get("margin_ms")) for r in rulings if r["ruling"] in kinds]

    truth = [ruling.as_json() for ruling in played_out(SEED).truth.rulings]
    assert [call[:2] for call in calls(demo[1])] == [call[:2] for call in calls(truth)]
    assert [call[2] or 0 for call in calls(demo[1])] == pytest.approx([call[2] or 0 for call in calls(truth)], abs=0.01)
    assert {call[0] for call in calls(truth)} >= {"illegal", "stress", "win"}


def test_the_game_is_listed_and_exports_to_the_same_rulings(cardref, demo, tmp_path):
    data, announced = demo
    (game,) = lines(cardref("games", "--json", "--data", data))
    assert game.items() >= {"id": 1, "game": "stress", "players": ["north", "south"], "finished": True}.items()
    assert lines(cardref("export", 1, "--json", "--data", data)) == announced
    (tmp_path / "game.jsonl").write_text(cardref("export", 1, "--data", data).stdout)
    assert lines(cardref("judge", tmp_path / "game.jsonl", "--json")) == announced


def test_the_stored_log_replays_to_the_same_rulings(demo):
    with Archive(demo[0]) as archive:
        follower = Follower(archive.games()[0].start)
        for entry in archive.log(1):
            follower.add(entry)
    assert [ruling.as_json() for ruling in follower.judge.rulings] == demo[1]


@pytest.mark.long
def test_a_demo_stopped_in_mid_game_keeps_what_it_announced_apart_from_real_games(cardref):
    command = [sys.executable, "-m", "cardref", *DEMO, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        first = process.stdout.readline()
        process.terminate()
        announced = [json.loads(line) for line in [first, *process.stdout]]
    assert process.returncode == 0
    assert lines(cardref("games", "--json")) == []
    assert [game["finished"] for game in lines(cardref("games", "--demo", "--json"))] == [False]
    assert lines(cardref("export", 1, "--demo", "--json"))[: len(announced)] == announced


def test_run_referees_a_camera_on_the_real_clock(cardref, tmp_path, photo, monkeypatch):
    rows, piles = [("8S", 200, 200), ("5D", 1080, 200)], [("7H", 640, 470), ("2C", 640, 250)]
    scenes = [[], rows, rows + piles, [rows[1], *piles, ("8S", 650, 480, 0.3)]]
    with av.open(tmp_path / "table.mp4", "w") as film:
        stream = film.add_stream("libx264", 15, {"preset": "ultrafast"}, width=1280, height=720)
        for pixels in (photo(*cards, size=(1280, 720)) for cards in scenes):
            for _ in range(30):
                film.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "bgr24")))
        film.mux(stream.encode())
    (tmp_path / "settings.toml").write_text(f'[camera]\nsource = "{tmp_path / "table.mp4"}"')
    monkeypatch.setattr("hardware.buttons.presses.open_header", SimulatedPins)
    result = cardref("run", "--settings", tmp_path / "settings.toml", "--host", "127.0.0.1", "--port", 0, "--json")
    play = lines(result)[0]
    assert (play["ruling"], play["player"], play["cards"]) == ("legal", "north", ["8S"])
    assert lines(cardref("export", 1, "--json")) == lines(result)


def test_listing_games_creates_nothing(cardref, tmp_path):
    assert "No games" in cardref("games", "--data", tmp_path / "typo").stderr
    assert not (tmp_path / "typo").exists()


def test_a_port_in_use_is_explained(cardref):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cardref("demo", "--port", taken.getsockname()[1])
    assert (result.exit_code, "it is in use. Try another" in result.stderr) == (1, True)


def test_run_says_that_the_camera_which_it_was_told_to_use_is_missing(cardref, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "lgpio", None)
    (tmp_path / "settings.toml").write_text('[camera]\nsource = "usb:97"')
    result = cardref("run", "--settings", tmp_path / "settings.toml", "--host", "127.0.0.1")
    assert result.exit_code == 1
    assert "There is no camera at /dev/video97: plug it in" in result.stderr


def test_an_impossible_transcript_gets_one_line(cardref, tmp_path):
    path = tmp_path / "game.jsonl"
    path.write_text('{"t": 0, "event": "start"}\n\n{"t": 1, "event": "slap", "player": "west"}')
    result = cardref("judge", path)
    assert result.exit_code == 1
    assert result.stderr == f"Error: {path}: line 3: unknown player 'west': this game has north and south\n"
