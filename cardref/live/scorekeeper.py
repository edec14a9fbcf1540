"""Keeps the score of the match at the table in memory, so that the live loop never asks the disk for it."""

from dataclasses import replace
from threading import Lock

from cardref.live.game_log import Writer
from referee.archive import Batch, StoredGame
from referee.game import Game
from referee.games import DEFAULT, GAMES
from referee.match import Match
from referee.names import folded


class Scorekeeper:
    """Stands between the games and the archive writer, where it learns each result. Any thread may call it.

    The match is held under the players' present names. The current game keeps the names that it began with.
    """

    def __init__(self, writer: Writer, last: Match | None) -> None:
        self._writer, self._lock, self._key, self._game = writer, Lock(), "", GAMES[DEFAULT]()
        self.match = last or Match("", self._game.names, 1, "")

    def now_called(self, names: tuple[str, ...]) -> tuple[str, ...]:
        """The same people, playing again, go by their present names."""
        with self._lock:
            present = dict(zip(self._game.names, self.match.players, strict=False))
        return tuple(present[name] for name in names) if self._key and set(names) == set(present) else names

    def sit_down(self, key: str, game: Game, *, afresh: bool = False) -> None:
        with self._lock:
            if key not in self.match.winners:  # A resumed game is in its match already.
                goes_on = self.match.goes_on_with(game) and not afresh
                self.match = self.match.continued_by(key, game) if goes_on else Match.begun_by(key, game)
            self._key, self._game = key, game

    def write(self, batch: Batch) -> None:
        with self._lock:
            if batch.key == self._key:
                self.match = self.match.with_result(batch.key, self._game.winning_side(batch.result))
            match = self.match
        if batch.opening:
            key = None if match.best_of == 1 else match.key
            batch = replace(batch, opening=replace(batch.opening, match=key, names=match.players))
        self._writer.write(batch)

    # What has changed in the archive

    def note_result(self, stored: StoredGame) -> None:
        with self._lock:
            self.match = self.match.with_result(stored.key, stored.game.winning_side(stored.result), stored.game.names)

    def note_deletion(self, key: str) -> None:
        with self._lock:
            self.match = self.match.without(key)

    def note_rename(self, old: str, new: str) -> None:
        with self._lock:
            players = self.match.players
            if folded(new) not in set(map(folded, players)) - {folded(old)}:  # A newcomer may have sat down under it.
                renamed = tuple(new if folded(name) == folded(old) else name for name in players)
                self.match = replace(self.match, players=renamed)
