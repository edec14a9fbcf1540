"""Times the referee on a recorded game, beside the yardstick."""

import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from time import perf_counter

import numpy as np
import onnxruntime

from cardref.bench.decks import bench_deck
from cardref.bench.trial import SETTINGS, bench_table
from cardref.live.adapter import Viewpoint
from cardref.live.game import LiveGame
from cardref.live.preview import Preview
from cardref.sim.conditions import HEIGHT, WIDTH
from cardref.sim.piles.stage import PileStage
from cardref.sim.rig import FPS
from cardref.storage.archive_writer import ArchiveWriter
from hardware.buttons.debounce import Press
from hardware.buttons.presses import Buttons
from hardware.video.file import VideoFile
from hardware.video.writer import VideoWriter
from referee.moves import Start
from vision.errors import VisionError
from vision.eyes import Eyes

_FRAMES_BETWEEN_YARDSTICKS = 60  # It is timed throughout, so that a busy machine slows both alike.


class _Stopwatch:
    def __init__(self) -> None:
        self.ms: defaultdict[str, list[float]] = defaultdict(list)

    @contextmanager
    def __call__(self, name: str) -> Iterator[None]:
        began = perf_counter()
        yield
        self.ms[name].append((perf_counter() - began) * 1000)


def measure(seed: int, seconds: float, folder: Path) -> dict[str, float]:
    yardstick, timed = _yardstick(folder), _Stopwatch()
    start, presses = _record(seed, seconds, folder / "game.mp4", timed)
    picture = {yardstick.get_inputs()[0].name: np.random.default_rng(seed).random((1, 3, 640, 640), np.float32)}
    yardstick.run(None, picture)
    with VideoFile(folder / "game.mp4") as video, ArchiveWriter(folder, patient=False) as writer:
        game, preview = LiveGame(start, writer, Viewpoint(Eyes(), "left"), 0), Preview()
        for number, (frame, pressed) in enumerate(zip(video.frames(), presses, strict=True)):
            with timed("frame"):
                game.step(frame, pressed, frame.t)
            if number % _FRAMES_BETWEEN_YARDSTICKS == 0:
                with timed("preview"):
                    preview.show(game.adapter.picture(frame.pixels, marked=True))
                    preview.jpeg()
                with timed("yardstick"):
                    yardstick.run(None, picture)
    figures: dict[str, float | np.floating] = {
        "frames": len(presses),
        "rulings": len(game.history.rulings),
        "recording_ms": np.mean(timed.ms["recording"]),
        "preview_ms": np.mean(timed.ms["preview"]),
        "frame_ms_mean": np.mean(timed.ms["frame"]),
        "frame_ms_p99": np.percentile(timed.ms["frame"], 99),
        "yardstick_ms": np.median(timed.ms["yardstick"]),
    }
    return {name: np.round(figure, 2).item() for name, figure in figures.items()}


def _record(seed: int, seconds: float, path: Path, timed: _Stopwatch) -> tuple[Start, list[list[Press]]]:
    """Films a game up to its last card, and gives its start and the presses that came with each frame."""
    presses = []
    with (
        bench_table(seed, bench_deck(None)) as table,
        Buttons(SETTINGS.buttons.model_dump(), table.pins) as buttons,
        VideoWriter(path, WIDTH, HEIGHT, FPS) as video,
    ):
        stage = table.world.stage
        assert isinstance(stage, PileStage)
        for frame in takewhile(lambda frame: frame.t <= seconds and not stage.winner, table.frames()):
            presses.append(buttons.presses(frame.t))
            with timed("recording"):
                video.write(frame)
    return table.world.start, presses


def _yardstick(folder: Path) -> onnxruntime.InferenceSession:
    """Built in a process of its own, since importing Ultralytics patches OpenCV."""
    built = subprocess.run([sys.executable, "-m", "vision.training.yardstick", folder], capture_output=True, text=True)
    if built.returncode:
        cause = built.stderr.strip().rpartition("\n")[2]
        raise VisionError(f"The yardstick needs the train extra: in a clone, run pip install '.[train]' ({cause})")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(folder / "yolo26n.onnx", options, ["CPUExecutionProvider"])
