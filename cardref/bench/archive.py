"""Times the pages of games and players with few games stored, and with many."""

import shutil
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from statistics import median
from time import perf_counter

from flask.testing import FlaskClient

from cardref.bench.demo_table import demo_table
from cardref.importing.uploads import Uploads
from cardref.live.remote import Remote
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import Settings, Setup
from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.disk import MB, check_room
from cardref.storage.library import GameLibrary
from cardref.storage.recording.paths import RecordingPaths
from dashboard.access.devices import Devices
from dashboard.access.guard import Access
from dashboard.app import create_app
from referee.archive import Archive, Batch, Opening

FEW = 50
PAGES = ("archive", "search", "game", "players", "player")

_ROUNDS = 25
_GAMES_A_DAY = 5
_SPARE_MB = 500
_NAMES, _NAMES_AT_FIRST = ("Åsa", "Bo"), ("Åsa", "Xenia")


def time_pages(seed: int, seconds: float, many: int, folder: Path) -> dict[str, float]:
    """Every stored game is a copy of one demo game, and the middle one has its recordings."""
    runtime = RuntimeSettings(Settings(), Setup(deck=""), folder / "played")
    with ExitStack() as stack:
        table = _played(seed, seconds, runtime)
        uploads, visits = stack.enter_context(Uploads(runtime, under_way=lambda: False)), {}
        for name, count in (("few", FEW), ("many", many)):
            lines = _fill(runtime.data, folder / name, count)
            library = GameLibrary(table, stack.enter_context(ArchiveWriter(folder / name)), uploads)
            app = create_app(table, library, Access(Devices(folder), "127.0.0.1"))
            client, game = app.test_client(), f"/games/{count // 2 + 1}"
            # That name is only in the oldest game, so the search goes through them all. The first player is in each.
            pages = ["/games"], ["/games?player=x"], [game, f"{game}/film"], ["/players"], ["/players/1?all=1"]
            for page, addresses in zip(PAGES, pages, strict=True):
                visits[f"{page}_ms_{name}"] = client, addresses
        # They take turns, so that a busy machine slows all alike.
        rounds = [{name: _visit_ms(*visit) for name, visit in visits.items()} for _ in range(_ROUNDS)]
    ms = {name: round(median(each[name] for each in rounds), 2) for name in visits}
    ratios = {f"{page}_ratio": round(ms[f"{page}_ms_many"] / ms[f"{page}_ms_few"], 2) for page in PAGES}
    return {"few": FEW, "many": many, "lines_a_game": lines, "archive_mb": _size_mb(folder / "many"), **ms, **ratios}


def _played(seed: int, seconds: float, runtime: RuntimeSettings) -> Remote:
    with demo_table(seed, runtime, paced=False) as (loop, _, _):
        for ruling in loop.rulings():
            if ruling.t > seconds or ruling.ruling == "win":
                break
    return Remote(loop)


def _fill(played: Path, folder: Path, count: int) -> int:
    """Gives the number of lines that each game has."""
    with Archive(played) as archive:
        (game,) = archive.games()
        review = archive.review(game.id)
        whole = Batch(game.key, archive.log(game.id), review.moves, review.announced, game.result)
        figures = archive.figures(game.id)
    shutil.copytree(RecordingPaths(played).root, RecordingPaths(folder).root)
    with Archive(folder) as archive:
        for n in range(count):
            check_room(folder, _SPARE_MB)
            started_at = game.started_at - timedelta(days=(count - n) / _GAMES_A_DAY)
            opening = Opening(game.start, started_at, 0, names=_NAMES if n else _NAMES_AT_FIRST)
            key = game.key if n == count // 2 else f"{game.key}-{n}"
            archive.tallies.keep(archive.save([replace(whole, key=key, opening=opening)], durably=False)[key], figures)
    return len(whole.entries) + len(whole.moves) + len(whole.rulings)


def _visit_ms(client: FlaskClient, addresses: list[str]) -> float:
    began = perf_counter()
    for address in addresses:
        if (response := client.get(address)).status_code != 200:
            raise RuntimeError(f"{address} answered {response.status}")
    return (perf_counter() - began) * 1000


def _size_mb(folder: Path) -> int:
    return round(sum(path.stat().st_size for path in folder.iterdir() if path.is_file()) / MB)
