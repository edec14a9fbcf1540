"""What a game provides, so that its transcripts can be judged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from pydantic import TypeAdapter

_Start = TypeVar("_Start")
_Move = TypeVar("_Move")


class Ruling(Protocol):
    @property
    def ruling(self) -> str: ...

    @property
    def player(self) -> str | None: ...

    @property
    def text(self) -> str: ...

    def as_json(self) -> dict[str, Any]: ...


class ImpossibleMoveError(ValueError):
    """A move that no table could have seen, as opposed to one that breaks the rules."""

    def __init__(self, cause: str, move: object) -> None:
        super().__init__(cause)
        self.move = move


@dataclass(frozen=True)
class Game(Generic[_Start, _Move]):
    line: TypeAdapter[_Start | _Move]  # Tells the lines apart by their `event`.
    events: str  # Listed for someone who mistypes one.
    names: Callable[[_Start], Sequence[str]]
    name_keys: tuple[str, ...]  # The keys that hold one of those names.
    judge: Callable[[_Start, Sequence[_Move]], Sequence[Ruling]]  # Raises ImpossibleMoveError.
