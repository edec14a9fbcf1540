"""Follows such a game through its log. Each game says what its sightings and presses mean."""

from abc import abstractmethod
from collections.abc import Callable, Collection
from typing import Generic

from referee import follower
from referee.fields import Json
from referee.log import Entered, Entry, Press, Progress, Sighting
from referee.moves import Move
from referee.zoned.history import History, J
from referee.zoned.zones import Zone

_MARK_EVERY_S = 0.25


class Follower(follower.Follower, Generic[J]):
    """It goes on after the game's result. While the camera is in doubt, every card counts as unread."""

    history: History[J]

    def __init__(self, history: History[J], entered: Callable[[Json, float], Move]) -> None:
        super().__init__(history)
        self._entered = entered

    def wants_a_mark(self, t: float) -> bool:
        return self.waiting and t >= self._marked_at + _MARK_EVERY_S

    def _follow(self, entry: Entry) -> None:
        match entry:
            case Entered():
                move = self._entered(entry.move, entry.t)
                (self.history.take if move.corrects else self.enter)(move)
                self.tick(entry.t)
            case Sighting() if self._trouble:
                unread = tuple(each.model_copy(update={"card": None}) for each in entry.cards)
                self.see(entry.model_copy(update={"cards": unread}))
            case Sighting():
                self.see(entry)
            case Press():
                self.press(entry)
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
    def see(self, shown: Sighting) -> None: ...

    def enter(self, move: Move) -> None:
        """A game may refuse here what its judge would only rule against."""
        self.history.take(move)

    def press(self, press: Press) -> None:
        """For a game with buttons."""
        return

    @property
    def waiting(self) -> bool:
        """Whether a deadline is running. The log has progress marks only while one is."""
        return False

    def tick(self, t: float) -> None:
        """Time has passed, or the players have entered something, which may have changed the game anywhere."""
        return
