"""What the table can be asked for in each state, and how its buttons ask."""

from math import inf
from typing import Literal

from cardref.live.gestures import HOLD_S, Gesture, TableButton
from cardref.live.panel import Touches
from dashboard.live.view import Control, State
from referee.log import TABLE

CONTROLS: dict[State, frozenset[Control]] = {
    "playing": frozenset({"pause", "countdown", "abandon", "swap", "shut_down"}),
    "paused": frozenset({"resume", "abandon", "swap", "shut_down"}),
    "won": frozenset({"rematch", "swap", "shut_down"}),
    "abandoned": frozenset({"rematch", "swap", "shut_down"}),
    "set-up": frozenset({"shut_down"}),
    "shutting down": frozenset(),
}


class Wishes:
    def __init__(self) -> None:
        self._table_button, self._both_held_at = TableButton(), -inf

    def of(self, touches: Touches, state: State, since: float, now: float) -> Control | Literal["new game"] | None:
        """`since` is when the table came into that state."""
        presses = sum(press.button == TABLE for press in touches.presses)
        gesture = self._table_button.gesture(presses, touches.held.get(TABLE), now)
        if gesture is Gesture.LONG_PRESS:
            return "shut_down"
        if gesture and state == "playing":
            return "pause" if gesture is Gesture.TAP else "countdown"
        if gesture is Gesture.TAP and state == "paused":
            return "resume"
        if gesture or (state in ("won", "abandoned") and self._held_afresh(touches, since, now)):
            return "new game"
        return None

    def _held_afresh(self, touches: Touches, since: float, now: float) -> bool:
        """The hold that answered "out of cards?" must not start the next game as well, and two holds pair a phone."""
        held = [seconds for button, seconds in touches.held.items() if button != TABLE]
        if len(held) > 1:
            self._both_held_at = now  # Nor must the button that is let go last.
        return len(held) == 1 and HOLD_S <= held[0] < now - max(since, self._both_held_at)
