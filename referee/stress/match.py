"""Several games between the same players."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Match:
    players: tuple[str, str]
    best_of: int
    games_won: Counter[str] = field(default_factory=Counter)

    @property
    def winner(self) -> str | None:
        return next((player for player in self.players if self.games_won[player] > self.best_of // 2), None)

    def continued_by(self, players: tuple[str, str]) -> "Match":
        """The match that a new game between `players` belongs to."""
        if self.winner is None and set(players) == set(self.players):
            return self
        return Match(players, self.best_of)
