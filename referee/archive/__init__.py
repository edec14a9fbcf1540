"""Games stored in SQLite, with their players, matches and figures. See docs/reference/archive.md."""

from referee.archive.database import FILE_NAME
from referee.archive.errors import ArchiveError, DamagedArchiveError, NewerArchiveError, NoSuchGameError
from referee.archive.games import Archive
from referee.archive.records import Batch, Opening, StoredGame

__all__ = [
    "FILE_NAME",
    "Archive",
    "ArchiveError",
    "Batch",
    "DamagedArchiveError",
    "NewerArchiveError",
    "NoSuchGameError",
    "Opening",
    "StoredGame",
]
