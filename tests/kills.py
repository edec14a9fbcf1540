"""Kills `cardref run` at random moments of a simulated game, and checks what is left: python -m tests.kills [KILLS]

The game is filmed in pieces. Each run has the next piece for its camera, and so resumes what the last one left.
"""

import json
import subprocess
import sys
import time
from collections import Counter
from itertools import groupby, islice, takewhile
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import av

from cardref.setup.settings import Settings
from cardref.sim.conditions import HEIGHT, WIDTH
from cardref.sim.rig import SimulatedTable
from cardref.storage.recording.paths import RecordingPaths
from hardware.cameras.frame import Frame
from hardware.video.writer import VideoWriter
from referee.archive import Archive
from referee.stress.game import Stress

PIECE_S, FPS = 7, 15


def film(folder, pieces):
    with SimulatedTable(1, headless=True, fps=FPS) as table:
        table.deal(Stress().start, Settings())
        frames = takewhile(lambda _: not table.world.stage.winner, table.frames())
        for number, piece in islice(groupby(frames, lambda frame: int(frame.t // PIECE_S)), pieces):
            with VideoWriter(folder / f"{number}.mp4", WIDTH, HEIGHT, FPS) as video:
                for frame in piece:
                    video.write(Frame(frame.pixels, frame.t % PIECE_S))
            settings = folder / f"{number}.toml"
            settings.write_text(f"[camera]\nsource = {json.dumps(str(folder / f'{number}.mp4'))}")
            yield settings


def run_and_kill(settings, data, after_s):
    """What it announced. `after_s` counts from the dashboard's opening or, if negative, from the launch."""
    command = [sys.executable, "-m", "cardref", "run", "--host", "127.0.0.1", "--port", "0", "--json"]
    command += ["--settings", settings, "--data", data]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert after_s < 0 or any("dashboard is at" in line for line in process.stderr)
        time.sleep(abs(after_s))
        process.kill()
        announced, errors = process.communicate()
    assert "Traceback" not in errors, errors
    return [json.loads(line) for line in announced.splitlines()]


def video_ends_at(data, game):
    """By decoding the last segment as it was left."""
    if not (segments := RecordingPaths(data).segments(game.key)):
        return 0
    with av.open(segments[-1].path) as video:
        return segments[-1].t + [frame.time for frame in islice(video.decode(video=0), len(segments[-1].frames_s))][-1]


def kill_a_game(pieces, data, moments):
    counts, announced, logged, worst_s = Counter(), [], 0, 0
    for settings, after_s in zip(pieces, moments, strict=False):
        announced += run_and_kill(settings, data, after_s)
        counts["kills"] += 1
        with Archive(data) as archive:
            archive.check(60)
            games = archive.games()
            stored = [ruling for game in games for ruling in archive.rulings(game.id)]
            log = archive.log(games[-1].id) if games else []
        counts["lost"] = sum(ruling not in stored for ruling in announced)
        if new := log[logged:]:
            worst_s = max(worst_s, new[-1].t - max(video_ends_at(data, games[-1]), new[0].t, *resumptions(new)))
        logged = len(log)
    counts.update(announced=len(announced), not_resumed=max(len(games) - 1, 0), resumed=len(resumptions(log)))
    return counts, worst_s


def resumptions(log):
    return [entry.t for entry in log if entry.kind == "resume"]


def main(kills):
    rng, total, worst_s = Random(0), Counter(), 0
    with TemporaryDirectory() as folder:
        pieces = list(film(Path(folder), kills))
        while left := kills - total["kills"]:
            moments = [rng.uniform(-1, PIECE_S - 0.5) for _ in range(left)]
            with TemporaryDirectory() as data:
                counts, short_s = kill_a_game(pieces, Path(data), moments)
            total.update(counts)
            worst_s = max(worst_s, short_s)
            print(json.dumps({**total, "video_short_by_s": round(worst_s, 2)}), flush=True)
    return total["lost"] > 0 or total["not_resumed"] > 0 or worst_s > 2


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 200))
