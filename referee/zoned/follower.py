"""Follows such a game through its log. Each game says what its sightings and presses mean."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Generic

from pydantic import TypeAdapter

from referee.game import ImpossibleMoveError
from referee.log import Doubt, Doubted, Entered, Progress, Pushed, Shown, Trouble, ZonedEntry
from referee.phrases import phrase
from referee.zoned.book import Book, J
from referee.zoned.moves import Correction, Move
from referee.zoned.zones import Zone


def entered_move(line: TypeAdapter[Any], fields: Mapping[str, Any], t: float) -> Move:
    """What was entered on the dashboard at `t`. Raises ValidationError or ImpossibleMoveError."""
    move = line.validate_python({**fields, "t": t})
    if not isinstance(move, Move) or move.seen is not None:
        raise ImpossibleMoveError(phrase("that is not a move that can be entered"))
    return move


class Follower(ABC, Generic[J]):
    """It acts on the log alone, so that a replay makes the moves of live play. It goes on after the game's result."""

    def __init__(self, book: Book[J], line: TypeAdapter[Any]) -> None:
        self.book, self._line = book, line
        self._trouble: Trouble | None = None

    @property
    def moves(self) -> Sequence[Move]:
        return self.book.moves

    @property
    def doubt(self) -> Doubted | None:
        """What the camera doubts. Meanwhile every card counts as unread, so the players are asked for it."""
        return self._trouble

    def add(self, entry: ZonedEntry) -> None:
        """Only what was entered can be refused. That raises as `entered_move` does, and changes nothing."""
        match entry:
            case Entered():
                move = entered_move(self._line, entry.move, entry.t)
                (self.book.take if isinstance(move, Correction) else self.enter)(move)
                self.tick(entry.t)
            case Doubt():
                self._trouble = entry.about
            case Shown() if self._trouble:
                unread = tuple(each.model_copy(update={"card": None}) for each in entry.cards)
                self.see(entry.model_copy(update={"cards": unread}))
            case Shown():
                self.see(entry)
            case Pushed():
                self.push(entry)
            case Progress():
                self.tick(entry.pressed)

    @property
    @abstractmethod
    def zones(self) -> tuple[Zone, ...]:
        """Those in use just now."""

    @property
    def veiled(self) -> Collection[str]:
        """The zones that hidden cards or signs may stray into just now.

        Pictures show such a zone only while face-up cards lie still in it.
        """
        return ()

    @abstractmethod
    def see(self, shown: Shown) -> None: ...

    def enter(self, move: Any) -> None:
        """A game may refuse here what its judge would only rule against."""
        self.book.take(move)

    def push(self, pushed: Pushed) -> None:
        """For a game with buttons."""
        return

    @property
    def waiting(self) -> bool:
        """Whether a deadline is running. The log has progress marks only while one is."""
        return False

    def tick(self, t: float) -> None:
        """Time has passed, or the players have entered something, which may have changed the game anywhere."""
        return
