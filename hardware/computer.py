"""Which kind of computer this is, so that advice can fit it."""

from pathlib import Path

_MODEL = Path("/proc/device-tree/model")


def is_a_pi() -> bool:
    return _MODEL.is_file() and _MODEL.read_bytes().startswith(b"Raspberry Pi")
