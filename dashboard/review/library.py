"""What the review pages need of the stored games, their recordings, and imports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Literal, Protocol

from dashboard.data.keepers import Backups, Privacy
from referee.archive import Archive, StoredGame
from referee.archive.roster import Player
from referee.fields import Json
from referee.phrases import phrase

if TYPE_CHECKING:  # The vision libraries take seconds to import on a Pi, and `cardref games` needs none of them.
    from vision.eyes import Eyes

MAX_UPLOAD_BYTES = 4_000_000_000
SEALED = phrase("The video opens when the game is over, since it shows hidden cards or secret signs.")


class RefusedError(Exception):
    """The message says why, in words for a player."""


@dataclass(frozen=True)
class Segment:
    """An unbroken stretch of a game's video. A frame at `s` seconds in the file is at `t` + `s` in the game.

    `width` and `height` are those of the picture that the log's corners refer to, which the file's may be below.
    """

    path: Path
    t: float
    frames_s: Sequence[float]
    width: int
    height: int


@dataclass(frozen=True)
class Still:
    """A JPEG of the frame at `t`: of one seat's centre pile as a card showed on it, or of both around a press.

    A zoned game's are of all its zones, with the rest masked.
    """

    path: Path
    t: float
    of: Literal["north", "south", "both", "zones"]


@dataclass(frozen=True)
class Import:
    """`done` runs from 0 to 1. It ends with either a `game` or a `problem`."""

    done: float
    game: int | None = None
    problem: str | None = None

    @property
    def has_ended(self) -> bool:
        return self.game is not None or self.problem is not None


class Library(Protocol):
    """Any thread may call these. They raise RefusedError or ArchiveError."""

    @property
    def backups(self) -> Backups: ...

    @property
    def privacy(self) -> Privacy: ...

    def archive(self) -> Archive:
        """A connection of the caller's own, to use in a `with`."""

    def enter(self, game: int, move: Json) -> None:
        """A correction or a move, which names players as they are now called. Returns once it is stored.

        Raises ImpossibleMoveError, ValidationError or TimeoutError too.
        """

    def delete(self, game: int) -> None:
        """With its recordings. The game being played is refused."""

    def rename(self, player: int, name: str, merge_with: int | None) -> Player:
        """As `Roster.rename`, and the next game at the table follows."""

    def is_sealed(self, game: StoredGame) -> bool:
        """As `Archive.is_sealed`."""

    def segments(self, game: StoredGame) -> Sequence[Segment]:
        """None while its video is sealed."""

    def playable(self, segment: Segment, frames: int) -> IO[bytes]:
        """Its first so many frames, or a few more, as an MP4 with an index. Raises FileNotFoundError once gone."""

    def stills(self, game: StoredGame) -> Sequence[Still]: ...

    def sounds(self, game: StoredGame) -> Mapping[float, Path]:
        """WAV files, by the time of the race that each is of."""

    def clip(self, game: StoredGame, since: float, until: float, into: IO[bytes]) -> None:
        """Write the video between two of the game's times, which may be 0 and infinity, as one MP4."""

    def check_slaps(self, slaps: bytes, players: tuple[str, str]) -> None:
        """Refuses what can be told without the video."""

    def upload_file(self, length: int) -> IO[bytes]:
        """A temporary file on the data folder's disk, to receive an upload. Refused if there is no room."""

    def begin_import(self, video: IO[bytes], slaps: bytes | None, players: tuple[str, str], game: str) -> int:
        """Takes over a file from `upload_file`, and gives the import's number. One runs at a time."""

    def eyes(self) -> "Eyes":
        """A reader of the caller's own, for the deck and the letters in use at the table."""

    def progress(self, number: int) -> Import | None: ...
