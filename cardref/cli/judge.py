"""`judge`."""

from pathlib import Path

import click

from cardref.cli.common import PATH, emit, emit_ruling, json_option, tell
from cardref.storage.text_files import InputError, read_text
from referee.game import Reader
from referee.games import GAMES
from referee.transcript import TranscriptError, judge_transcript

_MAX_TRANSCRIPT_BYTES = 4_000_000
_MAX_RECORDS_BYTES = 10_000_000


@click.command()
@click.argument("file", type=PATH)
@json_option
def judge(file: Path, as_json: bool) -> None:
    """Rule on a transcript of any game, or on the bridge boards in a .pbn file."""
    readers = {f".{ending}": reader for game in GAMES.values() for ending, reader in game.readers.items()}
    if reader := readers.get(file.suffix.lower()):
        _judge_records(file, reader, as_json)
    else:
        _judge_moves(file, as_json)


def _judge_moves(file: Path, as_json: bool) -> None:
    try:
        rulings = judge_transcript(read_text(file, _MAX_TRANSCRIPT_BYTES).splitlines())
    except TranscriptError as error:
        raise InputError(f"{file}: {error}") from None
    for ruling in rulings:
        emit_ruling(ruling, as_json=as_json)
    if not rulings:
        tell("Nothing in it calls for a ruling.")


def _judge_records(file: Path, reader: Reader, as_json: bool) -> None:
    judged = failed = 0
    for verdict in reader.judge(read_text(file, _MAX_RECORDS_BYTES)):
        judged += 1
        emit(verdict.as_json(), verdict.text, as_json=as_json)
        if verdict.error:
            failed += 1
            tell(f"Error: {file}: {verdict.error}")
    if not judged:
        raise InputError(f"{file}: {reader.if_empty}")
    if failed:
        raise click.exceptions.Exit(1)
