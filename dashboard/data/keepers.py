"""What the page of the club's data needs. Any thread may call these, and they raise RefusedError."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import IO, Literal, Protocol

from referee.phrases import nphrase, phrase

MAX_BACKUP_BYTES = 64_000_000_000

Do = Literal["delete_recordings", "never_record", "record", "forget"]


@dataclass(frozen=True)
class Restored:
    """How many of each were added, but for the games that were here already or whose recordings had no room."""

    games: int
    games_brought_up_to_date: int
    games_here_already: int
    recording_files: int
    games_over_the_cap: int
    tournaments: int
    decks: int
    choices: int

    @property
    def sentences(self) -> list[str]:
        newer, files, over = self.games_brought_up_to_date, self.recording_files, self.games_over_the_cap
        counted = [
            nphrase("%(num)d game was added.", "%(num)d games were added.", self.games),
            nphrase("%(num)d game was brought up to date.", "%(num)d games were brought up to date.", newer),
            nphrase("%(num)d game was here already.", "%(num)d games were here already.", self.games_here_already),
            nphrase("%(num)d recorded file was added.", "%(num)d recorded files were added.", files),
            nphrase("%(num)d tournament was added.", "%(num)d tournaments were added.", self.tournaments),
            nphrase("%(num)d taught deck was added.", "%(num)d taught decks were added.", self.decks),
            nphrase("%(num)d choice for a player was added.", "%(num)d choices for players were added.", self.choices),
            nphrase(
                "The recordings of %(num)d game do not fit. Raise video_mb or stills_mb in the settings, and restore"
                " again.",
                "The recordings of %(num)d games do not fit. Raise video_mb or stills_mb in the settings, and restore"
                " again.",
                over,
            ),
        ]
        return [each for each in counted if each.values["num"]] or [phrase("The backup held nothing to add.")]


@dataclass(frozen=True)
class Restoring:
    """`done` runs from 0 to 1. It ends with either what was `restored` or a `problem`."""

    done: float
    restored: Restored | None = None
    problem: str | None = None

    @property
    def has_ended(self) -> bool:
        return bool(self.restored or self.problem)


class Backups(Protocol):
    @property
    def restoring(self) -> Restoring | None:
        """The latest."""

    def backup(self, *, video: bool) -> Generator[bytes]:
        """One at a time, until it has been read or closed."""

    def check_room(self, length: int) -> None: ...

    def begin_restoring(self, sent: IO[bytes], length: int) -> None:
        """Returns once the file has been taken in."""


@dataclass(frozen=True)
class PrivacyView:
    """`names` are all that this table knows. `unnamed` counts those never recorded whose names it does not.

    `unfinished` says why a choice has not been carried out yet.
    """

    names: Sequence[str] = ()
    unrecorded: Sequence[str] = ()
    unnamed: int = 0
    unfinished: str | None = None
    joined: bool = False


class Privacy(Protocol):
    def view(self) -> PrivacyView: ...

    def is_recorded(self, name: str) -> bool: ...

    def choose(self, name: str, do: Do) -> str | None:
        """On every joined table. Gives the reason, if some of it has to wait at this one."""
