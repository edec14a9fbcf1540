"""Whole games of Tecken, bridge and the like on simulated tables, through the live loop, and marked."""

import csv
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cardref.bench.demo_table import demo_table
from cardref.bench.marking import Marks
from cardref.choices import Choices
from cardref.settings import RecordingSettings, Settings, Setup
from cardref.sim.labels import labels
from cardref.sim.rig import SimulatedTable, with_a_table_button
from cardref.sim.variety import conditions_for
from hardware.video_writer import VideoWriter
from referee.archive import Archive
from referee.games import ZONED
from referee.transcript import format_line
from vision.synth.decks import Deck

SCORES = (
    *("games", "games_right", "plays", "plays_right", "fouls", "false_fouls", "missed_fouls"),
    *("races", "races_right", "unsure", "rulings", "replayed_alike"),
)

_SETTINGS = with_a_table_button(Settings(recording=RecordingSettings(video=False, stills=False)))


def play_zoned(
    game: str, tables: str, seeds: range, deck: Deck, fps: float, records: Sequence[Path], keep: Path | None
) -> Iterator[dict[str, Any]]:
    """A record of each game: its conditions, what it cost, its counts and its mistakes."""
    for seed in seeds:
        conditions = conditions_for(tables, seed, game)
        camera = _SETTINGS.camera.model_copy(update={"north": conditions.north})
        settings = _SETTINGS.model_copy(update={"camera": camera})
        with TemporaryDirectory() as folder, ExitStack() as stack:
            simulated = SimulatedTable(
                seed, _SETTINGS.rules, {}, headless=True, conditions=conditions, deck=deck, fps=fps, records=records
            )
            choices, stem = Choices(settings, Setup(deck=""), Path(folder), stored=False), f"game-{seed}"
            table, rig, _ = stack.enter_context(demo_table(simulated, choices, paced=False, game=game))
            video = keep and stack.enter_context(VideoWriter(keep / f"{stem}.mp4", *conditions.size, fps))
            frames, work_s = 0, 0.0
            for frame in rig.feed.frames():
                began = time.thread_time()
                table.step(frame)
                frames, work_s = frames + 1, work_s + time.thread_time() - began
                if video and frame:
                    video.write(frame)
            table.stop()
            counts, mistakes = _marks(simulated, Path(folder))
            if keep:
                _keep(simulated, keep / stem)
        yield {
            "seed": seed,
            "frame_ms_mean": round(1000 * work_s / frames, 2),
            **dict.fromkeys(SCORES, 0),
            **counts,
            "mistakes": mistakes,
            "conditions": labels(conditions, game),
            "north": conditions.north,
            "marks": Marks(counts).as_json(),
        }


def _marks(simulated: SimulatedTable, folder: Path) -> tuple[Counter[str], list[str]]:
    """Of the game as it was stored."""
    world = simulated.zoned
    zoned = ZONED[world.start.game]
    with Archive(folder) as archive:
        (stored,) = archive.games()
        moves, announced, log = archive.moves(stored.id), archive.rulings(stored.id), archive.log(stored.id)
    replay: Any = zoned.follower(stored.start)
    for entry in log:
        replay.add(entry)
    alike = (replay.moves, replay.book.rulings) == (moves, list(map(zoned.ruling_from, announced)))
    counts, mistakes = world.marks(zoned.book(stored.start, moves).judge.rulings, moves)
    counts["games"], counts["rulings"], counts["replayed_alike"] = 1, len(announced), int(alike)
    return counts, mistakes


def _keep(simulated: SimulatedTable, stem: Path) -> None:
    lines = map(format_line, [simulated.zoned.start, *simulated.zoned.moves])
    stem.with_suffix(".jsonl").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    with stem.with_suffix(".csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("t", "button"), *((f"{t:.6f}", button) for button, t in simulated.pressed)])
