"""`python -m tests.memory.evening`: the memory that `run` holds through ten short games with screens and clips.

The camera is a simulated game on film, played over and over. It takes about four minutes, and needs Linux.
"""

import json
import re
import subprocess
import sys
import time
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, Request, build_opener

import av

from cardref.bench.decks import bench_deck
from cardref.bench.trial import bench_table
from cardref.sim.conditions import HEIGHT, WIDTH
from cardref.sim.rig import FPS
from hardware.video.writer import VideoWriter

GAMES, GAME_S, LIMIT_MB = 10, 16, 350
SCREENS = ("/events", "/events", "/table/events", "/screen/events")
PICTURES_EVERY_S = 0.2


def film(path):
    one = path.with_stem("one")
    with bench_table(1, bench_deck(None)) as table, VideoWriter(one, WIDTH, HEIGHT, FPS) as video:
        for frame in takewhile(lambda frame: frame.t < GAME_S, table.frames()):
            video.write(frame)
    with av.open(path, "w") as all_of_them:
        for number in range(GAMES + 2):
            with av.open(one) as game:
                if not number:
                    stream = all_of_them.add_stream_from_template(game.streams.video[0])
                for packet in (packet for packet in game.demux() if packet.size):
                    packet.pts = packet.dts = packet.pts + round(number * GAME_S / packet.time_base)
                    packet.stream = stream
                    all_of_them.mux(packet)


def megabytes(pid, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 // 10**6


class Family:
    def __init__(self, address):
        self._address, self._opener = address, build_opener(HTTPCookieProcessor)
        self._token = re.search('csrf-token" content="(.*?)"', self.get("/").decode())[1]

    def get(self, path):
        with self._opener.open(self._address + path) as response:
            return response.read()

    def new_game(self):
        headers = {"X-CSRFToken": self._token, "Content-Type": "application/json"}
        names = json.dumps({"north": "Åsa", "south": "Bo"}).encode()
        self._opener.open(Request(f"{self._address}/api/v1/games", names, headers)).close()

    def follow(self, path):
        with suppress(OSError), self._opener.open(self._address + path) as events:
            while events.read(1024):
                pass

    def watch_the_picture(self):
        with suppress(OSError):
            while True:
                time.sleep(PICTURES_EVERY_S)
                with suppress(HTTPError):
                    self.get("/picture.jpg")

    def review(self):
        game = json.loads(self.get("/api/v1/games"))["games"][0]["id"]
        segment = json.loads(self.get(f"/games/{game}/film"))["segments"][0]
        for path in (f"/games/{game}", segment["path"], f"/games/{game}/video.mp4?t={segment['t'] + 4}"):
            self.get(path)
        self.get(f"/games/{game}/video.mp4")


def evening(folder, camera):
    (settings := folder / "settings.toml").write_text(f'[camera]\nsource = "{camera}"')
    command = ["-m", "cardref", "run", "--host", "127.0.0.1", "--port", "0", "--settings", settings, "--data", folder]
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run:
        try:
            address = next(filter(None, (re.search(r"http://[\d.:]+", line.decode()) for line in run.stderr)))[0]
            began, family = time.monotonic(), Family(address)
            screens = [Thread(target=family.follow, args=[path], daemon=True) for path in SCREENS]
            pictures = [Thread(target=family.watch_the_picture, daemon=True) for _ in range(2)]
            for thread in (Thread(target=run.stderr.read, daemon=True), *screens, *pictures):
                thread.start()
            for game in range(1, GAMES + 1):
                time.sleep(max(began + game * GAME_S - time.monotonic(), 0))
                family.review()
                family.new_game()
                print(f"After game {game}: {megabytes(run.pid, 'VmRSS')} MB", flush=True)
            return megabytes(run.pid, "VmHWM")
        finally:
            run.terminate()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        film(camera := Path(scratch) / "games.mp4")
        peak = evening(Path(scratch), camera)
    print(f"At most {peak} MB, of {LIMIT_MB} allowed")
    sys.exit(peak >= LIMIT_MB)
