"""Small files that cardref writes for itself."""

import os
from pathlib import Path

from pydantic import BaseModel

from cardref.storage.text_files import InputError


def save_json(record: BaseModel, path: Path) -> None:
    """A power cut leaves either the old file or the new one."""
    unfinished = path.with_suffix(".part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with unfinished.open("w", encoding="utf-8", newline="\n") as file:
            file.write(record.model_dump_json(indent=1))
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
