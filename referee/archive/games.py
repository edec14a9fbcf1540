"""The stored games: each one's log, the moves made of it, and the rulings as they were announced."""

import json
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any, Self

from referee.archive.database import Database
from referee.archive.errors import NoSuchGameError
from referee.archive.records import Batch, Opening, StoredGame
from referee.archive.roster import Roster
from referee.archive.tallies import Tallies
from referee.log import ENTRY, SEATS, Corrected, Entry, Stop
from referee.names import folded
from referee.stress.corrections import Correction
from referee.stress.figures import Figures, figures_of
from referee.stress.judge import judged
from referee.stress.match import Match
from referee.stress.moves import Move, Start, taken_at
from referee.stress.review import Review
from referee.transcript import LINE, format_line

_NAMES_TO_SUGGEST = 100
_LATER_S = 10  # A correction made afterwards is stamped beyond every deadline that was running at the end.
_NAME_AT = "(SELECT name FROM sides JOIN players ON players.id = player WHERE game = games.id AND seat = '{}')"
_COLUMNS = ", ".join(["id, key, start, started_at, winner, starred", *map(_NAME_AT.format, SEATS)])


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
        game = self._db.run(
            "INSERT INTO games (key, start, started_at, clock_offset, match, best_of) VALUES (?, ?, ?, ?, ?, ?)",
            *(key, format_line(start), started_at, opening.clock_offset),
            *(opening.match, start.rules.best_of if opening.match else 1),
        ).lastrowid
        for seat, name in zip(SEATS, opening.names or start.players, strict=True):
            self._db.run("INSERT INTO sides (game, seat, player) VALUES (?, ?, ?)", game, seat, self.roster.enrol(name))

    def _add(self, batch: Batch) -> int | None:
        if batch.opening:
            self._open(batch.key, batch.opening)
        if not (found := self._db.rows("SELECT id, winner FROM games WHERE key = ?", batch.key)):
            return None  # It has been deleted.
        game, winner = found[0]
        lines = [
            *(("log", entry.model_dump_json(exclude_none=True)) for entry in batch.entries),
            *(("move", format_line(move)) for move in batch.moves),
            *(("ruling", json.dumps(ruling.as_json())) for ruling in batch.rulings),
        ]
        for line in lines:
            self._db.run("INSERT INTO lines VALUES (NULL, ?, ?, ?)", game, *line)
        if winner != batch.winner:
            seat = batch.winner and SEATS[self.game(game).start.players.index(batch.winner)]
            self._db.run("UPDATE games SET winner = ? WHERE id = ?", batch.winner, game)
            self._db.run("UPDATE sides SET won = (seat = ?) WHERE game = ?", seat, game)
        if winner != batch.winner or any(isinstance(entry, Corrected | Stop) for entry in batch.entries):
            self.tallies.note_due(game)
        return int(game)

    def correct(self, game: int, correction: Correction) -> None:
        """Correct a game that is no longer being played. Raises ImpossibleMoveError."""
        with self._db.transaction():
            stored, moves = self.game(game), self.moves(game)
            t = round(max([*(entry.t for entry in self.log(game)), *map(taken_at, moves)], default=0) + _LATER_S, 6)
            judge, correction = judged(stored.start, moves), correction.model_copy(update={"t": t})
            before = len(judge.rulings)
            judge.take(correction)
            entry = Corrected(t=t, correction=correction)
            self._add(Batch(stored.key, [entry], [correction], judge.rulings[before:], judge.winner))

    def star(self, game: int, starred: bool) -> None:
        with self._db.transaction():
            self._db.run("UPDATE games SET starred = ? WHERE id = ?", starred, self.game(game).id)

    def delete(self, game: int) -> None:
        with self._db.transaction():
            for table in ("lines", "sides", "figures_due"):
                self._db.run(f"DELETE FROM {table} WHERE game = ?", self.game(game).id)
            self._db.run("DELETE FROM games WHERE id = ?", game)
            self.roster.forget_those_without_games()

    # Reading

    def _games(self, clauses: str, *values: object) -> list[StoredGame]:
        with self._db.parsing():
            return [_stored(*row) for row in self._db.rows(f"SELECT {_COLUMNS} FROM games {clauses}", *values)]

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
            if not self._db.rows(named, part):
                return []
            # The + has each game's two sides tried, where the index would try every player whose name fits.
            found += f" AND EXISTS (SELECT 1 FROM sides WHERE game = games.id AND +player IN ({named}))"
            values.append(part)
        return self._games(f"WHERE id IN ({found} ORDER BY id DESC LIMIT ?) ORDER BY id DESC", *values, limit)

    def players(self) -> list[str]:
        """Those who have played lately, the latest first."""
        return [player.name for player in self.roster.players()[:_NAMES_TO_SUGGEST]]

    def game(self, game: int) -> StoredGame:
        if not (found := self._games("WHERE id = ?", str(game))):
            raise NoSuchGameError(f"{self.path}: has no game {game}; `cardref games` lists those it has")
        return found[0]

    def last_at_the_table(self) -> StoredGame | None:
        return next(iter(self._games("WHERE NOT json_extract(start, '$.filmed') ORDER BY id DESC LIMIT 1")), None)

    def match_of(self, game: StoredGame) -> Match:
        """Under the players' present names, seated as in this game. A single game is a best of one."""
        ((key, best_of),) = self._db.rows("SELECT match, best_of FROM games WHERE id = ?", game.id)
        games = self._games("WHERE match = ? ORDER BY id", key) if key else [game]
        match = Match(game.names, best_of, dict.fromkeys(each.key for each in games), key or game.key)
        for each in games:
            match = match.with_result(each.key, each.as_shown().winner)
        return match

    def _lines(self, game: int, part: str) -> list[str]:
        query = "SELECT json FROM lines WHERE game = ? AND part = ? ORDER BY id"
        return [line for (line,) in self._db.rows(query, self.game(game).id, part)]

    def log(self, game: int) -> list[Entry]:
        with self._db.parsing():
            return [ENTRY.validate_json(line) for line in self._lines(game, "log")]

    def moves(self, game: int) -> list[Move]:
        with self._db.parsing():
            return [move for move in map(LINE.validate_json, self._lines(game, "move")) if not isinstance(move, Start)]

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


def _stored(
    game: int, key: str, line: str, at: str, winner: str | None, starred: int, north: str | None, south: str | None
) -> StoredGame:
    start = Start.model_validate_json(line)
    names = north or start.players[0], south or start.players[1]
    return StoredGame(game, key, start, datetime.fromisoformat(at), winner, bool(starred), names)
