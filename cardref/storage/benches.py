"""Folders for work that is under way, on the data folder's disk."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from cardref.storage.text_files import InputError


@contextmanager
def workbench(folder: Path, busy: str) -> Iterator[Path]:
    """An empty folder, for one process at a time. Whoever gets it clears away what a killed one left there."""
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folder.with_suffix(".lock"), timeout=0, thread_local=False))
        except Timeout:
            raise InputError(busy) from None
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


def clear(folder: Path) -> None:
    """Unless it is in use."""
    if folder.exists():
        with suppress(InputError, OSError), workbench(folder, ""):
            pass
