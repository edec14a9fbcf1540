"""`import`."""

from pathlib import Path

import click
import cv2
from rich.console import Console
from rich.progress import Progress

from cardref.cli.common import PATH, data_option, emit_ruling, game_option, json_option, settings_option, tell
from cardref.cli.seeing import deck_option, eyes_for, letters_option
from cardref.importing.film import Film
from cardref.importing.importer import filmed_start, import_film
from cardref.importing.slaps import MAX_BYTES, read_slaps
from cardref.setup.settings import settings_in_force
from cardref.storage.folders import data_folder
from cardref.storage.text_files import InputError, read_text
from referee.games import DEFAULT, FILMED
from referee.log import SEATS
from referee.rulings import Ruling
from vision.tracking.layout import Side


class _Terminal:
    """The bar makes way for each line, since standard output may be the same terminal."""

    def __init__(self, bar: Progress, as_json: bool) -> None:
        self._bar, self._task, self._as_json = bar, bar.add_task("Refereeing", total=1), as_json

    def advance(self, done: float) -> None:
        self._bar.update(self._task, completed=done)
        self._bar.start()

    def rule(self, ruling: Ruling) -> None:
        self._bar.stop()
        emit_ruling(ruling, as_json=self._as_json)

    def remark(self, text: str) -> None:
        self._bar.stop()
        tell(text)


@click.command("import")
@click.argument("video", type=PATH)
@game_option(f"The game in the film.  [default: {DEFAULT}]", FILMED)
@click.option("--slaps", type=PATH, metavar="CSV", help="Who slapped, and how many seconds into the video.")
@click.option("--players", nargs=2, default=SEATS, metavar="NORTH SOUTH", help="Their names.")
@click.option(
    "--north",
    type=click.Choice(["left", "right", "top", "bottom"], case_sensitive=False),
    help="The side of the picture where the first player sits.  [default: left or top, as the players sit]",
)
@letters_option
@deck_option
@settings_option
@data_option
@json_option
def import_(
    video: Path,
    game: str | None,
    slaps: Path | None,
    players: tuple[str, str],
    north: Side | None,
    letters: str | None,
    deck: str | None,
    settings_file: Path | None,
    data: Path | None,
    as_json: bool,
) -> None:
    """Referee a filmed game into the archive."""
    cv2.setNumThreads(1)
    settings = settings_in_force(settings_file, data)
    start = filmed_start(players, settings.rules, game or DEFAULT)
    if slaps and not start.has_races:
        raise InputError(f"{FILMED[start.game].title} has no slaps; leave out --slaps")
    film = Film(video, str(video), read_slaps(read_text(slaps, MAX_BYTES), str(slaps), start.players) if slaps else [])
    eyes, console = eyes_for(settings, letters, deck, data), Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal) as bar:
        stored = import_film(film, start, north, eyes, data_folder(data), settings.recording, _Terminal(bar, as_json))
    tell(f"Stored as game {stored}.")
