"""The stored games: each one's log, the moves made of it, and the rulings as they were announced."""

import json
from collections.abc import Callable, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Self

from referee.archive.copies import Copies
from referee.archive.database import Database
from referee.archive.errors import NoSuchGameError
from referee.archive.forgetting import forget
from referee.archive.records import Batch, Opening, StoredGame
from referee.archive.roster import Roster
from referee.archive.seats import note_the_winners, seat_the_players
from referee.archive.tallies import Tallies
from referee.archive.upgrading import read_entry
from referee.fields import Json
from referee.figures import Figures
from referee.game import Played
from referee.games import START, game_of
from referee.history import History
from referee.log import Entered, Entry, Stop
from referee.match import Match
from referee.moves import Move
from referee.names import folded
from referee.review import Review
from referee.transcript import format_line

_NAMES_TO_SUGGEST = 100
_LATER_S = 10  # A correction made afterwards is stamped beyond every deadline that was running at the end.
_NAMES = "SELECT json_group_object(CAST(seat AS TEXT), name) FROM seats JOIN players ON players.id = player"
_COLUMNS = f"id, key, start, started_at, starred, match, result, restored, ({_NAMES} WHERE game = games.id)"
_AT_THE_TABLE = "NOT restored AND json_extract(start, '$.filmed') IS NOT TRUE"


