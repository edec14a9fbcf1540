"""Adds the video, sound and pictures that a table lacks."""

import os
import shutil
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cardref.backup.contents import CHUNK_BYTES
from cardref.setup.settings import RecordingSettings
from cardref.storage.disk import MB, make_folder, sync_folder
from cardref.storage.recording.paths import Kind, RecordingPaths


def lacking(
    entries: Sequence[zipfile.ZipInfo], keys: Sequence[str], data: Path, caps: RecordingSettings
) -> tuple[list[list[zipfile.ZipInfo]], int]:
    """By folder, for the games with these `keys`, the first first. Also how many games' do not fit under the caps.

    What went over a cap would push the table's own recordings off the disk.
    """
    paths, by_folder = RecordingPaths(data), defaultdict[Path, list[zipfile.ZipInfo]](list)
    for entry in entries:
        if _size(path := data / entry.filename) < entry.file_size:
            by_folder[path.parent].append(entry)
    wanted, left_out = [], set()
    caps_mb: dict[Kind, float] = {"video": caps.video_mb, "stills": caps.stills_mb}
    for kind, cap_mb in caps_mb.items():
        room = cap_mb * MB - sum(map(_size, paths.root.glob(f"*/{kind}/*")))
        for key in (key for key in keys if paths.folder(key, kind) in by_folder):
            files = by_folder[paths.folder(key, kind)]
            if (size := sum(entry.file_size for entry in files)) <= room:
                room -= size
                wanted.append(files)
            else:
                left_out.add(key)
    return wanted, len(left_out)


def _size(path: Path) -> int:
    with suppress(FileNotFoundError):
        return path.stat().st_size
    return 0


def unpack(backup: zipfile.ZipFile, entries: Sequence[zipfile.ZipInfo], data: Path, bench: Path) -> int:
    """Of one folder, and gives how many. A file is replaced only by one that goes on from where it ends."""
    unfinished, added = bench / "recording.part", 0
    for entry in entries:
        path = data / entry.filename
        with backup.open(entry) as packed, unfinished.open("wb") as file:
            shutil.copyfileobj(packed, file, CHUNK_BYTES)
            file.flush()
            os.fsync(file.fileno())
        if not path.exists() or _goes_on_from(unfinished, path):
            make_folder(path.parent)
            unfinished.replace(path)
            added += 1
    if added:
        sync_folder((data / entries[0].filename).parent)
    return added


def _goes_on_from(longer: Path, shorter: Path) -> bool:
    with longer.open("rb") as one, shorter.open("rb") as other:
        while chunk := other.read(CHUNK_BYTES):
            if one.read(len(chunk)) != chunk:
                return False
    return True
