"""What makes a game's moves of its log."""

from abc import ABC, abstractmethod

from referee.history import History
from referee.log import Doubt, Doubted, Entry, Progress, Trouble


class Follower(ABC):
    """It acts on the log alone, so that a replay makes the moves of live play. Its only clock is the progress marks."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._trouble: Trouble | None = None
        self._marked_at = float("-inf")

    @property
    def doubt(self) -> Doubted | None:
        """While there is one, no foul is called."""
        return self._trouble

    @property
    def closed(self) -> bool:
        """Whether nothing that is seen or pressed can matter any more."""
        return False

    def add(self, entry: Entry) -> None:
        """Only what was entered can be refused, with ImpossibleMoveError or ValidationError. That changes nothing."""
        self._follow(entry)
        if isinstance(entry, Doubt):
            self._trouble = entry.about
        elif isinstance(entry, Progress):
            self._marked_at = entry.t

    @abstractmethod
    def _follow(self, entry: Entry) -> None: ...

    @abstractmethod
    def wants_a_mark(self, t: float) -> bool:
        """With no deadline left to run out, an idle table adds nothing to the log."""
