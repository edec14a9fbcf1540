"""Imports the films of benchmark games, and compares the rulings with those made as they were played."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cardref.bench.games import play_and_keep
from cardref.bench.trial import bench_table
from cardref.importing.film import Film
from cardref.importing.importer import filmed_start, import_film
from cardref.importing.slaps import read_slaps
from cardref.setup.settings import RecordingSettings
from cardref.sim.rig import FPS
from cardref.storage.archive_writer import ArchiveWriter
from referee.log import SEATS
from referee.piles.rules import Rules
from referee.rulings import Ruling
from vision.eyes import Eyes
from vision.synth.decks import Deck

_TWO_FRAMES_S, _SAME_MOMENT_S = 2 / FPS + 1e-4, 5.0


@dataclass
class _Listener:
    rulings: list[Ruling] = field(default_factory=list)

    def advance(self, done: float) -> None:
        """Nobody is waiting."""

    def rule(self, ruling: Ruling) -> None:
        self.rulings.append(ruling)

    def remark(self, text: str) -> None:
        """Only rulings are compared."""


def import_games(seeds: range, deck: Deck) -> Iterator[dict[str, Any]]:
    eyes = Eyes()
    for seed in seeds:
        with TemporaryDirectory() as name, ArchiveWriter(folder := Path(name)) as writer:
            with bench_table(seed, deck) as table:
                trial = play_and_keep(table, eyes, writer, folder / "game", FPS)
            slaps = read_slaps((folder / "game.csv").read_text(encoding="utf-8"), "slaps", SEATS)
            film, heard = Film(folder / "game.mp4", "film", slaps), _Listener()
            began, worked = time.monotonic(), time.process_time()
            import_film(film, filmed_start(SEATS, Rules()), None, eyes, folder, RecordingSettings(), heard)
            took = {"import_s": time.monotonic() - began, "processor_s": time.process_time() - worked}
            costs = {name: round(seconds, 1) for name, seconds in {"film_s": film.checked_length_s(), **took}.items()}
        yield {"seed": seed, **costs, **_compared(trial.game.history.rulings, heard.rulings)}


def _compared(live: list[Ruling], imported: list[Ruling]) -> dict[str, Any]:
    """Plays on different piles may come in either order, so each ruling is paired with the nearest like it."""
    apart_s, lost, extra = [], [], list(imported)
    for ruling in live:
        alike = [each for each in extra if _words(each) == _words(ruling) and abs(each.t - ruling.t) < _SAME_MOMENT_S]
        if alike:
            extra.remove(nearest := min(alike, key=lambda each: abs(each.t - ruling.t)))
            apart_s.append(abs(nearest.t - ruling.t))
        else:
            lost.append(ruling)
    sides = (("live", lost), ("imported", extra))
    differences = [f"only {side}: {_words(each)} at {each.t:.2f}" for side, rulings in sides for each in rulings]
    return {
        "rulings": len(live),
        "same": len(apart_s),
        "within_two_frames": sum(apart <= _TWO_FRAMES_S for apart in apart_s),
        "most_apart_s": round(max(apart_s, default=0), 3),
        "differences": differences,
    }


def _words(ruling: Ruling) -> str:
    return " ".join([ruling.ruling, *sorted(getattr(ruling, "cards", ())), "by", ruling.player or "nobody"])
