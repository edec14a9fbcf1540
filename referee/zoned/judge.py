"""What such a game's rules provide."""

from collections.abc import Sequence
from typing import Any, Literal, Protocol

from referee import game

Tone = Literal["plain", "note", "race", "foul", "doubt", "result"]
"""How a ruling looks and sounds. A plain one is not spoken, and is skipped in a quick review."""


class Ruling(game.Ruling, Protocol):
    """A frozen dataclass."""

    @property
    def title(self) -> str:
        """A word or two, as a phrase."""

    @property
    def tone(self) -> Tone: ...

    @property
    def evidence(self) -> Sequence[float]:
        """The times of the moves that it rests on. Those at its own time need not be listed."""


class Scene(Protocol):
    """What the game's page shows. A frozen dataclass that shares nothing changeable with the judge."""

    @property
    def asks(self) -> bool:
        """Whether the referee is waiting for the answer to a question."""

    def as_json(self) -> dict[str, Any]: ...


class Judge(Protocol):
    """Takes a game's moves one at a time, in order of time. It never sees a correction."""

    @property
    def rulings(self) -> Sequence[Ruling]:
        """Only ever added to."""

    @property
    def result(self) -> Ruling | None:
        """Once the game is over, the ruling that says how it ended. Its `player` won, if anyone did."""

    def take(self, move: Any) -> None:
        """Raises ImpossibleMoveError, and then changes nothing."""

    def scene(self) -> Scene: ...
