"""`cardref run` itself, stopped in every way and started again."""

import json
import re
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from urllib.request import HTTPCookieProcessor, Request, build_opener

import pytest

A_BUG = "from cardref.live.loop import Loop; Loop.choose_rules = lambda *_: 1 / 0; from cardref.cli import main; main()"


class Run:
    def __init__(self, stack, data):
        (data / "settings.toml").write_text('[camera]\nsource = "usb:97"\n[rules]\nbest_of = 3')
        options = ["--keep-waiting", "--host", "127.0.0.1", "--port", "0", "--settings", data / "settings.toml"]
        command = [sys.executable, "-c", A_BUG, "run", "--data", data, *options]
        self.process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        stack.callback(self.process.kill)
        self._data, self._open = data, build_opener(HTTPCookieProcessor).open
        self._address = next(filter(None, (re.search(r"http://\S+/", line) for line in self.process.stderr)))[0]
        self._token = re.search('csrf-token" content="(.*?)"', self.page())[1]

    def page(self, path=""):
        with self._open(self._address + path) as answer:
            return answer.read().decode()

    def post(self, route, **fields):
        headers = {"Content-Type": "application/json", "X-CSRFToken": self._token}
        self._open(Request(f"{self._address}api/v1/{route}", json.dumps(fields).encode(), headers)).close()

    def until(self, state, *players):
        """On the page and on the disk. Gives the games that each has won."""
        while True:
            table = json.loads(self.page("api/v1/table"))
            with suppress(FileNotFoundError):
                stored = json.loads((self._data / "table.json").read_text())
                shown = (table["state"], [player["name"] for player in table["players"]])
                if shown == (stored["state"], stored["start"]["players"]) == (state, list(players)):
                    return [player["games_won"] for player in table["players"]]
            time.sleep(0.02)

    def begin(self):
        """With no camera, a correction and its undoing are what a game has."""
        self.post("moves", event="decide_game", at=0, player="Bo")
        self.post("moves", event="undo", number=1)


@pytest.fixture
def run(tmp_path):
    with ExitStack() as stack:
        yield lambda: Run(stack, tmp_path)


def test_no_way_of_stopping_changes_what_the_players_chose(run):
    table = run()
    table.post("games", north="Åsa", south="Bo")
    table.until("playing", "Åsa", "Bo")
    table.begin()
    table.process.terminate()
    table.process.wait()

    table = run()
    assert table.until("playing", "Åsa", "Bo") == [0, 0]
    assert "is stored as unfinished. Deal again" in table.page()
    table.post("moves", event="decide_game", at=0, player="Åsa")
    table.until("won", "Åsa", "Bo")
    table.post("controls", do="swap")
    table.until("playing", "Bo", "Åsa")
    table.process.kill()
    table.process.wait()

    table = run()
    assert table.until("playing", "Bo", "Åsa") == [0, 1]
    table.begin()
    table.post("controls", do="pause")
    table.until("paused", "Bo", "Åsa")
    with suppress(OSError):
        table.post("rules")
    assert "ZeroDivisionError" in table.process.stderr.read()

    table = run()
    assert table.until("paused", "Bo", "Åsa") == [0, 1]
    assert "The game goes on where it was" in table.page()
