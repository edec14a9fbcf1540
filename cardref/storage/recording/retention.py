"""Keeps each kind of recording within its cap, by removing that of the oldest games."""

import shutil
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from cardref.setup.settings import RecordingSettings
from cardref.storage.disk import MB
from cardref.storage.recording.paths import Kind, RecordingPaths
from referee.archive import Archive


def keep_within_caps(paths: RecordingPaths, settings: RecordingSettings, in_hand: str) -> None:
    caps_mb: dict[Kind, float] = {"video": settings.video_mb, "stills": settings.stills_mb}
    for kind, cap_mb in caps_mb.items():
        sizes = _sizes(paths, kind)
        if (excess := sum(sizes.values()) - cap_mb * MB) > 0:
            for key in _expendable(paths, set(sizes) - {in_hand}):
                if excess > 0:
                    excess -= sizes[key]
                    _remove(paths.folder(key, kind))


def _expendable(paths: RecordingPaths, keys: set[str]) -> list[str]:
    """What belongs to no stored game can be reached from no page, so it goes first."""
    with Archive(paths.data, create=False) as archive:
        games, last = archive.games(), archive.last_at_the_table()
    # An import, perhaps in another process, must spare the game at the table as well as its own.
    unspared = [game.key for game in games if not game.starred and (game != last or game.result)]
    return [*sorted(keys - {game.key for game in games}), *(key for key in unspared if key in keys)]


def _remove(folder: Path) -> None:
    with suppress(FileNotFoundError):  # A player has just deleted the game.
        shutil.rmtree(folder)
        if not any(folder.parent.iterdir()):
            folder.parent.rmdir()


def _sizes(paths: RecordingPaths, kind: Kind) -> dict[str, int]:
    sizes = {}
    for folder in paths.root.glob(f"*/{kind}"):
        with suppress(FileNotFoundError):
            size = _size(folder) if kind == "video" else _size_as_of(folder, folder.stat().st_mtime_ns)
            sizes[folder.parent.name] = size
    return sizes


def _size(folder: Path) -> int:
    size = 0
    for path in folder.iterdir():
        with suppress(FileNotFoundError):  # A still has just been given its name.
            size += path.stat().st_size
    return size


@lru_cache(maxsize=10_000)
def _size_as_of(folder: Path, changed_at: int) -> int:
    """An SD card takes seconds to go through every still. None of them changes unless its folder does."""
    return _size(folder)
