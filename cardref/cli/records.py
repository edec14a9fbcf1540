"""`games` and `export`."""

import json
import sys
from contextlib import nullcontext
from math import inf
from pathlib import Path
from typing import IO

import click

from cardref.cli.common import PATH, data_option, demo_option, emit, json_option, new_file, tell
from cardref.storage.folders import data_folder
from cardref.storage.text_files import InputError
from dashboard.review.library import SEALED, RefusedError
from referee.archive import Archive, StoredGame
from referee.games import DEFAULT, GAMES
from referee.spreadsheet import rulings_csv

_OF_EVERY_GAME = ("transcript", "csv", "mp4")
_FORMATS = [*_OF_EVERY_GAME, *dict.fromkeys(ending for game in GAMES.values() for ending in game.writers)]


@click.command()
@data_option
@demo_option
@json_option
def games(data: Path | None, demo: bool, as_json: bool) -> None:
    """List the stored games."""
    with Archive(data_folder(data, demo=demo), create=False) as archive:
        stored = archive.games()
    for game in stored:
        heading = game.game.heading.removeprefix(f"{GAMES[DEFAULT].title}: ")
        result = game.game.outcome(game.result) if game.result else "unfinished"
        line = f"{game.id:4}  {game.started_at:%Y-%m-%d %H:%M}  {heading}: {result}"
        emit(game.as_json(), line, as_json=as_json)
    if not stored:
        tell(f"No games in {archive.path}." + ("" if data or demo else " For the demo's, add --demo."))


@click.command()
@click.argument("game", metavar="ID", type=int)
@click.option("--format", "form", type=click.Choice(_FORMATS, case_sensitive=False), default="transcript")
@click.option("--series", is_flag=True, help="With --format pbn, every board of its score sheet.")
@click.option("--out", type=PATH, metavar="FILE", help="A new file to write, in place of standard output.")
@data_option
@demo_option
@click.option("--json", "as_json", is_flag=True, help="Print the rulings as they were announced.")
def export(game: int, form: str, series: bool, out: Path | None, data: Path | None, demo: bool, as_json: bool) -> None:
    """Write out a stored game."""
    if form == "mp4" and not as_json and not out and sys.stdout.isatty():
        raise InputError(f"A video cannot be shown in a terminal; add --out game-{game}.mp4")
    with Archive(data_folder(data, demo=demo), create=False) as archive:
        stored = archive.game(game)
        writers = stored.game.writers
        if form not in (*_OF_EVERY_GAME, *writers):
            raise InputError(f"Game {game} is of {stored.game.title}, which cannot be written as {form.upper()}")
        if series and form not in writers:
            raise InputError(f"--series does not go with --format {form}")
        if form == "mp4" and not as_json and archive.is_sealed(stored):
            raise InputError(f"Game {game}: {SEALED}")
        with new_file(out) if out else nullcontext(sys.stdout.buffer) as file:
            if as_json:
                file.writelines(f"{json.dumps(ruling)}\n".encode() for ruling in archive.rulings(game))
            elif form == "mp4":
                _write_the_video(archive.path.parent, stored, file)
            elif form == "csv":
                file.write(rulings_csv(archive.review(game).calls))
            elif form in writers:
                file.write(writers[form](archive.played(stored, whole_series=series)))
            else:
                file.writelines(f"{line}\n".encode() for line in archive.transcript(game))
            file.flush()


def _write_the_video(data: Path, game: StoredGame, file: IO[bytes]) -> None:
    from cardref.storage.recording.paths import RecordingPaths  # The video libraries take seconds to import on a Pi.

    try:
        RecordingPaths(data).clip(game.key, 0, inf, file)
    except RefusedError as error:
        raise InputError(f"Game {game.id}: {error}") from None
