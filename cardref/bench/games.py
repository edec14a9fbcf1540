"""Whole games of Stress or Speed on simulated tables, marked, and kept on request."""

import csv
import resource
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from cardref.bench.marking import Marks, mark
from cardref.bench.trial import Trial, bench_table, play
from cardref.scribe import Scribe
from cardref.sim.labels import labels
from cardref.sim.rig import SimulatedTable
from hardware.video_writer import VideoWriter
from referee.archive import Archive
from referee.games import PILE_GAMES
from referee.stress.follower import Follower
from referee.stress.moves import Slap
from referee.transcript import format_line
from vision.eyes import Eyes
from vision.synth.decks import Deck

_SCORES = ("games", "games_right", "plays", "plays_right", "fouls", "false_fouls", "missed_fouls", "races")


def play_games(
    game: str, tables: str, seeds: range, deck: Deck, fps: float, keep: Path | None
) -> Iterator[dict[str, Any]]:
    """A record of each game: its conditions, what it cost, and its marks."""
    eyes = Eyes()
    with TemporaryDirectory() as folder, Scribe(Path(folder)) as scribe:
        for seed in seeds:
            with bench_table(seed, deck, fps, tables, game) as table:
                trial = (
                    play_and_keep(table, eyes, scribe, keep / f"game-{seed}", fps)
                    if keep
                    else play(table, eyes, scribe)
                )
            frame_ms = round(float(np.mean(trial.frame_s)) * 1000, 2)
            marks = mark(trial)
            marks.counts["replayed_alike"] = int(_replays_as_announced(trial, scribe))
            yield {
                "seed": seed,
                "frame_ms_mean": frame_ms,
                "peak_mb": _peak_mb(),
                **scores(marks),
                "mistakes": marks.mistakes,
                "conditions": labels(table.game.conditions, game),
                "north": table.north,
                "marks": marks.as_json(),
            }


def _replays_as_announced(trial: Trial, scribe: Scribe) -> bool:
    with Archive(scribe.folder) as archive:
        (game,) = archive.search(limit=1)
        follower = Follower(game.start)
        for entry in archive.log(game.id):
            follower.add(entry)
    return follower.judge.rulings == [ruling for ruling, _ in trial.announced]


def _peak_mb() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)


def play_and_keep(table: SimulatedTable, eyes: Eyes, scribe: Scribe, stem: Path, fps: float) -> Trial:
    with VideoWriter(stem.with_suffix(".mp4"), *table.lens.size, fps) as video:
        trial = play(table, eyes, scribe, video.write)
    lines = [format_line(PILE_GAMES[table.game.name].start()), *map(format_line, trial.moves)]
    stem.with_suffix(".jsonl").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    slaps = [(f"{move.t:.6f}", move.player) for move in trial.moves if isinstance(move, Slap)]
    with stem.with_suffix(".csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("t", "player"), *slaps])
    return trial


def scores(marks: Marks) -> dict[str, int]:
    more = ("races_right", "unsure", "rulings", "plays_invented", "replayed_alike")
    return {key: marks.counts[key] for key in (*_SCORES, *more)}


def table_rates(marks: Marks) -> dict[str, float]:
    """How hard the table was."""
    counts = marks.counts
    rates = {f"{key}_a_game": counts[key] / counts["games"] for key in ("plays", "wrong_cards", "races", "bumps")}
    for key in ("within_400_ms", "five_frames_or_fewer", "never_uncovered"):
        rates[f"plays_{key}"] = counts[key] / counts["plays"]
    rates["races_under_10_ms"] = counts["races_under_10_ms"] / max(counts["races"], 1)
    rates["frames_dropped"] = counts["frames_dropped"] / counts["frames"]
    rates["matches_under_three_frames"] = counts["matches_under_three_frames"]
    return {key: round(rate, 4) for key, rate in rates.items()}


def delays_ms(marks: Marks) -> dict[str, int]:
    figures = {}
    kinds = {"delay": marks.delays_s, "inferred_delay": marks.delays_apart_s, "let_go_delay": marks.from_letting_go_s}
    for name, delays in kinds.items():
        for label, percent in (("median", 50), ("p90", 90), ("p99", 99), ("most", 100)):
            figures[f"{name}_ms_{label}"] = round(np.percentile(delays or [0], percent) * 1000)
    return figures
