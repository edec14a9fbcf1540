"""Reads a backup through, and refuses it before anything has changed."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedReader, FileIO
from pathlib import Path

from pydantic import ValidationError

from cardref.backup.contents import CHUNK_BYTES, MANIFEST, RECORDING, VERSION, AnyManifest, belongs
from cardref.club.store import FOLDER as TOURNAMENTS
from cardref.privacy.ledger import Ledger, read_ledger
from cardref.storage.disk import MB, VIDEO_LEAVES_MB, free_mb
from cardref.storage.text_files import InputError
from dashboard.data.keepers import MAX_BACKUP_BYTES
from referee.archive import FILE_NAME, Archive, ArchiveError, NewerArchiveError
from referee.archive.copies import is_plain
from referee.club.tournament import Tournament
from referee.phrases import phrase
from vision.errors import VisionError
from vision.teaching.store import DeckStore

MOST_LISTED_BYTES = 40 * MB  # ZIP's list of files is read into memory whole. This is some 300,000 of them.
MOST_SMALL_FILE_BYTES = 20 * MB
_MOST_PACKED = 50  # An archive packs to about a tenth.

TOO_LARGE = phrase("That backup is over the limit of %(limit)g GB.", limit=MAX_BACKUP_BYTES / 1e9)
_FOREIGN = phrase("That is not a cardref backup. Choose the ZIP file as cardref made it.")
_DAMAGED = phrase("That backup is damaged or incomplete, so nothing was restored.")
_NEWER = phrase("That backup is from a newer cardref. Upgrade this one to restore it.")
_SWOLLEN = phrase("That backup holds more than cardref can have put in it, so nothing was restored.")


class RefusedBackupError(InputError):
    """The message is about the file, and does not name it."""


@dataclass(frozen=True)
class Checked:
    """All but its `recordings` has been unpacked into `bench`."""

    file: zipfile.ZipFile
    bench: Path
    ledger: Ledger
    tournaments: list[Tournament]
    decks: list[Path]
    recordings: list[zipfile.ZipInfo]


class _Sparing(BufferedReader):
    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > MOST_LISTED_BYTES:
            raise RefusedBackupError(_SWOLLEN)
        return super().read(size)


def check_room(data: Path, needed_bytes: int) -> None:
    if needed_bytes / MB > (room_mb := max(free_mb(data) - VIDEO_LEAVES_MB, 0)):
        problem = phrase(
            "That backup needs %(needed).0f MB, and there is room for %(room).0f MB. Delete some games first.",
            needed=needed_bytes / MB,
            room=room_mb,
        )
        raise RefusedBackupError(problem)


@contextmanager
def checked(path: Path, bench: Path, advance: Callable[[float], None]) -> Iterator[Checked]:
    """`advance` is told the share that has been read."""
    if (size := path.stat().st_size) > MAX_BACKUP_BYTES:
        raise RefusedBackupError(TOO_LARGE)
    with _Sparing(FileIO(path)) as file:
        begins_as_one = MANIFEST.encode() in file.read(100)
        try:
            backup = zipfile.ZipFile(file)
            entries = _entries(backup, size)
            recordings = [entry for entry in entries if RECORDING.fullmatch(entry.filename)]
            check_room(bench, 2 * (_bytes(entries) - _bytes(recordings)))  # Once unpacked, and once added.
            _read_through(backup, entries, bench, advance)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError):
            raise RefusedBackupError(_DAMAGED if begins_as_one else _FOREIGN) from None
        with backup:
            yield Checked(backup, bench, *_opened(bench), recordings)


def _bytes(entries: list[zipfile.ZipInfo]) -> int:
    return sum(entry.file_size for entry in entries)


def _entries(backup: zipfile.ZipFile, size: int) -> list[zipfile.ZipInfo]:
    entries = [entry for entry in backup.infolist() if not entry.is_dir()]
    names = {entry.filename for entry in entries}
    is_ordinary = (each.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in entries)
    if MANIFEST not in names or not all(is_ordinary) or any(each.flag_bits & 1 for each in entries):  # Encrypted.
        raise RefusedBackupError(_FOREIGN)
    if any(not 0 <= each.header_offset < size for each in entries):
        raise RefusedBackupError(_DAMAGED)
    small = (each for each in entries if each.filename != FILE_NAME and not each.filename.endswith(".mp4"))
    most = min(MAX_BACKUP_BYTES, size * _MOST_PACKED + MOST_SMALL_FILE_BYTES)
    if _bytes(entries) > most or any(each.file_size > MOST_SMALL_FILE_BYTES for each in small):
        raise RefusedBackupError(_SWOLLEN)
    if AnyManifest.model_validate_json(backup.read(MANIFEST)).version > VERSION:
        raise RefusedBackupError(_NEWER)
    if stray := next((name for name in sorted(names) if not belongs(name)), None):
        raise RefusedBackupError(phrase("That backup holds a file that is not cardref's: %(name).80r.", name=stray))
    if FILE_NAME not in names or len(names) < len(entries):
        raise RefusedBackupError(_DAMAGED)
    return entries


def _read_through(
    backup: zipfile.ZipFile, entries: list[zipfile.ZipInfo], bench: Path, advance: Callable[[float], None]
) -> None:
    """ZIP checks each file's sum as its end is read."""
    read, whole = 0, _bytes(entries)
    for entry in entries:
        if RECORDING.fullmatch(entry.filename):
            with backup.open(entry) as packed:
                while packed.read(CHUNK_BYTES):
                    pass
        else:
            backup.extract(entry, bench)
        read += entry.file_size
        advance(read / whole)


def _opened(bench: Path) -> tuple[Ledger, list[Tournament], list[Path]]:
    if not is_plain(bench / FILE_NAME):
        raise RefusedBackupError(_DAMAGED)
    try:
        with Archive(bench) as archive:
            if archive.copies.spoilt():
                raise RefusedBackupError(_DAMAGED)
        tournaments = [Tournament.model_validate_json(path.read_bytes()) for path in bench.glob(f"{TOURNAMENTS}/*")]
        decks = [DeckStore(bench, path.parent.name).folder for path in bench.glob("decks/*/deck.json")]
        return read_ledger(bench), tournaments, [deck for deck in decks if deck.exists()]
    except NewerArchiveError:
        raise RefusedBackupError(_NEWER) from None
    except (ArchiveError, InputError, ValidationError, VisionError):
        raise RefusedBackupError(_DAMAGED) from None
