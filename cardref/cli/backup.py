"""`backup` and `restore`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from cardref.backup import restoring
from cardref.backup.checking import RefusedBackupError
from cardref.backup.writing import Backup
from cardref.cli.common import PATH, data_option, demo_option, emit, json_option, new_file, settings_option, tell
from cardref.setup.settings import load_settings
from cardref.storage.disk import MB
from cardref.storage.folders import data_folder
from cardref.storage.text_files import InputError
from referee.archive import FILE_NAME
from referee.club.tournament import TournamentError


@click.command()
@click.argument("file", type=PATH)
@click.option("--video/--no-video", default=True, show_default=True, help="Whether video and sound go in.")
@data_option
@demo_option
@json_option
def backup(file: Path, video: bool, data: Path | None, demo: bool, as_json: bool) -> None:
    """Save the games, tournaments and taught decks in a new ZIP file. The table may be running."""
    folder = data_folder(data, demo=demo)
    if not (folder / FILE_NAME).is_file():
        raise InputError(f"{folder}: holds no games to back up; name the right folder with --data")
    # Beside the backup, so that a full disk can still be saved to another.
    with new_file(file) as out, TemporaryDirectory(prefix="cardref-", dir=file.parent) as bench:
        made = Backup(folder, Path(bench), video=video)
        out.writelines(made)
        out.flush()
        os.fsync(out.fileno())
        size = out.tell()
    if made.manifest.left_out:
        tell(f"Games that are too damaged to be read, and were left out: {made.manifest.left_out}")
    record = {"file": str(file), "bytes": size, **made.manifest.model_dump(include={"games", "left_out", "video"})}
    emit(record, f"Saved {file} ({size / MB:.1f} MB). Games: {made.manifest.games}", as_json=as_json)


@click.command()
@click.argument("file", type=PATH)
@settings_option
@data_option
@demo_option
@json_option
def restore(file: Path, settings_file: Path | None, data: Path | None, demo: bool, as_json: bool) -> None:
    """Add what a backup has and this table lacks. Nothing is doubled or deleted, and the table may be running."""
    folder, caps = data_folder(data, demo=demo), load_settings(settings_file).recording
    with _explained(file), file.open("rb"), restoring.restoring_bench(folder) as bench:
        restored = restoring.restore(file, folder, bench, caps, lambda _: None)
    emit(asdict(restored), "\n".join(restored.sentences), as_json=as_json)


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except RefusedBackupError as error:
        raise InputError(f"{file}: {error}") from None
    except TournamentError as error:
        raise InputError(str(error)) from None
    except OSError as error:
        raise InputError(f"{error.filename or file}: {error.strerror}") from None
