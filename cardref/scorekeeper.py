"""Keeps the score of the match at the table in memory, so that the live loop never asks the disk for it."""

from dataclasses import replace
from threading import Lock

from cardref.scribe import Scribe
from referee.archive import Batch
from referee.names import folded
from referee.stress.match import Match
from referee.stress.moves import Start


class Scorekeeper:
    """Stands between the games and the scribe, where it learns each result. Any thread may call it.

    The match is held under the players' present names. The game in hand keeps the names that it began with.
    """

    def __init__(self, scribe: Scribe, last: Match | None) -> None:
        self._scribe, self._lock = scribe, Lock()
        self._match = last or Match(Start().players, 1)
        self._seated, self._game = self._match.players, ""

    @property
    def match(self) -> Match:
        """Under the names of the game in hand."""
        with self._lock:
            return self._match.called(self._seated)

    def first_players(self, best_of: int, kind: str) -> tuple[str, str]:
        """Those whose match a restart broke into, or else nobody."""
        match = self._match
        goes_on = (match.best_of, match.kind) == (best_of, kind) and match.games_won and not match.winner
        return match.players if goes_on else Start().players

    def now_called(self, players: tuple[str, str]) -> tuple[str, str]:
        """The same two, playing again, go by their present names."""
        with self._lock:
            present = dict(zip(self._seated, self._match.players, strict=True))
        return (present[players[0]], present[players[1]]) if set(players) == set(present) else players

    def sit_down(self, game: str, start: Start) -> None:
        with self._lock:
            if game not in self._match.winners:  # A resumed game is in its match already.
                self._match = self._match.continued_by(game, start.players, start.rules.best_of, start.game)
            self._seated, self._game = start.players, game

    def write(self, batch: Batch) -> None:
        with self._lock:
            match = self._match
            if batch.key == self._game:
                winner = batch.winner and match.players[self._seated.index(batch.winner)]
                self._match = match.with_result(batch.key, winner)
        if batch.opening:
            key = match.key if match.best_of > 1 else None
            batch = replace(batch, opening=replace(batch.opening, match=key, names=match.players))
        self._scribe.write(batch)

    # What has changed in the archive

    def note_result(self, game: str, winner: str | None) -> None:
        with self._lock:
            self._match = self._match.with_result(game, winner)

    def note_deletion(self, game: str) -> None:
        with self._lock:
            self._match = self._match.without(game)

    def note_rename(self, old: str, new: str) -> None:
        with self._lock:
            north, south = (new if folded(name) == folded(old) else name for name in self._match.players)
            if folded(north) != folded(south):  # The opponent may have sat down under that name, with no game yet.
                self._match = self._match.called((north, south))
