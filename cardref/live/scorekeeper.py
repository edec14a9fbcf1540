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
    `revision` counts the changes to stored games, so that the pages draw what they show of them again.
    """

    def __init__(self, writer: Writer, last: Match | None) -> None:
        self._writer, self._lock, self._key, self._game = writer, Lock(), "", GAMES[DEFAULT]()
        self.match = last or Match("", self._game.names, 1, "")
        self.revision, self.current_is_deleted = 0, False
        self._last_sheet = last if last and not last.best_of else None  # Until the first game after a restart.

    @property
    def to_keep(self) -> Match | None:
        """The match that a new game may go on with, if it has anything to lose."""
        match = self.match
        has_a_score = any(match.games_won) or (not match.best_of and len(match.winners) > 1)
        return match if has_a_score and match.winner is None else self._last_sheet

    def now_called(self, names: tuple[str, ...]) -> tuple[str, ...]:
        """The same people, playing again, go by their present names."""
        with self._lock:
            present = dict(zip(self._game.names, self.match.players, strict=False))
        return tuple(present[name] for name in names) if self._key and set(names) == set(present) else names

    def sit_down(self, key: str, game: Game, keep_score: bool | None = None) -> None:
        """Unless the players have said whether to keep the score, it is kept if they are the same players."""
        with self._lock:
            if key not in self.match.winners:  # A resumed game is in its match already.
                match = (keep_score and self.to_keep) or self.match
                goes_on = match.goes_on_with(game) if keep_score is None else keep_score and match.can_go_on_with(game)
                self.match = match.continued_by(key, game) if goes_on else Match.begun_by(key, game)
            self._key, self._game, self.current_is_deleted = key, game, False

    def write(self, batch: Batch) -> None:
        with self._lock:
            if batch.key == self._key:
                self.match = self.match.with_result(batch.key, self._game.winning_side(batch.result))
            match = self.match
        if batch.opening:
            self._last_sheet = None
            key = None if match.best_of == 1 else match.key
            batch = replace(batch, opening=replace(batch.opening, match=key, names=match.players))
        self._writer.write(batch)

    # What has changed in the archive

    def note_result(self, stored: StoredGame) -> None:
        with self._lock:
            self.match = self.match.with_result(stored.key, stored.game.winning_side(stored.result), stored.game.names)
            self.revision += 1

    def note_deletion(self, key: str) -> None:
        with self._lock:
            self.match = self.match.without(key)
            self.revision += 1
            self.current_is_deleted |= key == self._key

    def note_forgetting(self) -> None:
        with self._lock:
            self._last_sheet = None
            self.revision += 1

    def note_rename(self, old: str, new: str) -> None:
        with self._lock:
            players = self.match.players
            if folded(new) not in set(map(folded, players)) - {folded(old)}:  # A newcomer may have sat down under it.
                renamed = tuple(new if folded(name) == folded(old) else name for name in players)
                self.match = replace(self.match, players=renamed)
            self.revision += 1
