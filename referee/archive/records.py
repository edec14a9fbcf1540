"""What goes into the archive, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from referee.fields import Record
from referee.game import Game, Ruling
from referee.games import GAMES, ZONED
from referee.log import Entry
from referee.zoned.game import ZonedGame


@dataclass(frozen=True)
class StoredGame:
    """`key` names the folder of its recordings, and `start` is its game's own start line. `winner` is as corrected.

    `start` and `winner` have the names that the game was played under, and `names` are the players' present ones.
    A zoned game has its `result` once it is over, and the key of its series as `match`.
    """

    id: int
    key: str
    start: Any
    started_at: datetime
    winner: str | None
    starred: bool
    names: tuple[str, ...]
    match: str | None = None
    result: Ruling | None = None

    @property
    def kind(self) -> Game[Any]:
        return GAMES[self.start.game]

    @property
    def zoned(self) -> ZonedGame[Any] | None:
        return ZONED.get(self.start.game)

    @property
    def finished(self) -> bool:
        return bool(self.winner or self.result)

    @property
    def may_be_sealed(self) -> bool:
        return bool(self.zoned or self.start.hides_cards) and not self.finished

    @property
    def filmed(self) -> bool:
        return not self.zoned and self.start.filmed

    @property
    def renames(self) -> dict[str, str]:
        return dict(zip(self.kind.notation.names(self.start), self.names, strict=True))

    def as_shown(self) -> Self:
        """Under the present names throughout, which its stored moves and rulings may not have."""
        if self.zoned:
            return self
        start = self.start.model_copy(update={"players": self.names})
        return replace(self, start=start, winner=self.renames.get(self.winner or ""))

    def as_json(self) -> dict[str, Any]:
        """As it is listed, under the present names."""
        listed = {
            "id": self.id,
            "game": self.start.game,
            "players": self.names,
            "finished": self.finished,
            "winner": self.as_shown().winner,
            "started_at": self.started_at.isoformat(),
            "rules": self.start.model_dump().get("rules", {}),
        }
        return listed | {"result": self.result and self.result.as_json()} if self.zoned else listed


@dataclass(frozen=True)
class Opening:
    """`clock_offset` is what the monotonic clock read at the game's `t` = 0.

    `match` is the key of its best-of match or series. `names` are the players', if renamed after sitting down.
    """

    start: Any
    started_at: datetime
    clock_offset: float
    match: str | None = None
    names: tuple[str, str] | None = None


@dataclass(frozen=True)
class Batch:
    """What a game gained at one time. Its first has an `opening`."""

    key: str
    entries: Sequence[Entry]
    moves: Sequence[Record] = ()
    rulings: Sequence[Ruling] = ()
    winner: str | None = None
    opening: Opening | None = None
    result: Ruling | None = None
