"""`judge`."""

from pathlib import Path

import click

from cardref.commands.common import PATH, emit_ruling, json_option, tell
from cardref.text_files import InputError, read_text
from referee.transcript import TranscriptError, judge_transcript

_MAX_TRANSCRIPT_BYTES = 4_000_000


@click.command()
@click.argument("file", type=PATH)
@json_option
def judge(file: Path, as_json: bool) -> None:
    """Rule on a transcript."""
    try:
        rulings = judge_transcript(read_text(file, _MAX_TRANSCRIPT_BYTES).splitlines())
    except TranscriptError as error:
        raise InputError(f"{file}: {error}") from None
    for ruling in rulings:
        emit_ruling(ruling.as_json(), as_json=as_json)
    if not rulings:
        tell("Nothing in it calls for a ruling.")
