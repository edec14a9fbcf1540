"""Which stored games a choice is about."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from referee.archive import Archive, DamagedArchiveError, NoSuchGameError, StoredGame


def begun_by(started_at: datetime, moment: datetime | None) -> bool:
    return moment is None or started_at.timestamp() <= moment.timestamp()


def games_of(archive: Archive, is_them: Callable[[str], bool], until: datetime | None) -> list[StoredGame]:
    """Whoever has that name after `until` may be someone else."""
    games = []
    for player in (each for each in archive.roster.players() if is_them(each.name)):
        for game in archive.roster.games_of(player.id):
            with suppress(DamagedArchiveError, NoSuchGameError):  # No page shows it, and it must not hold up the rest.
                games.append(archive.game(game))
    return [game for game in games if begun_by(game.started_at, until)]
