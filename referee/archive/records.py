"""What goes into the archive, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from referee.log import Entry
from referee.stress.moves import Move, Start
from referee.stress.rulings import Ruling


@dataclass(frozen=True)
class StoredGame:
    """`key` names the folder of its recordings. `winner` is as corrected.

    `start` and `winner` have the names that the game was played under, and `names` are the players' present ones.
    """

    id: int
    key: str
    start: Start
    started_at: datetime
    winner: str | None
    starred: bool
    names: tuple[str, str]

    @property
    def renames(self) -> dict[str, str]:
        return dict(zip(self.start.players, self.names, strict=True))

    def as_shown(self) -> Self:
        """Under the present names throughout, which its stored moves and rulings may not have."""
        start = self.start.model_copy(update={"players": self.names})
        return replace(self, start=start, winner=self.renames.get(self.winner or ""))

    def as_json(self) -> dict[str, Any]:
        """As it is listed, under the present names."""
        return {
            "id": self.id,
            "game": self.start.game,
            "players": self.names,
            "finished": self.winner is not None,
            "winner": self.as_shown().winner,
            "started_at": self.started_at.isoformat(),
            "rules": self.start.rules.model_dump(),
        }


@dataclass(frozen=True)
class Opening:
    """`clock_offset` is what the monotonic clock read at the game's `t` = 0.

    `match` is the key of its best-of match. `names` are the players', if they were renamed after sitting down.
    """

    start: Start
    started_at: datetime
    clock_offset: float
    match: str | None = None
    names: tuple[str, str] | None = None


@dataclass(frozen=True)
class Batch:
    """What a game gained at one time. Its first has an `opening`."""

    key: str
    entries: Sequence[Entry]
    moves: Sequence[Move] = ()
    rulings: Sequence[Ruling] = ()
    winner: str | None = None
    opening: Opening | None = None
