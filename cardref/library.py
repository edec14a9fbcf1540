"""The stored games, as the review pages use them."""

from cardref.live import LiveTable
from cardref.scribe import Scribe
from dashboard.library import RefusedError
from referee.archive import Archive
from referee.stress.corrections import Correction
from referee.stress.moves import ImpossibleMoveError

_WITHIN_S = 10.0


class GameLibrary:
    def __init__(self, table: LiveTable, scribe: Scribe) -> None:
        self._table, self._scribe = table, scribe

    def archive(self) -> Archive:
        return Archive(self._scribe.folder)

    def correct(self, game: int, correction: Correction) -> None:
        with self.archive() as archive:
            try:
                in_hand = self._table.correct(archive.game(game).key, correction, _WITHIN_S)
                saved = self._scribe.wait(_WITHIN_S)
                if not in_hand and not saved:
                    raise RefusedError("Games are not being saved just now, so this one cannot be corrected.")
                if not in_hand:
                    archive.correct(game, correction)
            except ImpossibleMoveError as error:
                raise RefusedError(f"That cannot be: {error}.") from None
            except TimeoutError:
                raise RefusedError("The referee did not answer. Try again.") from None

    def delete(self, game: int) -> None:
        view = self._table.view()
        if view.game == game and view.rig.state in ("playing", "paused"):
            raise RefusedError("This game is being played. End it first.")
        with self.archive() as archive:
            archive.delete(game)
