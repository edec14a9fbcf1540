"""The stored games, as the review pages use them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from threading import Lock
from typing import IO

from cardref.backup.backups import Backups
from cardref.club.club import Club
from cardref.hearing.sounds import sounds_in
from cardref.importing.uploads import Uploads, read_slaps
from cardref.live.remote import Remote
from cardref.privacy.privacy import Privacy
from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.recording.paths import RecordingPaths
from cardref.storage.recording.recorder import Recorder
from cardref.storage.recording.segments import playable
from cardref.storage.reserve import Reserve
from cardref.storage.text_files import InputError
from dashboard.live.table import awaited
from dashboard.review.library import SEALED, Import, RefusedError, Segment, Still
from referee.archive import Archive, ArchiveError, StoredGame
from referee.archive.roster import Player
from referee.fields import Json
from referee.names import renamed_fields
from referee.phrases import phrase
from vision.errors import VisionError
from vision.eyes import Eyes

_WITHIN_S = 10.0
_TO_OPEN_MB = 0.1


class GameLibrary:
    def __init__(
        self,
        table: Remote,
        writer: ArchiveWriter,
        uploads: Uploads,
        recorder: Recorder | None = None,
        club: Club | None = None,
    ) -> None:
        self._table, self._writer, self._uploads, self._paths = table, writer, uploads, RecordingPaths(writer.folder)
        self._changing = Lock()  # So that the table hears of changes in the order that they were stored.
        self._club = club
        self.privacy, self.backups = Privacy(table, writer, recorder, club), Backups(writer, uploads.caps)
        self._reserve = Reserve(writer.folder)
        self._reserve.fill()

    def archive(self) -> Archive:
        try:
            return Archive(self._writer.folder)
        except ArchiveError:
            self._reserve.give_up(_TO_OPEN_MB)
            return Archive(self._writer.folder)

    def enter(self, game: int, move: Json) -> None:
        with self.archive() as archive:
            stored = archive.game(game)
            as_played = dict(zip(stored.game.names, stored.as_played.names, strict=True))
            move = renamed_fields(move, as_played, stored.game.name_keys)
            current = awaited(self._table.enter(stored.key, move))
            if not self._writer.wait(_WITHIN_S) and not current:
                raise RefusedError(phrase("Games are not being saved just now, so this one cannot be corrected."))
            if not current:
                with self._changing:
                    archive.enter(game, move)
                    self._table.score.note_result(archive.game(game))
                archive.tallies.catch_up()

    def delete(self, game: int) -> None:
        view = self._table.view()
        if view.game == game and view.rig.state in ("playing", "paused"):
            raise RefusedError(phrase("This game is being played. End it first."))
        with self.archive() as archive:
            key = archive.game(game).key
            self._reserve.give_up()
            archive.delete(game)
        self._table.score.note_deletion(key)
        try:
            self._paths.delete(key)
        except OSError as error:
            problem = phrase("The game is deleted, but not all of its recordings: %(error)s.", error=error.strerror)
            raise RefusedError(problem) from error
        self._reserve.fill()

    def rename(self, player: int, name: str, merge_with: int | None) -> Player:
        self._writer.wait(_WITHIN_S)  # A game that is still on its way would bring the old name back.
        with self.archive() as archive, self._changing:
            old, new = archive.roster.player(player), archive.roster.rename(player, name, merge_with)
            self._table.score.note_rename(old.name, new.name)
        self.privacy.follow_a_rename(old.name, new.name)
        if self._club:
            self._club.rename(old.name, new.name)
        return new

    def is_sealed(self, game: StoredGame) -> bool:
        if not game.may_be_sealed:  # This is asked for each part of every video.
            return False
        with self.archive() as archive:
            return archive.is_sealed(game)

    def segments(self, game: StoredGame) -> Sequence[Segment]:
        return [] if self.is_sealed(game) else self._paths.segments(game.key)

    def playable(self, segment: Segment, frames: int) -> IO[bytes]:
        return playable(segment.path, frames)

    def stills(self, game: StoredGame) -> Sequence[Still]:
        return self._paths.stills(game.key)

    def sounds(self, game: StoredGame) -> Mapping[float, Path]:
        return sounds_in(self._paths.folder(game.key, "video"))

    def clip(self, game: StoredGame, since: float, until: float, into: IO[bytes]) -> None:
        if self.is_sealed(game):
            raise RefusedError(SEALED)
        self._paths.clip(game.key, since, until, into)

    def check_slaps(self, slaps: bytes, players: tuple[str, str]) -> None:
        read_slaps(slaps, players)

    def upload_file(self, length: int) -> IO[bytes]:
        return self._uploads.file(length)

    def begin_import(self, video: IO[bytes], slaps: bytes | None, players: tuple[str, str], game: str) -> int:
        return self._uploads.begin(video, slaps, players, game)

    def eyes(self) -> Eyes:
        try:
            return self._uploads.eyes()
        except (InputError, VisionError) as error:
            raise RefusedError(str(error)) from None

    def progress(self, number: int) -> Import | None:
        return self._uploads.progress(number)
