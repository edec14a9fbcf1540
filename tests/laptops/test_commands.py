"""The commands, each in a process of its own, on whichever system runs this."""

import json
import re
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from urllib.parse import urlencode

import av
import pytest

from cardref.cli import main
from tests.cardref.importing.test_importer import scenes, video  # noqa: F401

ROOT = Path(__file__).parents[2]
PLAYED = r"legal +\S+ +8 on [78]"
pytestmark = pytest.mark.timeout(900)
# Windows has no way of sending Ctrl+C to one process alone.
INTERRUPTIBLE = """
import os, signal, sys, threading, time
from cardref.cli import main

def interrupt(flag):
    while not os.path.exists(flag):
        time.sleep(0.1)
    signal.raise_signal(signal.SIGINT)

threading.Thread(target=interrupt, args=[sys.argv.pop(1)], daemon=True).start()
main()
"""


@pytest.fixture
def data(tmp_path):
    return tmp_path / "Åsa och Łucja"


def typed(*arguments, status=0):
    command = [sys.executable, "-m", "cardref", *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    assert "Traceback" not in done.stderr, done.stderr
    assert status in (None, done.returncode), done.stderr
    return done.stdout + done.stderr


def records(printed):
    return [json.loads(line) for line in printed.splitlines() if line.startswith("{")]


class Table:
    def __init__(self, port, https_port, data):
        self.port, self.https_port = port, https_port
        self._token = typed("pair", "--token", "test", "--data", data).strip()

    def ask(self, path, body=None, kind="application/json", *, secure=False):
        if secure:  # Its certificate is its own.
            connection = HTTPSConnection("127.0.0.1", self.https_port, context=ssl._create_unverified_context())
        else:
            connection = HTTPConnection("127.0.0.1", self.port)
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": kind}
        connection.request("GET" if body is None else "POST", path, body, headers)
        answer = connection.getresponse()
        content = answer.read()
        connection.close()
        assert answer.status < 300, content
        return json.loads(content) if answer.getheader("Content-Type") == "application/json" else content

    def wait_for(self, path, has_come):
        while not has_come(answer := self.ask(path)):
            time.sleep(1)
        return answer


@contextmanager
def serving(data, *arguments):
    flag = data.with_name("stop")
    command = [sys.executable, "-c", INTERRUPTIBLE, flag, *arguments, "--port", "0", "--data", data]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, encoding="utf-8", **pipes) as process:
        try:
            said = ""
            while len(ports := re.findall(r"https?://\S+:(\d+)/", said)) < 2:
                line = process.stderr.readline()
                assert line, said
                said += line
            yield Table(*map(int, ports), data)
        finally:
            flag.touch()
            said += process.communicate()[1]
            flag.unlink()
    assert process.returncode == 0, said
    assert not re.search("Traceback|Picamera2|sudo", said), said


def test_the_help_lists_every_command():
    assert set(main.list_commands(None)) <= set(typed("--help").split())


def test_the_demo_referees_a_game_to_the_right_winner_and_exports_it(data):
    typed("demo", "--headless", "--table", "plain", "--seed", 1, "--data", data)
    assert "wins" in typed("export", 1, "--format", "csv", "--data", data)
    typed("export", 1, "--format", "mp4", "--out", data / "spel ♥.mp4", "--data", data)
    with av.open(data / "spel ♥.mp4") as film:
        assert next(film.decode(video=0)).width


def test_a_film_is_imported(data, video):  # noqa: F811
    assert re.search(PLAYED, typed("import", video, "--data", data))
    assert len(records(typed("games", "--json", "--data", data))) == 1
    assert not (data / "importing").exists()


def test_the_doctor_finds_nothing_wrong_with_a_laptop_but_perhaps_its_speed(data):
    found = {each["check"]: each["ok"] for each in records(typed("doctor", "--json", "--data", data, status=None))}
    assert [found[check] for check in ("models", "clock", "gpio", "disk")] == [True, True, None, True]
    assert found["camera"] is not False


def test_a_table_serves_its_pages_takes_an_upload_and_deletes_it(data, video):  # noqa: F811
    with serving(data, "run") as table:
        for page in ("/", "/setup", "/games", "/devices", "/static/page.js"):
            assert table.ask(page)
        assert table.ask("/api/v1/table", secure=True)
        assert "it is in use" in typed("run", "--port", table.port, "--data", data.with_name("second"), status=1)
        assert "another cardref" in typed("run", "--port", 0, "--data", data, status=1)

        asked = urlencode({"north": "Åsa", "south": "Łucja", "video_bytes": video.stat().st_size})
        page = table.ask(f"/upload?{asked}", video.read_bytes(), "application/octet-stream")["page"]
        ended = table.wait_for(f"{page}/progress", lambda progress: progress["game"] or progress["problem"])
        assert ended["problem"] is None
        assert "Łucja".encode() in table.ask(ended["game"])
        assert list(data.glob("recordings/*/video/*.mp4"))
        table.ask(f"{ended['game']}/delete", "{}")
    assert [*data.glob("recordings/*"), *data.glob("upload-*")] == []


def test_a_table_referees_a_film_as_its_camera_and_stores_the_game(data, video, tmp_path):  # noqa: F811
    settings = tmp_path / "settings.toml"
    settings.write_text(f"[camera]\nsource = {json.dumps(str(video))}\n")
    assert re.search(PLAYED, typed("run", "--port", 0, "--settings", settings, "--data", data))
    assert len(records(typed("games", "--json", "--data", data))) == 1
