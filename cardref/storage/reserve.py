"""Room kept back on the disk, since SQLite needs some to delete a game, and even to open the archive."""

import os
from contextlib import suppress
from pathlib import Path

from cardref.storage.disk import MB, free_mb

RESERVE_MB = 8


class Reserve:
    """A disk on which it cannot be kept is no reason not to play, so nothing here raises."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / "reserve"

    def fill(self) -> None:
        """With up to half of what is free."""
        with suppress(OSError), self._path.open("ab") as file:
            lacking = min(RESERVE_MB * MB - file.tell(), int(free_mb(self._folder) * MB / 2))
            file.write(bytes(max(lacking, 0)))

    def give_up(self, mb: float = RESERVE_MB) -> None:
        """Unless that much is free already."""
        with suppress(OSError):
            if free_mb(self._folder) < mb:
                os.truncate(self._path, max(self._path.stat().st_size - int(mb * MB), 0))
