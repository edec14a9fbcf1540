"""Several games between the same players."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from referee.names import folded


@dataclass(frozen=True)
class Match:
    """`winners` are by the games' keys, in the order played. The match's `key` is that of its first game.

    All its games are of one `kind`, which is the `game` of their start lines.
    """

    players: tuple[str, str]
    best_of: int
    winners: Mapping[str, str | None] = field(default_factory=dict)
    key: str | None = None
    kind: str = "stress"

    @property
    def games_won(self) -> Counter[str]:
        """A correction can show that the match was over sooner, and the games after that do not count in it."""
        won: Counter[str] = Counter()
        for winner in filter(None, self.winners.values()):
            won[winner] += 1
            if won[winner] > self.best_of // 2:
                break
        return won

    @property
    def winner(self) -> str | None:
        return next((player for player, won in self.games_won.items() if won > self.best_of // 2), None)

    def continued_by(self, game: str, players: tuple[str, str], best_of: int, kind: str = "stress") -> "Match":
        """The match that a new game belongs to. The players may have changed seats, or typed their names otherwise."""
        spelt = {folded(player): player for player in players}
        same = (best_of, kind, set(spelt)) == (self.best_of, self.kind, set(map(folded, self.players)))
        if self.winner or not self.key or not same:
            return Match(players, best_of, {game: None}, game, kind)
        winners = {key: winner and spelt[folded(winner)] for key, winner in self.winners.items()}
        return Match(players, best_of, winners | {game: None}, self.key, kind)

    def with_result(self, game: str, winner: str | None) -> Self:
        """A game of another match changes nothing."""
        if game not in self.winners:
            return self
        player = next((player for player in self.players if winner and folded(player) == folded(winner)), None)
        return replace(self, winners={**self.winners, game: player})

    def without(self, game: str) -> Self:
        return replace(self, winners={key: winner for key, winner in self.winners.items() if key != game})

    def called(self, players: tuple[str, str]) -> Self:
        """With the same people under other names, in the same order."""
        names = dict(zip(self.players, players, strict=True))
        return replace(self, players=players, winners={key: won and names[won] for key, won in self.winners.items()})
