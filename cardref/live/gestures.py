"""Taps and holds of the table button."""

from enum import Enum, auto
from math import inf

from hardware.buttons.presses import SETTLE_S
from referee.piles.rules import RACE_S

HOLD_S = RACE_S + 2 * SETTLE_S  # By then the rival's slap has been heard, if a press began a race.
LONG_PRESS_S = 3.0
_SECOND_TAP_S = 0.4


class Gesture(Enum):
    TAP = auto()
    DOUBLE_TAP = auto()
    LONG_PRESS = auto()


class TableButton:
    """Every gesture starts with a press, so a button that was down all along makes none."""

    def __init__(self) -> None:
        self._taps, self._last_down = 0, -inf

    def gesture(self, presses: int, held_s: float | None, now: float) -> Gesture | None:
        self._taps += presses
        if presses or held_s is not None:
            self._last_down = now
        if not self._taps:
            return None
        if held_s is not None and held_s >= LONG_PRESS_S:
            self._taps = 0
            return Gesture.LONG_PRESS
        if now - self._last_down > _SECOND_TAP_S:
            taps, self._taps = self._taps, 0
            return Gesture.TAP if taps == 1 else Gesture.DOUBLE_TAP
        return None
