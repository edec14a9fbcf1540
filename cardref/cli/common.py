"""Options and printing that several commands share."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import click
from click.decorators import FC

from cardref.storage.text_files import InputError
from referee.fields import Json
from referee.games import GAMES
from referee.rulings import Ruling

# Whether a path exists is left to its reader, whose message is one line and names the cause.
PATH = click.Path(path_type=Path, readable=False)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
data_option = click.option("--data", type=PATH, metavar="DIR", help="Where games and taught decks are kept.")
demo_option = click.option("--demo", is_flag=True, help="The demo's games, in place of real ones.")
settings_option = click.option("--settings", "settings_file", type=PATH, metavar="FILE", help="A TOML settings file.")


def game_option(meaning: str, games: Iterable[str] = GAMES) -> Callable[[FC], FC]:
    return click.option("--game", type=click.Choice(list(games), case_sensitive=False), help=meaning)


def emit(record: Json, for_people: str, *, as_json: bool) -> None:
    click.echo(json.dumps(record) if as_json else for_people)


def emit_ruling(ruling: Ruling, *, as_json: bool) -> None:
    name = ruling.ruling.replace("_", " ")
    emit(ruling.as_json(), f"{ruling.t:8.2f}  {name:10}  {ruling.player or '':8}  {ruling.text}", as_json=as_json)


def tell(message: str) -> None:
    """Say something that is not a result."""
    click.echo(message, err=True)


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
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
