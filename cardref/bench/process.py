"""The processor time and memory of all of `cardref run`, on a film, recording, with three screens open."""

import json
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from threading import Thread

import cv2
import numpy as np

from cardref.bench.decks import bench_deck
from cardref.bench.trial import bench_table
from cardref.sim.conditions import HEIGHT, WIDTH
from cardref.sim.rig import FPS
from cardref.sim.variety import conditions_for
from hardware.cameras.frame import Frame
from hardware.errors import HardwareError
from hardware.video.writer import VideoWriter

_IDLE_S, _SETTLING_S = 10.0, 4.0
_NOISE_LEVELS = 2
_STREAMS, _PICTURES = ("/events", "/table/events", "/screen/events"), 2  # The table view has no picture.


def measure_the_process(seed: int, seconds: float, folder: Path) -> dict[str, float]:
    """On the first varied table from that seed whose picture is 1280x720. After the game, it stands idle."""
    seed = next(each for each in range(seed, seed + 100) if conditions_for("varied", each).size == (WIDTH, HEIGHT))
    film, settings = folder / "varied.mp4", folder / "settings.toml"
    presses, busy_s = _film(seed, seconds, film)
    north = conditions_for("varied", seed).north
    settings.write_text(f"[camera]\nsource = {json.dumps(str(film))}\nnorth = {json.dumps(north)}", "utf-8")
    orders = json.dumps({"presses": presses, "busy_s": busy_s, "idle_from_s": busy_s + _SETTLING_S})
    options = ["--host", "127.0.0.1", "--port", "0", "--https-port", "0", "--no-browser", "--json"]
    command = [sys.executable, "-m", "cardref.bench.probe", orders, *options, "--settings", str(settings)]
    with subprocess.Popen(
        [*command, "--data", str(folder / "data")], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        said = next((line for line in run.stderr or () if "dashboard is at" in line), "")
        if address := re.search(r":(\d+)/", said):
            _open_the_screens(int(address[1]))
        printed, complaints = run.communicate()
    if run.returncode:
        raise HardwareError(f"`cardref run` failed: {complaints.strip().rpartition(chr(10))[2]}")
    figures: dict[str, float] = json.loads(printed.splitlines()[-1])
    return figures


def _film(seed: int, seconds: float, path: Path) -> tuple[Sequence[tuple[str, float]], float]:
    """Gives the presses, and when play stops."""
    with bench_table(seed, bench_deck(None), tables="varied") as table, VideoWriter(path, WIDTH, HEIGHT, FPS) as video:
        for frame in table.frames():
            video.write(frame)
            if frame.t >= seconds:
                break
        noise = np.random.default_rng(seed).normal(0, _NOISE_LEVELS, (4, *frame.pixels.shape)).astype(np.int16)
        for number in range(1, round(_IDLE_S * FPS)):
            pixels = cv2.add(frame.pixels, noise[number % len(noise)], dtype=cv2.CV_8U)
            video.write(Frame(np.asarray(pixels, np.uint8), frame.t + number / FPS))
    return table.pressed, frame.t


def _open_the_screens(port: int) -> None:
    def keep_asking(path: str) -> None:
        connection = HTTPConnection("127.0.0.1", port)
        with suppress(OSError, HTTPException):
            while True:
                connection.request("GET", path)
                answer = connection.getresponse()
                while answer.read(65536):
                    pass

    for path in (*_STREAMS, *["/picture.jpg?next"] * _PICTURES):
        Thread(target=keep_asking, args=[path], daemon=True).start()
