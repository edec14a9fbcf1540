"""`games` and `export`."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from math import inf
from pathlib import Path
from typing import IO

import click

from cardref.commands.common import PATH, data_option, emit, json_option, tell
from cardref.folders import data_folder
from cardref.text_files import InputError
from dashboard.library import RefusedError
from referee.archive import Archive, StoredGame
from referee.spreadsheet import rulings_csv
from referee.stress.renaming import renamed_review
from referee.stress.review import Review

_demo_option = click.option("--demo", is_flag=True, help="The demo's games, in place of real ones.")


@click.command()
@data_option
@_demo_option
@json_option
def games(data: Path | None, demo: bool, as_json: bool) -> None:
    """List the stored games."""
    with Archive(data_folder(data, demo=demo), create=False) as archive:
        stored = [game.as_shown() for game in archive.games()]
    for game in stored:
        result = f"{game.winner} won" if game.winner else "unfinished"
        line = f"{game.id:4}  {game.started_at:%Y-%m-%d %H:%M}  {' and '.join(game.start.players)}: {result}"
        emit(game.as_json(), line, as_json=as_json)
    if not stored:
        tell(f"No games in {archive.path}." + ("" if data or demo else " For the demo's, add --demo."))


@click.command()
@click.argument("game", metavar="ID", type=int)
@click.option(
    "--format", "form", type=click.Choice(["transcript", "csv", "mp4"], case_sensitive=False), default="transcript"
)
@click.option("--out", type=PATH, metavar="FILE", help="A new file to write, in place of standard output.")
@data_option
@_demo_option
@click.option("--json", "as_json", is_flag=True, help="Print the rulings as they were announced.")
def export(game: int, form: str, out: Path | None, data: Path | None, demo: bool, as_json: bool) -> None:
    """Write out a stored game."""
    if form == "mp4" and not as_json and not out and sys.stdout.isatty():
        raise InputError(f"A video cannot be shown in a terminal; add --out game-{game}.mp4")
    with Archive(data_folder(data, demo=demo), create=False) as archive:
        stored = archive.game(game)
        with _new_file(out) if out else nullcontext(sys.stdout.buffer) as file:
            if as_json:
                file.writelines(f"{json.dumps(ruling)}\n".encode() for ruling in archive.rulings(game))
            elif form == "mp4":
                _write_the_video(archive.path.parent, stored, file)
            elif form == "csv":
                review = Review(stored.start, archive.moves(game), archive.rulings(game))
                file.write(rulings_csv(renamed_review(review, stored.renames).calls))
            else:
                file.writelines(f"{line}\n".encode() for line in archive.transcript(game))
            file.flush()


def _write_the_video(data: Path, game: StoredGame, file: IO[bytes]) -> None:
    from cardref.recording.shelf import Shelf  # The video libraries take seconds to import on a Pi.

    try:
        Shelf(data).clip(game.key, 0, inf, file)
    except RefusedError as error:
        raise InputError(f"Game {game.id}: {error}") from None


@contextmanager
def _new_file(path: Path) -> Iterator[IO[bytes]]:
    """It is removed again unless all of it is written."""
    try:
        with ExitStack() as undo:
            with path.open("xb") as file:
                undo.callback(path.unlink)
                yield file
            undo.pop_all()
    except FileExistsError:
        raise InputError(f"{path}: exists already; choose another name, or delete it first") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
