"""What every game provides, so that it can be judged, stored, resumed and reviewed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from pydantic import TypeAdapter

from referee.fields import Record


class Ruling(Protocol):
    @property
    def t(self) -> float: ...

    @property
    def ruling(self) -> str: ...

    @property
    def reason(self) -> str: ...

    @property
    def player(self) -> str | None: ...

    @property
    def text(self) -> str:
        """In English, as a phrase that the dashboard can translate."""

    def as_json(self) -> dict[str, Any]: ...


class ImpossibleMoveError(ValueError):
    """A move that no table could have seen, as opposed to one that breaks the rules."""

    def __init__(self, cause: str, move: object = None) -> None:
        super().__init__(cause)
        self.move = move


_Start = TypeVar("_Start", bound=Record)
_Ruling_co = TypeVar("_Ruling_co", bound=Ruling, covariant=True)


@dataclass(frozen=True)
class Call(Generic[_Ruling_co]):
    """`announced` is None for a ruling that a correction brought, and `standing` for one that it withdrew."""

    announced: _Ruling_co | None
    standing: _Ruling_co | None

    @property
    def ruling(self) -> _Ruling_co:
        """What stands, or else what was withdrawn."""
        return next(filter(None, (self.standing, self.announced)))

    @property
    def t(self) -> float:
        return self.ruling.t

    @property
    def changed(self) -> bool:
        return self.announced != self.standing


class Follower(Protocol):
    """Makes moves of a game's log."""

    @property
    def moves(self) -> Sequence[Record]: ...

    def add(self, entry: Any) -> None: ...


@dataclass(frozen=True)
class Notation(Generic[_Start]):
    """How a game's transcripts are read."""

    line: TypeAdapter[Any]  # Tells the lines apart by their `event`.
    events: str  # Listed for someone who mistypes one.
    names: Callable[[_Start], Sequence[str]]
    name_keys: tuple[str, ...]  # The keys that hold one of those names.
    judge: Callable[[_Start, Sequence[Any]], Sequence[Ruling]]  # In the file's order. Raises ImpossibleMoveError.


class Game(Protocol[_Start]):
    start: type[_Start]  # Every key has a default.

    @property
    def title(self) -> str: ...

    @property
    def notation(self) -> Notation[_Start]: ...

    def follower(self, start: _Start) -> Follower: ...

    def ruling_from(self, stored: Mapping[str, Any]) -> Ruling:
        """The reverse of `as_json`."""
