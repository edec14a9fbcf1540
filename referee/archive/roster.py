"""The people behind the names. A game keeps the names that it was played under, and points to these."""

from dataclasses import dataclass
from datetime import date
from itertools import groupby

from referee.archive.database import Database
from referee.log import SEATS
from referee.names import folded


@dataclass(frozen=True)
class Player:
    id: int
    name: str


@dataclass(frozen=True)
class Standing:
    """In one `kind` of game, such as `speed`."""

    player: Player
    kind: str
    games: int
    won: int
    lost: int
    last_played: date


Entrant = int | str
"""A player's id, or the token of one who has been forgotten."""


@dataclass(frozen=True)
class Contest:
    """A game that was won, with someone known on each side."""

    day: date
    winners: tuple[Entrant, ...]
    losers: tuple[Entrant, ...]


class NoSuchPlayerError(LookupError):
    pass


class NobodysNameError(ValueError):
    """A seat's name cannot be a player's."""


class NameTakenError(ValueError):
    """If the two have `met` at the table they are two people, and cannot be merged."""

    def __init__(self, by: Player, *, met: bool) -> None:
        super().__init__(by.name)
        self.by, self.met = by, met


class Roster:
    def __init__(self, database: Database) -> None:
        self._db = database

    def forget_those_without_games(self) -> None:
        self._db.run("DELETE FROM players WHERE NOT EXISTS (SELECT 1 FROM seats WHERE player = players.id)")

    def rename(self, player: int, name: str, merge_with: int | None = None) -> Player:
        """Gives who they now are. Another player's name raises NameTakenError, unless that one is `merge_with`."""
        if folded(name) in SEATS:
            raise NobodysNameError(name)
        with self._db.transaction():
            renamed, other = self.player(player), self._called(name)
            if other is None or other == renamed:
                self._db.run("UPDATE players SET name = ?, folded = ? WHERE id = ?", name, folded(name), player)
                return Player(player, name)
            met = (
                "SELECT 1 FROM seats AS one JOIN seats AS other USING (game) WHERE one.player = ? AND other.player = ?"
            )
            if (have_met := bool(self._db.rows(f"{met} LIMIT 1", player, other.id))) or merge_with != other.id:
                raise NameTakenError(other, met=have_met)
            self._db.run("UPDATE seats SET player = ? WHERE player = ?", other.id, player)
            self.forget_those_without_games()
            return other

    def _players(self, clauses: str, *values: object) -> list[Player]:
        return [Player(*row) for row in self._db.rows(f"SELECT id, name FROM players {clauses}", *values)]

    def _called(self, name: str) -> Player | None:
        return next(iter(self._players("WHERE folded = ?", folded(name))), None)

    def player(self, player: int) -> Player:
        if not (found := self._players("WHERE id = ?", str(player))):
            raise NoSuchPlayerError(player)
        return found[0]

    def players(self) -> list[Player]:
        """The one who played last comes first."""
        last_stored = "SELECT max(game) FROM seats WHERE player = players.id"
        latest = f"SELECT place FROM games WHERE games.id = ({last_stored})"
        return self._players(f"ORDER BY ({latest}) DESC, id")

    def kinds_played(self, player: int) -> list[str]:
        """The one played last comes first."""
        played = "SELECT kind FROM seats JOIN games ON games.id = game WHERE player = ?"
        query = f"{played} GROUP BY kind ORDER BY max(place) DESC"
        return [kind for (kind,) in self._db.rows(query, player)]

    def games_of(self, player: int) -> list[int]:
        return [game for (game,) in self._db.rows("SELECT game FROM seats WHERE player = ?", player)]

    def contests(self, kind: str) -> list[Contest]:
        """Oldest first."""
        query = (
            "SELECT game, substr(started_at, 1, 10), won, coalesce(player, forgotten) AS who"
            " FROM games JOIN seats ON id = game WHERE kind = ? AND won NOT NULL AND who NOT NULL ORDER BY place, seat"
        )
        contests = []
        with self._db.parsing():
            for (_, day), rows in groupby(self._db.rows(query, kind), lambda row: row[:2]):
                results = {who: won for *_, won, who in rows}
                winners, losers = (tuple(who for who in results if results[who] == won) for won in (1, 0))
                contests += [Contest(date.fromisoformat(day), winners, losers)] * bool(winners and losers)
        return contests

    def standings(self) -> list[Standing]:
        """One for each player and kind of game, the one with the latest game first."""
        counted = (
            "SELECT player, kind, count(*) AS played, count(won) AS finished, sum(won IS 1) AS wins,"
            " max(place) AS latest FROM seats JOIN games ON games.id = game WHERE player NOT NULL GROUP BY player, kind"
        )
        with self._db.parsing():
            return [
                Standing(Player(player, name), kind, played, wins, finished - wins, date.fromisoformat(at[:10]))
                for player, name, kind, played, finished, wins, at in self._db.rows(
                    f"SELECT player, name, games.kind, played, finished, wins, started_at FROM ({counted})"
                    " JOIN players ON players.id = player JOIN games ON place = latest ORDER BY latest DESC, player"
                )
            ]
