"""Files that people type."""

from math import inf
from pathlib import Path

from charset_normalizer import from_bytes

from referee.phrases import phrase

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_OFFICE_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # How .xlsx, .ods, .numbers and .docx begin, and .xls and .doc.


class InputError(Exception):
    """The message names the file, the place and the cause."""


def read_text(path: Path, max_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            return decoded(file.read(max_bytes + 1), str(path), max_bytes)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def decoded(content: bytes, name: str, max_bytes: int) -> str:
    if content.startswith(_OFFICE_FILES):
        raise InputError(
            phrase("%(name)s: is a workbook or a document; save a sheet as CSV, and all else as plain text", name=name)
        )
    if len(content) > max_bytes:
        raise InputError(phrase("%(name)s: too large; the limit is %(limit)g MB", name=name, limit=max_bytes / 1e6))
    # The library's own ranking is by likeness to prose, which names among numbers do not have.
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    if not readings:
        raise InputError(phrase("%(name)s: is not text that can be read; save the file as UTF-8", name=name))
    return str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding)))
