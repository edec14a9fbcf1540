"""The one class that such a game fills in."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, partial
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from pydantic import Field, TypeAdapter

from referee.game import Call, ImpossibleMoveError, Notation
from referee.phrases import phrase
from referee.zoned.book import Book
from referee.zoned.calls import calls_of
from referee.zoned.follower import Follower
from referee.zoned.judge import Judge, Ruling
from referee.zoned.moves import Correction, Move, Start

S = TypeVar("S", bound=Start)


@dataclass(frozen=True)
class Button:
    """`pin` is its BCM number unless another is set, and `key` stands in for it where there are no pins."""

    label: str
    pin: int
    key: str


@dataclass(frozen=True)
class Played:
    """A stored game, as a writer of other programs' formats gets it."""

    start: Any
    judge: Any
    started_at: datetime


class ZonedGame(ABC, Generic[S]):
    """Its cards are hidden and its signs secret: live pictures are masked, and its video is sealed until it ends."""

    title: ClassVar[str]
    next_title: ClassVar[str] = phrase("Next game")
    start: type[S]  # Every key has a default.
    moves: ClassVar[Any]  # The union of its moves.
    events: ClassVar[str]  # Listed for someone who mistypes one.
    name_keys: ClassVar[tuple[str, ...]] = ()  # The keys of its moves that hold one of `names`.
    buttons: ClassVar[Mapping[str, Button]] = {}
    hears_the_table_button: ClassVar[bool] = False  # If so, a tap during play is the game's, and no pause.
    writers: ClassVar[Mapping[str, Callable[[Sequence[Played]], bytes]]] = {}  # By file ending.

    @abstractmethod
    def names(self, start: S) -> Sequence[str]:
        """Of the players or teams."""

    @abstractmethod
    def new_judge(self, start: S) -> Judge: ...

    @abstractmethod
    def follower(self, start: S) -> Follower[Any]: ...

    @abstractmethod
    def ruling_from(self, stored: Mapping[str, Any]) -> Ruling:
        """The reverse of `as_json`."""

    def heading(self, start: S) -> str:
        """What a stored game is listed as."""
        return phrase("%(game)s: %(names)s", game=self.title, names=", ".join(self.names(start)))

    def next_start(self, start: S, *, finished: bool) -> S:
        """For the game that the same players go on to. Such games make a series."""
        return start

    @cached_property
    def notation(self) -> Notation[S]:
        lines = self.start | self.moves | Correction
        tagged: Any = Annotated[lines, Field(discriminator="event")]
        events = f"start, {self.events}, fix, drop or add"
        return Notation(TypeAdapter(tagged), events, self.names, self.name_keys, self.judge)

    def book(self, start: S, moves: Sequence[Move] = ()) -> Book[Any]:
        return Book(partial(self.new_judge, start), self.notation.line, moves)

    def judge(self, start: S, moves: Sequence[Move]) -> Sequence[Ruling]:
        """A transcript's rulings. Raises ImpossibleMoveError."""
        return list(self.judged(start, moves).rulings)

    def judged(self, start: S, moves: Sequence[Move]) -> Any:
        """The judge of a transcript, in which only a correction excuses a move that cannot be."""
        book = self.book(start, moves)
        for number, cause in book.set_aside.items():
            if not any(isinstance(move, Correction) for move in moves[number:]):
                raise ImpossibleMoveError(cause, moves[number - 1])
        return book.judge

    def calls(self, start: S, moves: Sequence[Move], announced: Iterable[Mapping[str, Any]]) -> list[Call[Ruling]]:
        """A stored game's rulings, beside what stands after its corrections.

        One whose moves came in order and were never corrected is not judged again, so that no release rewrites it.
        """
        rulings = list(map(self.ruling_from, announced))
        times = [move.t for move in moves]
        as_announced = times == sorted(times) and not any(isinstance(move, Correction) for move in moves)
        return calls_of(rulings, rulings if as_announced else self.book(start, moves).judge.rulings)
