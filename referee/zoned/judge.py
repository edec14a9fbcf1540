"""What such a game's rules provide."""

from typing import Protocol

from referee import history
from referee.fields import Json


class Scene(Protocol):
    """What the game's page shows. A frozen dataclass that shares nothing changeable with the judge."""

    @property
    def asks(self) -> bool:
        """Whether the referee is waiting for the answer to a question."""

    @property
    def news_since(self) -> float:
        """Rulings from before this time are no longer the headline."""

    def as_json(self) -> Json: ...


class Judge(history.Judge, Protocol):
    """It takes the moves in order of time, and one that it refuses changes nothing."""

    def scene(self) -> Scene: ...
