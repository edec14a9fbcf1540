"""The stored games: each one's log, the moves made of it, and the rulings as they were announced."""

import json
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any, Self

from referee.archive.database import Database
from referee.archive.errors import NoSuchGameError
from referee.archive.records import Batch, Opening, StoredGame
from referee.archive.roster import Roster
from referee.archive.tallies import Tallies
from referee.games import GAMES, START, ZONED
from referee.log import ENTRY, SEATS, Corrected, Entered, Entry, Stop
from referee.names import folded
from referee.stress.corrections import Correction
from referee.stress.figures import Figures, figures_of
from referee.stress.judge import judged
from referee.stress.match import Match
from referee.stress.moves import taken_at
from referee.stress.review import Review
from referee.transcript import format_line
from referee.zoned.follower import entered_move
from referee.zoned.game import Played

_NAMES_TO_SUGGEST = 100
_LATER_S = 10  # A correction made afterwards is stamped beyond every deadline that was running at the end.
_NAME_AT = "(SELECT name FROM sides JOIN players ON players.id = player WHERE game = games.id AND seat = '{}')"
_RESULT = "(SELECT result FROM zoned_games WHERE game = games.id)"
_IS_ZONED = "EXISTS (SELECT 1 FROM zoned_games WHERE game = games.id)"
_COLUMNS = ", ".join(["id, key, start, started_at, winner, starred, match", _RESULT, *map(_NAME_AT.format, SEATS)])


