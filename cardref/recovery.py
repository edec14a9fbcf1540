"""Takes charge of the data folder as a table starts, whatever state the last run left it in."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from dashboard.table import Notice
from referee.archive import FILE_NAME, Archive, ArchiveError, DamagedArchiveError, NewerArchiveError, StoredGame
from referee.game import ImpossibleMoveError
from referee.log import Entry, Stop
from referee.phrases import phrase
from referee.stress.match import Match

_CHECK_FOR_S = 3.0


@dataclass(frozen=True)
class Interrupted:
    game: StoredGame
    log: list[Entry]
    follower: Any  # Its game's own.


@dataclass(frozen=True)
class Recovered:
    """`last` is the last game at the table, and `match` its match if it was of Stress or Speed."""

    interrupted: Interrupted | None = None
    notice: Notice | None = None
    match: Match | None = None
    last: StoredGame | None = None


@contextmanager
def in_charge_of(folder: Path) -> Iterator[Recovered]:
    """A folder that cannot be written is no reason not to play: the scribe says so, and keeps trying."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / "table.lock", timeout=0))
        except Timeout:
            raise ArchiveError(
                f"{folder}: another cardref is refereeing here; stop it, or use another --data"
            ) from None
        except (FileExistsError, NotADirectoryError):
            raise ArchiveError(f"{folder}: is not a folder") from None
        except OSError:
            pass
        yield _recover(folder)


def _recover(folder: Path) -> Recovered:
    try:
        with Archive(folder) as archive:
            archive.check(_CHECK_FOR_S)
            with suppress(DamagedArchiveError):  # One spoilt game is no reason to set the others aside.
                if last := archive.last_at_the_table():
                    match = None if last.zoned else archive.match_of(last)
                    return Recovered(_interrupted(archive, last), match=match, last=last)
    except NewerArchiveError:
        raise
    except DamagedArchiveError as error:
        with suppress(OSError):
            text = phrase(
                "%(error)s. It is kept as it was in %(folder)s, and a new one has been started.",
                error=error,
                folder=_set_aside(folder),
            )
            return Recovered(notice=Notice(phrase("The archive was damaged"), text, fault=True))
    except ArchiveError:
        pass
    return Recovered()


def _set_aside(folder: Path) -> Path:
    aside = Path(tempfile.mkdtemp(prefix=f"damaged-{date.today()}-", dir=folder))
    for path in [*folder.glob("recordings"), *sorted(folder.glob(f"{FILE_NAME}*"), reverse=True)]:
        path.rename(aside / path.name)
    return aside


def _interrupted(archive: Archive, game: StoredGame) -> Interrupted | None:
    if game.finished:
        return None
    log, follower = archive.log(game.id), game.kind.follower(game.start)
    if any(isinstance(entry, Stop) for entry in log):
        return None
    try:
        for entry in log:
            follower.add(entry)
    except ImpossibleMoveError:  # Something was entered that this release would have refused.
        return None
    # Another release may make other moves of the same log, and then the game stays as it was left.
    return Interrupted(game, log, follower) if follower.moves == archive.moves(game.id) else None
