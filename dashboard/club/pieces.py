"""Keeps pieces of the club's pages as they were drawn. A result changes one group and one table, out of dozens."""

from collections.abc import Callable, Hashable
from functools import lru_cache

from referee.club.tournament import Tournament

_MOST_PIECES = 2000


class Pieces:
    """A template draws one with `{% call piece(all, that, it, shows) %}`."""

    def __init__(self) -> None:
        self._drawn: dict[Hashable, str] = {}

    def __call__(self, *key: Hashable, caller: Callable[[], str]) -> str:
        if len(self._drawn) > _MOST_PIECES:
            self._drawn = {}
        if (drawn := self._drawn.get(key)) is None:
            drawn = self._drawn[key] = caller()
        return drawn


def pieces_of(tournament: Tournament, *reader: Hashable) -> Pieces:
    """They are kept for as long as the players stay the same, and apart for each kind of reader."""
    return _pieces(tournament.key, tournament.players, tournament.withdrawals, *reader)


@lru_cache(maxsize=8)
def _pieces(*_shared_by_all: Hashable) -> Pieces:
    return Pieces()
