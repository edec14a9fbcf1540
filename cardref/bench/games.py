"""Whole games on simulated tables, marked, and kept on request."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from cardref.bench.peak_memory import peak_mb
from cardref.bench.records import GameRecord
from cardref.bench.trial import Trial, bench_table, play
from cardref.sim.labels import labels
from cardref.sim.marks import Marks
from cardref.sim.rig import SimulatedTable
from cardref.storage.archive_writer import ArchiveWriter
from hardware.video.writer import VideoWriter
from referee.archive import Archive
from referee.fields import Json
from referee.log import SEATS
from referee.transcript import format_line
from vision.eyes import Eyes
from vision.synth.decks import Deck

_SCORES = (
    *("games", "games_right", "plays", "plays_right", "fouls", "false_fouls", "missed_fouls"),
    *("races", "races_right", "unsure", "rulings", "plays_invented", "replayed_alike"),
    *("offences", "offences_called", "false_notes"),
)


def play_games(
    game: str,
    tables: str,
    seeds: range,
    deck: Deck,
    fps: float,
    records: Sequence[Path] = (),
    keep: Path | None = None,
    *,
    offences: bool = False,
    slower: float | None = None,
) -> Iterator[tuple[GameRecord, Json]]:
    """Each game's marks, and its full record: its conditions, what it cost, and its mistakes."""
    eyes = Eyes()
    with TemporaryDirectory() as folder, ArchiveWriter(Path(folder)) as writer:
        for seed in seeds:
            with bench_table(seed, deck, fps, tables, game, records, offences=offences) as table:
                stem = keep and keep / f"game-{seed}"
                trial = (
                    play_and_keep(table, eyes, writer, stem, fps) if stem else play(table, eyes, writer, slower=slower)
                )
            marks, conditions = table.world.marks(trial.game.history, trial.announced_at), table.world.stage.conditions
            marks.counts["games"], marks.counts["rulings"] = 1, len(trial.announced_at)
            marks.counts["replayed_alike"] = int(_replays_as_announced(trial, writer))
            record = GameRecord(game=game, conditions=labels(conditions, game), marks=marks)
            costs = {"frame_ms_mean": round(float(np.mean(trial.frame_s)) * 1000, 2), "peak_mb": peak_mb()}
            full = {"game": game, "table": tables, "seed": seed, **costs, **scores(marks), "mistakes": marks.mistakes}
            yield record, full | {"conditions": record.conditions, "north": conditions.north, "marks": marks.as_json()}


def _replays_as_announced(trial: Trial, writer: ArchiveWriter) -> bool:
    with Archive(writer.folder) as archive:
        (stored,) = archive.search(limit=1)
        follower = stored.game.follower()
        for entry in archive.log(stored.id):
            follower.add(entry)
    live = trial.game.history
    return (follower.history.moves, follower.history.rulings) == (live.moves, live.rulings)


def play_and_keep(table: SimulatedTable, eyes: Eyes, writer: ArchiveWriter, stem: Path, fps: float) -> Trial:
    world = table.world
    with VideoWriter(stem.with_suffix(".mp4"), *world.stage.lens.size, fps) as video:
        trial = play(table, eyes, writer, video.write)
    lines = map(format_line, world.transcript)
    stem.with_suffix(".jsonl").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    heading = "player" if tuple(trial.game.game.seats) == SEATS else "button"
    with stem.with_suffix(".csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("t", heading), *((f"{t:.6f}", button) for button, t in table.pressed)])
    return trial


def scores(marks: Marks) -> dict[str, int]:
    return dict.fromkeys(_SCORES, 0) | marks.counts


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
