"""Each game's figures, kept so that no page has to judge thousands of games again."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date

from referee.archive.database import Database
from referee.archive.errors import ArchiveError, DamagedArchiveError
from referee.career import Result
from referee.figures import Figures, Reaction

FIGURES = "cards, playing_s, fouls, races, races_won, slaps, reaction_ms, give_or_take_ms, exact"


class Tallies:
    def __init__(self, database: Database, work_out: Callable[[int], Sequence[Figures]]) -> None:
        self._db, self._work_out = database, work_out

    def catch_up(self, most: int = 10) -> None:
        """The newest first. More than one game is due only after a crash, and on a full disk they stay due."""
        with suppress(ArchiveError):
            for (game,) in self._db.rows("SELECT game FROM figures_due ORDER BY game DESC LIMIT ?", most):
                self._tally(game)

    def _tally(self, game: int) -> None:
        with self._db.transaction(durably=False):
            if not self._db.rows("SELECT 1 FROM figures_due WHERE game = ?", game):
                return  # Another connection was quicker.
            try:
                figures = self._work_out(game)
            except Exception as error:  # One spoilt game must not hold up the others for ever.
                if isinstance(error, ArchiveError) and not isinstance(error, DamagedArchiveError):
                    raise
                logging.getLogger(__name__).exception("The figures of game %s could not be worked out", game)
                figures = []
            self._keep(game, figures)

    def keep(self, game: int, figures: Sequence[Figures]) -> None:
        """For a game whose figures are known already."""
        with self._db.transaction(durably=False):
            self._keep(game, figures)

    def _keep(self, game: int, figures: Sequence[Figures]) -> None:
        for seat, (*counts, reaction) in enumerate(figures):
            values = *counts, *(reaction or Reaction(0, 0, 0, False))
            query = f"UPDATE seats SET ({FIGURES}) = ({', '.join('?' * len(values))}) WHERE game = ? AND seat = ?"
            self._db.run(query, *values, game, seat)
        self._db.run("DELETE FROM figures_due WHERE game = ?", game)

    def results(self, player: int, kind: str) -> list[Result]:
        """In games of one kind, oldest first."""
        query = (
            "SELECT game, substr(started_at, 1, 10),"
            " (SELECT player FROM seats AS other WHERE other.game = seats.game AND other.seat % 2 != seats.seat % 2"
            " AND player NOT NULL),"
            f" won, match, best_of, {FIGURES} FROM seats JOIN games ON games.id = game"
            " WHERE player = ? AND kind = ? ORDER BY place"
        )
        with self._db.parsing():
            return [
                Result(
                    game,
                    date.fromisoformat(day),
                    opponent,
                    None if won is None else bool(won),
                    match,
                    best_of,
                    Figures._make((*counts, Reaction(slaps, ms, doubt_ms, bool(exact)) if slaps else None)),
                )
                for game, day, opponent, won, match, best_of, *counts, slaps, ms, doubt_ms, exact in self._db.rows(
                    query, player, kind
                )
            ]
