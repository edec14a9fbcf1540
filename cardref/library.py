"""The stored games, as the review pages use them."""

from collections.abc import Mapping, Sequence
from threading import Lock
from typing import IO, Any

from cardref.filmed.uploads import Uploads
from cardref.live import LiveTable
from cardref.recording.shelf import Shelf
from cardref.scribe import Scribe
from cardref.text_files import InputError
from dashboard.library import SEALED, Import, Reel, RefusedError, Still
from referee.archive import Archive, StoredGame
from referee.archive.roster import Player
from referee.names import renamed
from referee.phrases import phrase
from referee.stress.corrections import Correction
from vision.errors import VisionError
from vision.eyes import Eyes

_WITHIN_S = 10.0


class GameLibrary:
    def __init__(self, table: LiveTable, scribe: Scribe, uploads: Uploads) -> None:
        self._table, self._scribe, self._uploads, self._shelf = table, scribe, uploads, Shelf(scribe.folder)
        self._changing = Lock()  # So that the table hears of changes in the order that they were stored.

    def archive(self) -> Archive:
        return Archive(self._scribe.folder)

    def correct(self, game: int, correction: Correction) -> None:
        with self.archive() as archive:
            stored = archive.game(game)
            correction = renamed(correction, {new: old for old, new in stored.renames.items()})
            if not self._taken_at_the_table(stored, correction):
                with self._changing:
                    archive.correct(game, correction)
                    self._table.score.note_result(stored.key, archive.game(game).as_shown().winner)
                archive.tallies.catch_up()

    def enter(self, game: int, move: Mapping[str, Any]) -> None:
        with self.archive() as archive:
            if not self._taken_at_the_table(archive.game(game), move):
                archive.enter(game, move)

    def _taken_at_the_table(self, game: StoredGame, change: object) -> bool:
        in_hand = self._table.correct(game.key, change, _WITHIN_S)
        if not self._scribe.wait(_WITHIN_S) and not in_hand:
            raise RefusedError(phrase("Games are not being saved just now, so this one cannot be corrected."))
        return in_hand

    def delete(self, game: int) -> None:
        view = self._table.view()
        if view.game == game and view.rig.state in ("playing", "paused"):
            raise RefusedError(phrase("This game is being played. End it first."))
        with self.archive() as archive:
            key = archive.game(game).key
            archive.delete(game)
        self._table.score.note_deletion(key)
        try:
            self._shelf.delete(key)
        except OSError as error:
            problem = phrase("The game is deleted, but not all of its recordings: %(error)s.", error=error.strerror)
            raise RefusedError(problem) from error

    def rename(self, player: int, name: str, merge_with: int | None) -> Player:
        self._scribe.wait(_WITHIN_S)  # A game that is still on its way would bring the old name back.
        with self.archive() as archive, self._changing:
            old, new = archive.roster.player(player), archive.roster.rename(player, name, merge_with)
            self._table.score.note_rename(old.name, new.name)
        return new

    def is_sealed(self, game: StoredGame) -> bool:
        if not game.may_be_sealed:  # This is asked for each part of every video.
            return False
        with self.archive() as archive:
            return archive.is_sealed(game)

    def reels(self, game: StoredGame) -> Sequence[Reel]:
        return [] if self.is_sealed(game) else self._shelf.reels(game.key)

    def stills(self, game: StoredGame) -> Sequence[Still]:
        return self._shelf.stills(game.key)

    def clip(self, game: StoredGame, since: float, until: float, into: IO[bytes]) -> None:
        if self.is_sealed(game):
            raise RefusedError(SEALED)
        self._shelf.clip(game.key, since, until, into)

    def upload_file(self, length: int) -> IO[bytes]:
        return self._uploads.file(length)

    def begin_import(
        self, video: IO[bytes], slaps: bytes | None, players: tuple[str, str], game: str = "stress"
    ) -> int:
        return self._uploads.begin(video, slaps, players, game)

    def eyes(self) -> Eyes:
        try:
            return self._uploads.eyes()
        except (InputError, VisionError) as error:
            raise RefusedError(str(error)) from None

    def progress(self, number: int) -> Import | None:
        return self._uploads.progress(number)
