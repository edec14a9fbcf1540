"""Takes charge of the data folder as a table starts, whatever state the last run left it in."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from cardref.storage.table_state import TableState, load_table_state
from dashboard.live.notice import Notice
from referee.archive import FILE_NAME, Archive, ArchiveError, DamagedArchiveError, NewerArchiveError, StoredGame
from referee.follower import Follower
from referee.log import Entry, Stop
from referee.match import Match
from referee.moves import ImpossibleMoveError
from referee.phrases import phrase

_CHECK_FOR_S = 3.0


@dataclass(frozen=True)
class Interrupted:
    game: StoredGame
    log: list[Entry]
    follower: Follower


@dataclass(frozen=True)
class Recovered:
    """`last` is the last game at the table, and `match` its match or series."""

    interrupted: Interrupted | None = None
    notice: Notice | None = None
    match: Match | None = None
    last: StoredGame | None = None
    table: TableState | None = None


@contextmanager
def in_charge_of(folder: Path) -> Iterator[Recovered]:
    """A folder that cannot be written is no reason not to play: the archive writer says so, and keeps trying."""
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
        yield replace(_recover(folder), table=load_table_state(folder))


def _recover(folder: Path) -> Recovered:
    try:
        with Archive(folder) as archive:
            archive.check(_CHECK_FOR_S)
            with suppress(DamagedArchiveError):  # One spoilt game is no reason to set the others aside.
                if last := archive.last_at_the_table():
                    return Recovered(_interrupted(archive, last), match=archive.match_of(last), last=last)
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
    if game.result:
        return None
    log, follower = archive.log(game.id), game.as_played.follower()
    if any(isinstance(entry, Stop) for entry in log):
        return None
    try:
        for entry in log:
            follower.add(entry)
    except (ImpossibleMoveError, ValidationError):  # Something was entered that this release would have refused.
        return None
    # Another release may make other moves of the same log, and then the game stays as it was left.
    return Interrupted(game, log, follower) if follower.history.moves == archive.moves(game.id) else None