class Archive:
    """One for each thread."""

    def __init__(self, folder: Path, *, create: bool = True) -> None:
        self._db = Database(folder, create=create)
        self.path, self.roster, self.tallies = self._db.path, Roster(self._db), Tallies(self._db, self.figures)
        self.copies = Copies(self._db, self.game)

    def check(self, within_s: float) -> None:
        self._db.check(within_s)

    # Writing

    def save(self, batches: Sequence[Batch], *, durably: bool = True) -> dict[str, int]:
        """All or nothing, giving the games' ids by key. Unless `durably`, it does not wait for the disk."""
        with self._db.transaction(durably=durably):
            return {batch.key: game for batch in batches if (game := self._add(batch))}

    def _open(self, key: str, opening: Opening) -> None:
        game, started_at = game_of(opening.start), opening.started_at.isoformat(timespec="seconds")
        number = self._db.run(
            "INSERT INTO games (key, kind, start, started_at, clock_offset, match, best_of, place)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, (SELECT coalesce(max(place), 0) + 1 FROM games))",
            *(key, game.name, format_line(game.start), started_at, opening.clock_offset),
            *(opening.match, (game.best_of or 0) if opening.match else 1),
        ).lastrowid
        seat_the_players(self._db.execute, number or 0, game_of(game.with_names(opening.names or game.names)))

    def _add(self, batch: Batch) -> int | None:
        if batch.opening:
            self._open(batch.key, batch.opening)
        if not (found := self._db.rows("SELECT id, result FROM games WHERE key = ?", batch.key)):
            return None  # It has been deleted.
        game, result_before = found[0]
        lines = [
            *(("log", entry.model_dump_json(exclude_none=True)) for entry in batch.entries),
            *(("move", format_line(move)) for move in batch.moves),
            *(("ruling", json.dumps(ruling.as_json())) for ruling in batch.rulings),
        ]
        for line in lines:
            self._db.run("INSERT INTO lines VALUES (NULL, ?, ?, ?)", game, *line)
        result, winner = (json.dumps(batch.result.as_json()), batch.result.player) if batch.result else (None, None)
        stopped = any(isinstance(entry, Stop) for entry in batch.entries)
        if result != result_before or stopped or (result and batch.moves) or any(each.corrects for each in batch.moves):
            self._db.run("UPDATE games SET result = ?, winner = ? WHERE id = ?", result, winner, game)
            note_the_winners(self._db.execute, game, self.game(game).as_played, batch.result)
        return int(game)

    def enter(self, game: int, fields: Json) -> None:
        """Add a correction or a move to a game that is no longer being played. Raises as `Follower.add` does."""
        with self._db.transaction():
            stored, moves = self.game(game), self.moves(game)
            t = round(max((each.t for each in (*self.log(game), *moves)), default=0) + _LATER_S, 6)
            move, history = stored.as_played.entered(fields, t), stored.as_played.history(moves)
            before = len(history.rulings)
            history.take(move)
            entry = Entered(t=t, move={**fields, "t": t})
            self._add(Batch(stored.key, [entry], [move], history.rulings[before:], history.judge.result))

    def star(self, game: int, starred: bool) -> None:
        with self._db.transaction():
            self._db.run("UPDATE games SET starred = ? WHERE id = ?", starred, self.game(game).id)

    def delete(self, game: int) -> None:
        self.discard(self.game(game).id)

    def discard(self, game: int) -> None:
        """Even one that cannot be read."""
        with self._db.transaction():
            for table in ("lines", "seats", "figures_due"):
                self._db.run(f"DELETE FROM {table} WHERE game = ?", game)
            self._db.run("DELETE FROM games WHERE id = ?", game)
            self.roster.forget_those_without_games()
        self._db.shrink_the_log()

    def forget(self, games: Sequence[int], is_them: Callable[[str], bool], token: str) -> None:
        """In these games, whoever's present name `is_them` becomes a player who gave none."""
        for game in games:  # One by one, so that the game at the table never waits long to be saved.
            with self._db.transaction(), self._db.parsing():
                forget(self._db, self.game(game), is_them, token)
                self.roster.forget_those_without_games()
        self._db.shrink_the_log()

    # Reading

    def _games(self, clauses: str, *values: object) -> list[StoredGame]:
        with self._db.parsing():
            return [_stored(*row) for row in self._db.rows(f"SELECT {_COLUMNS} FROM games {clauses}", *values)]

    def games(self) -> list[StoredGame]:
        """Oldest first."""
        return self._games("ORDER BY place")

    def search(
        self,
        *,
        player: str | None = None,
        whole_name: bool = False,
        since: date | None = None,
        until: date | None = None,
        before: int | None = None,
        at_the_table: bool = False,
        limit: int = 50,
    ) -> list[StoredGame]:
        """Newest first, from `before` a game. `player` is a present name, or any part of one. Both dates count.

        `at_the_table` leaves out those that were filmed or restored.
        """
        found = "SELECT id FROM games INDEXED BY games_to_search WHERE place < ? AND started_at BETWEEN ? AND ?"
        found += f" AND {_AT_THE_TABLE}" * at_the_table
        values: list[object] = [self._place_of(before), f"{since or date.min}", f"{until or date.max}T24"]
        if part := folded(player or ""):
            named = f"SELECT id FROM players WHERE {'folded = ?' if whole_name else 'instr(folded, ?)'}"
            if not self._db.rows(f"{named} LIMIT 1", part):
                return []
            # The + has each game's seats tried, where the index would try every player whose name fits.
            found += f" AND EXISTS (SELECT 1 FROM seats WHERE game = games.id AND +player IN ({named}))"
            values.append(part)
        return self._games(f"WHERE id IN ({found} ORDER BY place DESC LIMIT ?) ORDER BY place DESC", *values, limit)

    def _place_of(self, game: int | None) -> int:
        """One that has been deleted stood just after the one that was stored before it."""
        if game is None:
            return 2**62
        query = "SELECT place + (id < ?1) FROM games WHERE id <= ?1 ORDER BY id DESC LIMIT 1"
        return next((int(place) for (place,) in self._db.rows(query, max(min(game, 2**62), 0))), 0)

    def players(self) -> list[str]:
        """Those who have played lately, the latest first."""
        return [player.name for player in self.roster.players()[:_NAMES_TO_SUGGEST]]

    def game(self, game: int) -> StoredGame:
        if not (found := self._games("WHERE id = ?", str(game))):
            raise NoSuchGameError(f"{self.path}: has no game {game}; `cardref games` lists those it has")
        return found[0]

    def last_at_the_table(self) -> StoredGame | None:
        return next(iter(self._games(f"WHERE {_AT_THE_TABLE} ORDER BY id DESC LIMIT 1")), None)

    def is_sealed(self, game: StoredGame) -> bool:
        """Whether its video would give away the hidden cards or the signs of a game that is still being played."""
        if not game.may_be_sealed or (last := self.last_at_the_table()) is None or last.id != game.id:
            return False
        stops = "SELECT 1 FROM lines WHERE game = ? AND part = 'log' AND json_extract(json, '$.kind') = 'stop'"
        return not self._db.rows(stops, game.id)

    def series(self, key: str | None) -> list[StoredGame]:
        """Oldest first."""
        return self._games("WHERE match = ? ORDER BY id", key)

    def played(self, game: StoredGame, *, whole_series: bool) -> list[Played]:
        """A game or its series, as corrected."""
        games = self.series(game.match) if whole_series and game.match else [game]
        return [Played(self._open_history(each).judge, each.started_at) for each in games]

    def _open_history(self, game: StoredGame) -> History:
        review = self.review(game.id)
        return (
            review.game.history(review.game.without_secrets(review.moves)) if self.is_sealed(game) else review.history
        )

    def match_of(self, stored: StoredGame) -> Match:
        """Under the players' present names, seated as in this game."""
        game, games = stored.game, self.series(stored.match) or [stored]
        match = Match(
            game.name, game.names, game.best_of, stored.match or stored.key, {each.key: None for each in games}
        )
        for each in games:
            match = match.with_result(each.key, each.game.winning_side(each.result), each.game.names)
        return match

    def _lines(self, game: int, part: str) -> list[str]:
        query = "SELECT json FROM lines WHERE game = ? AND part = ? ORDER BY id"
        return [line for (line,) in self._db.rows(query, self.game(game).id, part)]

    def log(self, game: int) -> list[Entry]:
        with self._db.parsing():
            return [read_entry(line) for line in self._lines(game, "log")]

    def moves(self, game: int) -> list[Move]:
        with self._db.parsing():
            lines = map(self.game(game).game.line().validate_json, self._lines(game, "move"))
            return [line for line in lines if isinstance(line, Move)]

    def transcript(self, game: int) -> list[str]:
        stored = self.game(game)
        if self.is_sealed(stored):
            return list(map(format_line, (stored.as_played.start, *stored.game.without_secrets(self.moves(game)))))
        return [format_line(stored.as_played.start), *self._lines(game, "move")]

    def rulings(self, game: int) -> list[Json]:
        """As they were announced."""
        with self._db.parsing():
            return [json.loads(line) for line in self._lines(game, "ruling")]

    def review(self, game: int) -> Review:
        """Under the players' present names."""
        # In this order, since during play a ruling must not be read without the moves behind it.
        stored, announced, moves = self.game(game), self.rulings(game), self.moves(game)
        with self._db.parsing():
            rulings = list(map(stored.game.ruling_from, announced))
        return Review(stored.as_played, moves, rulings).with_names(stored.game.names)

    def figures(self, game: int) -> list[Figures]:
        """By seat, worked out afresh."""
        with self._db.parsing():
            return self.review(game).figures

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _stored(
    number: int,
    key: str,
    start: str,
    at: str,
    starred: int,
    match: str | None,
    result: str | None,
    restored: int,
    present: str,
) -> StoredGame:
    as_played, known = game_of(START.validate_json(start)), json.loads(present)
    game = game_of(as_played.with_names([known.get(str(seat), name) for seat, name in enumerate(as_played.names)]))
    names = dict(zip(as_played.names, game.names, strict=True))
    ruling = game.ruling_from(json.loads(result)).renamed(names) if result else None
    return StoredGame(
        number, key, game, as_played, datetime.fromisoformat(at), bool(starred), match, ruling, bool(restored)
    )
