"""Times the referee on a recorded game, beside the yardstick."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from time import thread_time

import numpy as np

from cardref.bench.decks import bench_deck
from cardref.bench.process import measure_the_process
from cardref.bench.trial import SETTINGS, bench_table
from cardref.bench.yardsticks import build_yardsticks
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
from vision.eyes import Eyes

_FRAMES_BETWEEN_YARDSTICKS = 60  # It is timed throughout, so that a busy machine slows both alike.
_PROCESS_S = 60.0


class Stopwatch:
    def __init__(self) -> None:
        self.ms: defaultdict[str, list[float]] = defaultdict(list)

    @contextmanager
    def __call__(self, name: str) -> Iterator[None]:
        began = thread_time()
        yield
        self.ms[name].append((thread_time() - began) * 1000)


def measure(seed: int, seconds: float, folder: Path) -> dict[str, float]:
    yardsticks, timed = build_yardsticks(folder), Stopwatch()
    start, presses = record(seed, seconds, folder / "game.mp4", timed)
    with VideoFile(folder / "game.mp4") as video, ArchiveWriter(folder, patient=False) as writer:
        game, preview = LiveGame(start, writer, Viewpoint(Eyes(), "left"), 0), Preview()
        for number, (frame, pressed) in enumerate(zip(video.frames(), presses, strict=True)):
            with timed("frame"):
                game.step(frame, pressed, frame.t)
            if number % _FRAMES_BETWEEN_YARDSTICKS == 0:
                with timed("preview"):
                    preview.show(game.adapter.picture(frame.picture, marked=True))
                    preview.jpeg()
                for name, run in yardsticks.items():
                    with timed(name):
                        run()
    figures: dict[str, float | np.floating] = {
        "frames": len(presses),
        "rulings": len(game.history.rulings),
        "recording_ms": np.mean(timed.ms["recording"]),
        "preview_ms": np.mean(timed.ms["preview"]),
        "frame_ms_mean": np.mean(timed.ms["frame"]),
        "frame_ms_p99": np.percentile(timed.ms["frame"], 99),
        **{f"{name}_ms": np.median(timed.ms[name]) for name in yardsticks},
    }
    return {name: np.round(figure, 2).item() for name, figure in figures.items()} | measure_the_process(
        seed, min(seconds, _PROCESS_S), folder
    )


def record(seed: int, seconds: float, path: Path, timed: Stopwatch) -> tuple[Start, list[list[Press]]]:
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
