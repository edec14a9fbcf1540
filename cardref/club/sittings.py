"""Which of this table's stored games make up a tournament's match. The archive alone says who won them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from pydantic import Field

from referee.archive import Archive, NoSuchGameError, StoredGame
from referee.club.tournament import Race, Report, Tournament, players_in
from referee.fields import MatchLength, Record
from referee.match import games_won
from referee.names import folded
from referee.piles.rulings import Ruling

_LOOKS_BACK = 20
_Side = Literal[0, 1]
_SIDES: tuple[_Side, _Side] = (0, 1)


class Counted(Record):
    """`first_seat` is where the match's first player sat. `lines` is how long its transcript was when last read."""

    id: int
    first_seat: _Side
    lines: int = 0
    winner: _Side | None = None
    closest: Race | None = None


class Sitting(Record):
    """A match at this table. Its `games` are by key, and have ids above `after`."""

    report: Report
    best_of: MatchLength
    after: int
    games: dict[str, Counted] = Field(default_factory=dict)

    @property
    def goes_on(self) -> bool:
        return self.report.at_the_table and max(self.report.games) <= self.best_of // 2

    def reporting(self, serial: int, **changes: object) -> "Sitting":
        """With a new revision, if that changes its report."""
        if self.report.model_copy(update=changes) == self.report:
            return self
        return self.model_copy(update={"report": self.report.model_copy(update={**changes, "revision": serial + 1})})


def last_game_in(archive: Archive) -> int:
    return max((game.id for game in archive.search(limit=1)), default=0)


def read_again(sitting: Sitting, archive: Archive, serial: int) -> Sitting:
    games = {key: _counted(key, game, archive) for key, game in sitting.games.items()}
    won = games_won((game.winner for game in games.values()), sitting.best_of)
    closest = _closest([game.closest for game in games.values() if game.closest])
    return sitting.model_copy(update={"games": games}).reporting(serial, games=tuple(won), closest=closest)


def with_new_games(sitting: Sitting, tournament: Tournament, archive: Archive, serial: int) -> Sitting:
    """Until the match is decided, every game at the table between its two players counts, whichever way they sit."""
    pair = [player for player in players_in(sitting.report.match) if player < len(tournament.players)]
    names = [folded(tournament.players[player].name) for player in pair]
    for stored in reversed(archive.search(limit=_LOOKS_BACK, at_the_table=True)):
        is_new = stored.id > sitting.after and stored.key not in sitting.games
        if is_new and sitting.goes_on and stored.game.name == tournament.game:
            seat = _first_seat(stored, [names, *_seated_before(sitting, archive)])
            if seat is not None:
                games = sitting.games | {stored.key: Counted(id=stored.id, first_seat=seat)}
                sitting = read_again(sitting.model_copy(update={"games": games}), archive, serial)
    return sitting


def _seated_before(sitting: Sitting, archive: Archive) -> list[list[str]]:
    """A player may have been renamed since the match began, at the table or in the tournament."""
    pairs = []
    for game in sitting.games.values():
        with suppress(NoSuchGameError):
            names = archive.game(game.id).game.names
            pairs.append([folded(names[game.first_seat]), folded(names[1 - game.first_seat])])
    return pairs


def _first_seat(stored: StoredGame, pairs: Sequence[list[str]]) -> _Side | None:
    seated = list(map(folded, stored.game.names))
    return 0 if seated in pairs else 1 if seated[::-1] in pairs else None


def _counted(key: str, game: Counted, archive: Archive) -> Counted:
    """A game that has been deleted keeps its result."""
    try:
        lines, stored = len(archive.transcript(game.id)), archive.game(game.id)
        if stored.key != key or lines == game.lines:
            return game
        standing = [call.standing for call in archive.review(game.id).calls]
    except NoSuchGameError:
        return game
    races = [
        Race(winner=_SIDES[seat != game.first_seat], margin_ms=ruling.margin_ms)
        for ruling in standing
        if isinstance(ruling, Ruling) and ruling.tone == "race" and ruling.exact and ruling.margin_ms is not None
        if (seat := stored.game.seat_of(ruling)) is not None
    ]
    seat = stored.game.winning_side(stored.result)
    winner = None if seat is None else _SIDES[seat != game.first_seat]
    return game.model_copy(update={"lines": lines, "winner": winner, "closest": _closest(races)})


def _closest(races: Sequence[Race]) -> Race | None:
    return min(races, key=lambda race: race.margin_ms, default=None)
