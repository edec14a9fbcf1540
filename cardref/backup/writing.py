"""Makes a backup as a stream, so that the table's disk needs no room for it."""

import io
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path

from cardref.backup.contents import CHUNK_BYTES, MANIFEST, VERSION, Manifest, belongs
from cardref.club.store import FOLDER as TOURNAMENTS
from cardref.privacy import ledger
from cardref.storage.recording.paths import Kind, RecordingPaths
from dashboard import clock
from referee.archive import FILE_NAME, Archive

_PACKED_ALREADY = (".mp4", ".jpg", ".png")


class _Outlet(io.RawIOBase):
    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, content: bytes) -> int:  # type: ignore[override]
        self._held += content
        return len(content)

    def taken(self) -> bytes:
        held, self._held = self._held, bytearray()
        return bytes(held)


class Backup:
    """Of the games as they are when it is made. `bench` is an empty folder, which it needs until it has been read."""

    def __init__(self, data: Path, bench: Path, *, video: bool) -> None:
        self._data, self._bench, self._ledger = data, bench, ledger.read_ledger(data)
        with Archive(data, create=False) as archive:
            archive.copies.write(bench / FILE_NAME)
        with Archive(bench) as copy:
            for game in (spoilt := copy.copies.spoilt()):
                copy.discard(game)
            if (last := copy.last_at_the_table()) and copy.is_sealed(last):  # Its log tells the hidden cards too.
                copy.discard(last.id)
            games = copy.copies.ids()
        kinds: tuple[Kind, ...] = ("stills", "video") if video else ("stills",)
        self._recorded = [(key, kind) for key in games for kind in kinds]
        self.manifest = Manifest(
            format="cardref backup",
            version=VERSION,
            made_at=clock.now(),
            games=len(games),
            left_out=len(spoilt),
            video=video,
        )

    def __iter__(self) -> Iterator[bytes]:
        outlet = _Outlet()
        with zipfile.ZipFile(outlet, "w") as backup:
            backup.writestr(self._entry(MANIFEST), self.manifest.model_dump_json(indent=1))
            backup.writestr(self._entry(ledger.FILE_NAME), self._ledger.model_dump_json(indent=1))
            for name, path in self._files():
                try:
                    file = path.open("rb")
                except FileNotFoundError:  # A cap or a player has just taken it.
                    continue
                entry = self._entry(name)
                entry.file_size = left = os.fstat(file.fileno()).st_size  # The video of the game in hand grows on.
                with file, backup.open(entry, "w") as packed:
                    while chunk := file.read(min(left, CHUNK_BYTES)):
                        left -= packed.write(chunk)
                        yield outlet.taken()
        yield outlet.taken()

    def _entry(self, name: str) -> zipfile.ZipInfo:
        # A Pi without a clock may think that it is before ZIP's first year.
        entry = zipfile.ZipInfo(name, max(self.manifest.made_at.timetuple()[:6], (1980, 1, 1, 0, 0, 0)))
        entry.compress_type = zipfile.ZIP_STORED if name.endswith(_PACKED_ALREADY) else zipfile.ZIP_DEFLATED
        return entry

    def _files(self) -> Iterator[tuple[str, Path]]:
        """A segment's index sorts before its video, and so names nothing that the video lacks."""
        yield FILE_NAME, self._bench / FILE_NAME
        paths = RecordingPaths(self._data)
        recordings = (paths.folder(key, kind) for key, kind in self._recorded if key not in self._ledger.withheld)
        for folder in (self._data / TOURNAMENTS, *sorted(self._data.glob("decks/*")), *recordings):
            try:
                inside = sorted(folder.iterdir())
            except (FileNotFoundError, NotADirectoryError):
                continue
            for path in inside:
                if belongs(name := path.relative_to(self._data).as_posix()) and not path.is_symlink():
                    yield name, path
