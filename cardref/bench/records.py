"""Reads back what `bench games --json` printed."""

from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from cardref.sim.marks import Marks
from cardref.storage.text_files import InputError, read_text

_MOST_BYTES = 50_000_000
_LINE = TypeAdapter(dict[str, object])


class GameRecord(BaseModel):
    game: str
    conditions: list[str]
    marks: Marks


def read_records(path: Path) -> list[GameRecord]:
    """Those of the games, without the summary that ends a run."""
    try:
        lines = [_LINE.validate_json(line) for line in read_text(path, _MOST_BYTES).splitlines() if line.strip()]
        records = [GameRecord.model_validate(line) for line in lines if "seed" in line]
    except ValidationError:
        records = []
    if not records or not all(each.marks.counts.get("games") for each in records):
        raise InputError(f"{path}: is not the output of `cardref bench games --json`")
    return records
