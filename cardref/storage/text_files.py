"""Files that people type."""

from pathlib import Path

from referee.phrases import phrase


class InputError(Exception):
    """The message names the file, the place and the cause."""


def read_text(path: Path, max_bytes: int, errors: str = "strict") -> str:
    try:
        with path.open("rb") as file:
            return decoded(file.read(max_bytes + 1), str(path), max_bytes, errors)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def decoded(content: bytes, name: str, max_bytes: int, errors: str = "strict") -> str:
    if len(content) > max_bytes:
        raise InputError(phrase("%(name)s: too large; the limit is %(limit)g MB", name=name, limit=max_bytes / 1e6))
    try:
        return content.decode("utf-8-sig", errors)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            phrase("%(name)s: line %(line)s: not UTF-8 text; save the file as UTF-8", name=name, line=line)
        ) from None
