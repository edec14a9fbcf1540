"""What goes into the archive, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from referee.fields import Json
from referee.game import Game
from referee.log import Entry
from referee.moves import Move, Start
from referee.rulings import Ruling


@dataclass(frozen=True)
class StoredGame:
    """`key` names the folder of its recordings, and `match` is the key of its match or series.

    `game` and `result` have the players' present names, and `as_played` those of its stored moves and rulings.
    One that is `restored` came from a backup.
    """

    id: int
    key: str
    game: Game = field(compare=False)
    as_played: Game = field(compare=False)
    started_at: datetime
    starred: bool
    match: str | None
    result: Ruling | None
    restored: bool = False

    @property
    def start(self) -> Start:
        return self.game.start

    @property
    def winner(self) -> str | None:
        return self.result.player if self.result else None

    @property
    def may_be_sealed(self) -> bool:
        return self.game.hides_cards and not self.result

    def as_json(self) -> Json:
        return {
            "id": self.id,
            "game": self.game.name,
            "players": self.game.names,
            "finished": self.result is not None,
            "winner": self.winner,
            "started_at": self.started_at.isoformat(),
            "rules": self.start.model_dump().get("rules", {}),
            "result": self.result and self.result.as_json(),
        }


@dataclass(frozen=True)
class Opening:
    """`clock_offset` is what the monotonic clock read at the game's `t` = 0.

    `match` is the key of its best-of match or series. `names` are the players', if renamed after sitting down.
    """

    start: Start
    started_at: datetime
    clock_offset: float
    match: str | None = None
    names: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Batch:
    """What a game gained at one time. Its first has an `opening`. `result` is as it then stood."""

    key: str
    entries: Sequence[Entry]
    moves: Sequence[Move] = ()
    rulings: Sequence[Ruling] = ()
    result: Ruling | None = None
    opening: Opening | None = None
