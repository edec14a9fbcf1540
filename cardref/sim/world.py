"""What a simulated game provides, so that the demo can show it and the benchmark can mark it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from cardref.sim.conditions import Conditions
from referee.zoned.judge import Ruling
from referee.zoned.moves import Move
from vision.geometry import Pixels
from vision.synth.decks import Deck


class Phone(Protocol):
    """The dashboard, as simulated players have it. It is all that they hear of the referee."""

    def scene(self) -> Any:
        """What the game's page shows."""

    def enter(self, **move: Any) -> None:
        """A move without its `t`. It is taken at the next frame, or refused without a word."""


@dataclass(frozen=True)
class Deal:
    """What a simulated game is made from. `records` are files of real games, of which `seed` picks one to replay."""

    seed: int
    conditions: Conditions
    deck: Deck
    phone: Phone
    start: Any = None  # Left to the game if None.
    records: Sequence[Path] = ()


class World(Protocol):
    """Times are seconds from the deal."""

    @property
    def presses(self) -> list[tuple[str, float]]:
        """Each button that has gone down, and when. The table takes them out of the list."""

    @property
    def over(self) -> bool:
        """Whether the players have nothing more to do, or have given up on the referee."""

    def run_to(self, t: float) -> None: ...

    def picture(self) -> Pixels | None:
        """None for a frame that the camera drops."""


class ZonedWorld(World, Protocol):
    @property
    def start(self) -> Any: ...

    @property
    def moves(self) -> Sequence[Move]:
        """What really happened, as a transcript."""

    def marks(self, standing: Sequence[Ruling], moves: Sequence[Move]) -> tuple[Counter[str], list[str]]:
        """The referee's rulings and moves against the truth: the benchmark's counts, and each mistake in words."""
