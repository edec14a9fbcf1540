"""Keys on the dashboard, standing in for the buttons where there are no pins."""

from math import inf

from hardware.buttons.presses import SETTLE_S, Press

_ONE_RACE_S = 2.0
_SAME_PAGE_S = 0.5


class Keys:
    """A key is stamped by the browser, so that a race's margin owes nothing to the network."""

    def __init__(self) -> None:
        self._waiting: list[Press] = []
        self._offset, self._last_heard = 0.0, -inf

    def add(self, button: str, pressed_s: float, sent_s: float, heard: float) -> None:
        """`pressed_s` and `sent_s` are on the page's clock, and `heard` is on ours."""
        offset = heard - sent_s
        # The keys of one race share the first one's offset, whatever each request's own delay was.
        if heard - self._last_heard > _ONE_RACE_S or abs(offset - self._offset) > _SAME_PAGE_S:
            self._offset = offset
        self._last_heard = heard
        self._waiting.append(Press(button, pressed_s + self._offset, (), exact=False))

    def presses(self, now: float) -> list[Press]:
        """As `Buttons.presses`."""
        settled = [press for press in self._waiting if press.t <= now - SETTLE_S]
        self._waiting = [press for press in self._waiting if press not in settled]
        return sorted(settled, key=lambda press: press.t)
