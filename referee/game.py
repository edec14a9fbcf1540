"""What every game provides, so that it can be played, judged, stored and reviewed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from types import UnionType
from typing import Annotated, ClassVar, Protocol

from pydantic import Field, TypeAdapter

from referee.fields import Json
from referee.figures import Figures
from referee.follower import Follower
from referee.history import History, Judge
from referee.moves import Move, Start
from referee.names import folded
from referee.phrases import joined, phrase
from referee.rulings import Ruling


@dataclass(frozen=True)
class Button:
    """`pin` is its BCM number unless another is set, and `key` stands in for it where there are no pins."""

    label: str
    pin: int
    key: str


@dataclass(frozen=True)
class Played:
    """A stored game, as a writer of other programs' formats gets it."""

    judge: Judge
    started_at: datetime


class Verdict(Protocol):
    """On one game in another program's file."""

    @property
    def text(self) -> str: ...

    @property
    def error(self) -> str | None: ...

    def as_json(self) -> Json: ...


@dataclass(frozen=True)
class Reader:
    """Of another program's format. `if_empty` is said of a file that holds no game."""

    judge: Callable[[str], Iterable[Verdict]]
    if_empty: str


class Game(ABC):
    """A subclass is a kind of game, such as bridge, and an instance is one game of it, known by its start line.

    Two sides play. Their seats alternate, so that a seat's side is its number modulo two.
    """

    name: ClassVar[str]  # The `game` of its start line.
    title: ClassVar[str]
    next_title: ClassVar[str] = phrase("Next game")
    family: ClassVar[str]  # The folder of what it shares with others, in each layer.
    seats: ClassVar[tuple[str, ...]]  # Whoever gives no name is called after their seat.
    start_line: ClassVar[type[Start]]
    moves: ClassVar[UnionType]  # With its corrections.
    events: ClassVar[str]  # Listed for someone who mistypes one.
    name_keys: ClassVar[tuple[str, ...]] = ()  # The keys of its moves that hold a name.
    buttons: ClassVar[Mapping[str, Button]] = {}
    hears_the_table_button: ClassVar[bool] = False  # If so, a tap during play is the game's, and no pause.
    hides_cards: ClassVar[bool] = True  # If so, pictures are masked, and its video is sealed until it ends.
    can_be_filmed: ClassVar[bool] = False
    readers: ClassVar[Mapping[str, Reader]] = {}
    writers: ClassVar[Mapping[str, Callable[[Sequence[Played]], bytes]]] = {}  # By file ending.

    def __init__(self, start: Start | None = None) -> None:
        self.start = self.start_line.model_validate(start or {})

    @classmethod
    @cache
    def line(cls) -> TypeAdapter[Start | Move]:
        """Reads any line of its transcripts."""
        return TypeAdapter(Annotated[cls.start_line | cls.moves, Field(discriminator="event")])  # type: ignore[arg-type]

    @classmethod
    def asked_for(cls, fields: Json) -> Start:
        """From a request for a new game. Raises ValidationError."""
        return cls.start_line.model_validate(fields)

    # Who plays

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]:
        """Of the players or teams, by seat."""

    @abstractmethod
    def with_names(self, names: Sequence[str]) -> Start: ...

    @property
    def people(self) -> list[str | None]:
        """The names that were given, each once, by seat."""
        known = list(map(folded, self.names))
        return [None if known[seat] in (*self.seats, *known[:seat]) else name for seat, name in enumerate(self.names)]

    @property
    def side_names(self) -> tuple[str, ...]:
        return self.names

    def seat_of(self, ruling: Ruling) -> int | None:
        return self.names.index(ruling.player) if ruling.player in self.names else None

    def winning_side(self, result: Ruling | None) -> int | None:
        return self.seat_of(result) if result else None

    @property
    def heading(self) -> str:
        """What a stored game is listed as."""
        return phrase(
            "%(game)s: %(names)s", game=self.title, names=joined(phrase("%(first)s, %(second)s"), self.side_names)
        )

    def outcome(self, result: Ruling) -> str:
        """How it ended, for a list of games."""
        return result.text

    @property
    def filmed(self) -> bool:
        """Whether it was imported from a film."""
        return False

    @property
    @abstractmethod
    def best_of(self) -> int | None:
        """The length of its match. With none, the same players' games make a series for as long as they like."""

    def next_start(self, *, finished: bool) -> Start:
        """For the game that the same players go on to."""
        return self.start

    # Judging

    @abstractmethod
    def history(self, moves: Sequence[Move] = ()) -> History:
        """Raises ImpossibleMoveError."""

    @abstractmethod
    def follower(self) -> Follower: ...

    @abstractmethod
    def entered(self, fields: Json, t: float) -> Move:
        """What was entered on the dashboard at `t`. Raises ValidationError or ImpossibleMoveError."""

    def judge(self, moves: Sequence[Move]) -> Sequence[Ruling]:
        """A transcript's rulings. Raises ImpossibleMoveError."""
        return self.history(moves).judge.rulings

    def stands_as_announced(self, moves: Sequence[Move]) -> bool:
        """Such a game is never judged again, so that no later release rewrites it."""
        return not any(move.corrects for move in moves)

    def without_secrets(self, moves: Sequence[Move]) -> Sequence[Move]:
        """What anyone may be given of a game that is sealed."""
        return moves

    @abstractmethod
    def ruling_from(self, stored: Json) -> Ruling:
        """The reverse of `as_json`."""

    def figures(self, moves: Sequence[Move], standing: Sequence[Ruling]) -> list[Figures]:
        """By seat."""
        fouls, races = ([self.seat_of(each) for each in standing if each.tone == tone] for tone in ("foul", "race"))
        won = [seat for seat in races if seat is not None]
        return [
            Figures(fouls=fouls.count(seat), races=len(won), races_won=won.count(seat))
            for seat in range(len(self.seats))
        ]
