"""Puts the presses that come over the network on our clock."""

from dashboard.live.sources import LONGEST_DELAY_MS, Posted, PostedKind, Source
from hardware.buttons.presses import SETTLE_S, Press

# Estimates: a screen or a laptop's keyboard is scanned some 60 times a second, and a browser polls gamepads besides.
RESOLUTION_MS: dict[PostedKind, float] = {"key": 20, "touch": 20, "gamepad": 25, "home-made": 20}
NETWORK_MS = 250.0  # What is allowed for a request's way over Wi-Fi, whose radio may have been asleep.
_ONE_RACE_S = 3.0
_RESTARTED_S = 2 * LONGEST_DELAY_MS / 1000  # A clock whose offset jumps this far is not the same one.


class PostedPresses:
    """A race's presses from one clock share the first one's offset, so their margin owes nothing to the network."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Source, Press]] = []
        self._clocks: dict[str, tuple[float, float]] = {}  # Each one's offset, and when it was last heard.

    def add(self, button: str | None, posted: Posted, heard: float) -> None:
        """`heard` is on our clock. During the set-up, a press is no button's yet."""
        # Without a name for its clock, a button is taken to have one to itself.
        clock = posted.clock or f"{posted.kind} {posted.button}"
        t, resolution_ms = heard, posted.resolution_ms or RESOLUTION_MS[posted.kind]
        if posted.pressed_ms is None or posted.sent_ms is None:
            clock, resolution_ms, delay_ms = "", NETWORK_MS, 0.0
        else:
            t, delay_ms = posted.pressed_ms / 1000 + self._offset(clock, posted.sent_ms / 1000, heard), NETWORK_MS
        if posted.kind != "home-made":  # A page can only say that it was slower than usual.
            resolution_ms = max(resolution_ms, RESOLUTION_MS[posted.kind])
        press = Press(button or "", t, (), False, posted.doubtful, resolution_ms, clock, delay_ms)
        self._waiting.append((posted.source, press))

    def _offset(self, clock: str, sent_s: float, heard: float) -> float:
        self._clocks = {name: each for name, each in self._clocks.items() if heard - each[1] <= _ONE_RACE_S}
        offset, _ = self._clocks.get(clock, (heard - sent_s, heard))
        if abs(heard - sent_s - offset) > _RESTARTED_S:
            offset = heard - sent_s
        self._clocks[clock] = offset, heard
        return offset

    def presses(self, now: float) -> list[tuple[Source, Press]]:
        """As `Buttons.presses`, each with where it came from."""
        settled = [each for each in self._waiting if each[1].t <= now - SETTLE_S]
        self._waiting = [each for each in self._waiting if each not in settled]
        return sorted(settled, key=lambda each: each[1].t)
