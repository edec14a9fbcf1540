"""Writing that outlasts a power cut, and leaves room for the log."""

import errno
import os
import shutil
from pathlib import Path

from referee.phrases import phrase

MB = 1_000_000
VIDEO_LEAVES_MB, STILLS_LEAVE_MB = 200, 50


def free_mb(folder: Path) -> float:
    return shutil.disk_usage(folder).free / MB


def check_room(folder: Path, leave_mb: int) -> None:
    if free_mb(folder) < leave_mb:
        raise OSError(errno.ENOSPC, phrase("Less than %(leave_mb)s MB of the disk is left", leave_mb=leave_mb))


def append(path: Path, content: bytes) -> None:
    with path.open("ab") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """A new file's name is stored with its folder."""
    if os.name == "nt":  # Windows can neither open a folder nor sync one.
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)
