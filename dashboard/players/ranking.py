"""The ratings in one kind of game, for a season or all time."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from flask import abort
from pydantic import Field

from dashboard.language.words import _
from referee.archive import Archive
from referee.archive.roster import Contest
from referee.fields import Record
from referee.games import GAMES
from referee.ratings import Rating, Season, ratings


class Wanted(Record):
    game: str | None = None
    season: str | None = Field(default=None, max_length=40)

    def kind(self, otherwise: str) -> str:
        if self.game and self.game not in GAMES:
            abort(404, _("Players' records are kept for these games: %(games)s.", games=", ".join(GAMES)))
        return self.game or otherwise

    def half_year(self) -> Season | None:
        if not self.season:
            return None
        return Season.parse(self.season) or abort(400, _("A season is a year and its half, such as 2026-1."))


@dataclass(frozen=True)
class Ranking:
    """`seasons` are those with a rated game, the latest first. Without a `season` it is of all time."""

    kind: str
    season: Season | None
    seasons: list[Season]
    ratings: Mapping[int, Rating]


def ranking(archive: Archive, kind: str, season: Season | None) -> Ranking:
    contests = archive.roster.contests(kind)
    seasons = sorted({Season.of(each.day) for each in contests}, reverse=True)
    counted = tuple(each for each in contests if season in (None, Season.of(each.day)))
    return Ranking(kind, season, seasons, _rated(counted))


@lru_cache(maxsize=8)
def _rated(contests: tuple[Contest, ...]) -> Mapping[int, Rating]:
    return ratings(contests)
