"""Several games between the same players."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from referee.game import Game
from referee.names import folded


def games_won(winners: Iterable[int | None], best_of: int | None) -> list[int]:
    """By side. A correction can show that the match was over sooner, and the games after that do not count in it."""
    won = [0, 0]
    for side in winners:
        if side is not None and winning_side(won, best_of) is None:
            won[side] += 1
    return won


def winning_side(won: Sequence[int], best_of: int | None) -> int | None:
    return next((side for side, games in enumerate(won) if best_of and games > best_of // 2), None)


@dataclass(frozen=True)
class Match:
    """`players` are as seated in its latest game, and `winners` are sides, by the games' keys in the order played.

    Its `key` is that of its first game. Without `best_of` it is a series, which never ends.
    """

    kind: str
    players: tuple[str, ...]
    best_of: int | None
    key: str
    winners: Mapping[str, int | None] = field(default_factory=dict)

    @classmethod
    def begun_by(cls, key: str, game: Game) -> Self:
        return cls(game.name, game.names, game.best_of, key, {key: None})

    @property
    def games_won(self) -> list[int]:
        return games_won(self.winners.values(), self.best_of)

    @property
    def winner(self) -> int | None:
        return winning_side(self.games_won, self.best_of)

    def goes_on_with(self, game: Game) -> bool:
        """The players may have changed seats, typed their names otherwise, or chosen another length."""
        return _sides(game.names) == _sides(self.players) and self.can_go_on_with(game)

    def can_go_on_with(self, game: Game) -> bool:
        """Whoever plays it."""
        return game.name == self.kind and self.winner is None and winning_side(self.games_won, game.best_of) is None

    def continued_by(self, key: str, game: Game) -> Self:
        winners = {each: self._seated_as(game.names, side) for each, side in self.winners.items()}
        return replace(self, players=game.names, best_of=game.best_of, winners=winners | {key: None})

    def with_result(self, key: str, side: int | None, players: Sequence[str] | None = None) -> Self:
        """`players` are as seated in that game. A game of another match changes nothing."""
        if key not in self.winners:
            return self
        return replace(self, winners={**self.winners, key: self._seated_as(players or self.players, side)})

    def _seated_as(self, players: Sequence[str], side: int | None) -> int | None:
        """The sides have changed places if somebody has crossed over, and nobody has stayed."""
        here, there = ([set(map(folded, each[n::2])) for n in (0, 1)] for each in (self.players, players))
        swapped = (here[0] & there[1] or here[1] & there[0]) and not (here[0] & there[0] or here[1] & there[1])
        return side if side is None or not swapped else 1 - side

    def without(self, key: str) -> Self:
        return replace(self, winners={each: side for each, side in self.winners.items() if each != key})


def _sides(players: Sequence[str]) -> set[frozenset[str]]:
    return {frozenset(map(folded, players[side::2])) for side in (0, 1)}
