"""Reads back what `bench games --json` printed."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from cardref.text_files import InputError, read_text

_MOST_BYTES = 50_000_000
_LINE = TypeAdapter(dict[str, Any])


class _Marks(BaseModel):
    counts: dict[str, int]
    delays_s: list[float]
    delays_apart_s: list[float]
    from_letting_go_s: list[float]


class _Record(BaseModel):
    game: str
    conditions: list[str]
    marks: _Marks


def read_records(path: Path) -> list[dict[str, Any]]:
    """Those of the games, without the summary that ends a run."""
    try:
        lines = [_LINE.validate_json(line) for line in read_text(path, _MOST_BYTES).splitlines() if line.strip()]
        records = [_Record.model_validate(line) for line in lines if "seed" in line]
    except ValidationError:
        records = []
    if not records or not all(each.marks.counts.get("games") for each in records):
        raise InputError(f"{path}: is not the output of `cardref bench games --json`")
    return [record.model_dump() for record in records]
