"""What a simulated game provides, so that the demo can show it and the benchmark can mark it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cardref.sim.conditions import Conditions
from cardref.sim.marks import Marks
from cardref.sim.stage import Stage
from referee.fields import Json
from referee.history import History
from referee.moves import Move, Start
from referee.rulings import Ruling
from vision.geometry import Pixels
from vision.synth.decks import Deck


@dataclass
class Phone:
    """The dashboard, as simulated players have it: all that they see of the referee. `scene` is what it shows."""

    scene: object = None
    entered: list[Json] = field(default_factory=list)

    def enter(self, **move: object) -> None:
        """A move without its `t`. It is taken after the next frame, or refused without a word."""
        self.entered.append(move)


@dataclass(frozen=True)
class Deal:
    """What a simulated game is made from. `records` are files of real games, of which `seed` picks one to replay.

    Unless `start` was `chosen`, the players may pick another. What is `marked` has a note kept of what could be seen.
    """

    seed: int
    conditions: Conditions
    deck: Deck
    phone: Phone
    start: Start
    chosen: bool = False
    records: Sequence[Path] = ()
    marked: bool = False


class World(ABC):
    """Times are seconds from the deal. Once it is `over`, the players have finished, or given up on the referee."""

    start: Start
    stage: Stage

    @abstractmethod
    def __init__(self, deal: Deal) -> None: ...

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @property
    @abstractmethod
    def moves(self) -> Sequence[Move]:
        """What really happened."""

    @property
    def transcript(self) -> Sequence[Start | Move]:
        return [self.start, *self.moves]

    def picture(self) -> Pixels | None:
        return self.stage.picture()

    def hear(self, ruling: Ruling) -> None:
        """For players who go by what is announced, and not by the page."""
        return

    @abstractmethod
    def marks(self, history: History, announced_at: Sequence[float] = ()) -> Marks:
        """The referee's game against the truth."""

    def verdict(self, history: History) -> tuple[bool, str]:
        """Whether the referee's result is right, and that in words."""
        marks = self.marks(history)
        if marks.counts["games_right"]:
            return True, "On the simulated table, that is the right result."
        return False, "\n  ".join(["The referee's result is not the simulated table's.", *marks.mistakes])
