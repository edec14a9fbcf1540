"""A simulated table on which scripts move cards and arms, and the camera over it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cache

from cardref.sim.arms import Arm
from cardref.sim.clock import Clock
from cardref.sim.conditions import Conditions
from cardref.sim.easel import easel_for
from cardref.sim.lens import Lens
from cardref.sim.scene import Point
from cardref.sim.things import Lying
from vision.geometry import Pixels
from vision.synth.decks import Deck, Style, drawn_deck
from vision.synth.paint import Colour

Cards = list[tuple[Lying, bool]]
"""Lowest first, each with whether it is face up."""


@cache
def plain_deck() -> Deck:
    return drawn_deck(Style(paper=(236, 242, 246)))


class Stage(Clock, ABC):
    """`presses` has each button that has gone down, and when. The rig takes them out of the list."""

    def __init__(self, conditions: Conditions) -> None:
        super().__init__()
        self.conditions = conditions
        self.presses: list[tuple[str, float]] = []
        self._painted: tuple[object, Pixels] | None = None

    def film(self, seed: int, deck: Deck, buttons: Iterable[tuple[Point, Colour]], in_use: Sequence[Point]) -> None:
        """Put the camera up. No mug stands where the table is `in_use`."""
        self.lens = Lens(seed, self.conditions)
        self._easel = easel_for(self.conditions, self.lens, deck, buttons, in_use)

    def picture(self) -> Pixels | None:
        """None for a frame that the camera drops."""
        if self.lens.drops_a_frame():
            return None
        (still, sliding, arms), t = self._in_view(), self.t
        state = self._state(arms)
        if not self._painted or state != self._painted[0]:
            self._painted = state, self._easel.paint(t, still, sliding, arms)
        return self.lens.develop(self._painted[1], t)

    @abstractmethod
    def _in_view(self) -> tuple[Cards, Cards, list[Arm]]:
        """The cards that lie still, those that slide, and the arms."""

    def _state(self, arms: list[Arm]) -> object:
        """While it stays the same, the table is not drawn again."""
        return object()