class Archive:
    """One for each thread."""

    def __init__(self, folder: Path, *, create: bool = True) -> None:
        self._db = Database(folder, create=create)
        self.path, self.roster, self.tallies = self._db.path, Roster(self._db), Tallies(self._db, self.figures)

    def check(self, within_s: float) -> None:
        self._db.check(within_s)

    # Writing

    def save(self, batches: Sequence[Batch], *, durably: bool = True) -> dict[str, int]:
        """All or nothing, giving the games' ids by key. Unless `durably`, it does not wait for the disk."""
        with self._db.transaction(durably=durably):
            return {batch.key: game for batch in batches if (game := self._add(batch))}

    def _open(self, key: str, opening: Opening) -> None:
        start, started_at = opening.start, opening.started_at.isoformat(timespec="seconds")
        zoned = ZONED.get(start.game)
        game = self._db.run(
            "INSERT INTO games (key, start, started_at, clock_offset, match, best_of) VALUES (?, ?, ?, ?, ?, ?)",
            *(key, format_line(start), started_at, opening.clock_offset),
            *(opening.match, start.rules.best_of if opening.match and not zoned else 1),
        ).lastrowid
        if zoned:  # The players' records are of Stress and Speed, so these names are kept only to be searched for.
            self._db.run(
                "INSERT INTO zoned_games VALUES (?, ?, NULL)", game, "\n".join(map(folded, zoned.names(start)))
            )
            return
        self._db.run("INSERT INTO kinds VALUES (?, ?)", game, start.game)
        for seat, name in zip(SEATS, opening.names or start.players, strict=True):
            self._db.run("INSERT INTO sides (game, seat, player) VALUES (?, ?, ?)", game, seat, self.roster.enrol(name))

    def _add(self, batch: Batch) -> int | None:
        if batch.opening:
            self._open(batch.key, batch.opening)
        if not (found := self._db.rows(f"SELECT id, winner, {_IS_ZONED} FROM games WHERE key = ?", batch.key)):
            return None  # It has been deleted.
        game, winner, zoned = found[0]
        lines = [
            *(("log", entry.model_dump_json(exclude_none=True)) for entry in batch.entries),
            *(("move", format_line(move)) for move in batch.moves),
            *(("ruling", json.dumps(ruling.as_json())) for ruling in batch.rulings),
        ]
        for line in lines:
            self._db.run("INSERT INTO lines VALUES (NULL, ?, ?, ?)", game, *line)
        if winner != batch.winner:
            self._db.run("UPDATE games SET winner = ? WHERE id = ?", batch.winner, game)
        if not zoned:
            self._note_the_sides(game, batch, winner)
        elif batch.moves:
            result = batch.result and json.dumps(batch.result.as_json())
            self._db.run("UPDATE zoned_games SET result = ? WHERE game = ?", result, game)
        return int(game)

    def _note_the_sides(self, game: int, batch: Batch, winner_before: str | None) -> None:
        if winner_before != batch.winner:
            seat = batch.winner and SEATS[self.game(game).start.players.index(batch.winner)]
            self._db.run("UPDATE sides SET won = (seat = ?) WHERE game = ?", seat, game)
        if winner_before != batch.winner or any(isinstance(entry, Corrected | Stop) for entry in batch.entries):
            self.tallies.note_due(game)

    def correct(self, game: int, correction: Correction) -> None:
        """Correct a game of Stress or Speed that is no longer being played. Raises ImpossibleMoveError."""
        with self._db.transaction():
            stored, moves = self.game(game), self.moves(game)
            t = round(max([*(entry.t for entry in self.log(game)), *map(taken_at, moves)], default=0) + _LATER_S, 6)
            judge, correction = judged(stored.start, moves), correction.model_copy(update={"t": t})
            before = len(judge.rulings)
            judge.take(correction)
            entry = Corrected(t=t, correction=correction)
            self._add(Batch(stored.key, [entry], [correction], judge.rulings[before:], judge.winner))

    def enter(self, game: int, fields: Mapping[str, Any]) -> None:
        """Add a correction or a move to a zoned game that is no longer being played. Raises as `Follower.add` does."""
        with self._db.transaction():
            stored = self.game(game)
            zoned, t = ZONED[stored.start.game], round(max(entry.t for entry in self.log(game)) + _LATER_S, 6)
            book, move = zoned.book(stored.start, self.moves(game)), entered_move(zoned.notation.line, fields, t)
            before = len(book.rulings)
            book.take(move)
            entry, result = Entered(t=t, move=dict(fields)), book.judge.result
            self._add(
                Batch(stored.key, [entry], [move], book.rulings[before:], result and result.player, result=result)
            )

    def star(self, game: int, starred: bool) -> None:
        with self._db.transaction():
            self._db.run("UPDATE games SET starred = ? WHERE id = ?", starred, self.game(game).id)

    def delete(self, game: int) -> None:
        with self._db.transaction():
            for table in ("lines", "sides", "kinds", "figures_due", "zoned_games"):
                self._db.run(f"DELETE FROM {table} WHERE game = ?", self.game(game).id)
            self._db.run("DELETE FROM games WHERE id = ?", game)
            self.roster.forget_those_without_games()

    # Reading

    def _games(self, clauses: str, *values: object) -> list[StoredGame]:
        with self._db.parsing():
            return [_stored(row) for row in self._db.rows(f"SELECT {_COLUMNS} FROM games {clauses}", *values)]

    def games(self) -> list[StoredGame]:
        """Oldest first."""
        return self._games("ORDER BY id")

    def search(
        self,
        *,
        player: str | None = None,
        since: date | None = None,
        until: date | None = None,
        before: int | None = None,
        limit: int = 50,
    ) -> list[StoredGame]:
        """Newest first, with ids below `before`. `player` is any part of a present name. Both dates count."""
        found = "SELECT id FROM games INDEXED BY games_to_search WHERE id < ? AND started_at BETWEEN ? AND ?"
        below = 2**62 if before is None else max(min(before, 2**62), 0)
        values: list[object] = [below, f"{since or date.min}", f"{until or date.max}T24"]
        if part := folded(player or ""):
            named = "SELECT id FROM players WHERE instr(folded, ?)"
            zoned = "SELECT game FROM zoned_games WHERE instr(folded, ?)"
            if not self._db.rows(f"{named} UNION ALL {zoned} LIMIT 1", part, part):
                return []
            # The + has each game's two sides tried, where the index would try every player whose name fits.
            sides = f"SELECT 1 FROM sides WHERE game = games.id AND +player IN ({named})"
            found += f" AND (EXISTS ({sides}) OR +id IN ({zoned}))"
            values += [part, part]
        return self._games(f"WHERE id IN ({found} ORDER BY id DESC LIMIT ?) ORDER BY id DESC", *values, limit)

    def players(self) -> list[str]:
        """Those who have played lately, the latest first."""
        return [player.name for player in self.roster.players()[:_NAMES_TO_SUGGEST]]

    def game(self, game: int) -> StoredGame:
        if not (found := self._games("WHERE id = ?", str(game))):
            raise NoSuchGameError(f"{self.path}: has no game {game}; `cardref games` lists those it has")
        return found[0]

    def last_at_the_table(self) -> StoredGame | None:
        at_the_table = "WHERE json_extract(start, '$.filmed') IS NOT TRUE"
        return next(iter(self._games(f"{at_the_table} ORDER BY id DESC LIMIT 1")), None)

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
        """A zoned game or its series, as corrected."""
        zoned, games = ZONED[game.start.game], self.series(game.match) if whole_series else [game]
        return [
            Played(each.start, zoned.book(each.start, self.moves(each.id)).judge, each.started_at) for each in games
        ]

    def match_of(self, game: StoredGame) -> Match:
        """Under the players' present names, seated as in this game. A single game is a best of one."""
        ((best_of,),) = self._db.rows("SELECT best_of FROM games WHERE id = ?", game.id)
        games, players = self.series(game.match) or [game], game.as_shown().start.players
        keys = dict.fromkeys(each.key for each in games)
        match = Match(players, best_of, keys, game.match or game.key, game.start.game)
        for each in games:
            match = match.with_result(each.key, each.as_shown().winner)
        return match

    def _lines(self, game: int, part: str) -> list[str]:
        query = "SELECT json FROM lines WHERE game = ? AND part = ? ORDER BY id"
        return [line for (line,) in self._db.rows(query, self.game(game).id, part)]

    def log(self, game: int) -> list[Entry]:
        with self._db.parsing():
            return [ENTRY.validate_json(line) for line in self._lines(game, "log")]

    def moves(self, game: int) -> list[Any]:
        with self._db.parsing():
            return list(map(self.game(game).kind.notation.line.validate_json, self._lines(game, "move")))

    def transcript(self, game: int) -> list[str]:
        return [format_line(self.game(game).start), *self._lines(game, "move")]

    def rulings(self, game: int) -> list[dict[str, Any]]:
        """As they were announced."""
        with self._db.parsing():
            return [json.loads(line) for line in self._lines(game, "ruling")]

    def figures(self, game: int) -> list[Figures]:
        """By seat, worked out afresh."""
        with self._db.parsing():
            start = self.game(game).start
            review = Review(start, self.moves(game), self.rulings(game))
            return figures_of(start, review.moves, [call.standing for call in review.calls if call.standing])

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _stored(row: Sequence[Any]) -> StoredGame:
    game, key, line, at, winner, starred, match, result, *present = row
    start = START.validate_json(line)
    kind = GAMES[start.game]
    names = tuple(kind.notation.names(start))
    if any(present):
        names = tuple(now or then for now, then in zip(present, names, strict=True))
    result = result and kind.ruling_from(json.loads(result))
    return StoredGame(game, key, start, datetime.fromisoformat(at), winner, bool(starred), names, match, result)
