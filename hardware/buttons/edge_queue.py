"""Notices when the kernel's queue of a pin's edges may have overflowed, which lgpio does not report."""

import math
import re
from collections import deque
from collections.abc import Callable
from pathlib import Path

QUEUE_LENGTH = 16  # The kernel's default, which lgpio keeps. A full queue drops its oldest edge.

_INTERRUPTS = Path("/proc/interrupts")
_RACE_S = 1.0  # A lost press could have been in one race with any press up to this much later.
_AUDIT_EVERY_S = 0.5


def interrupts_on(pin: int) -> int | None:
    """How many interrupts the kernel has counted on a pin that lgpio listens to, if it says."""
    try:
        table = _INTERRUPTS.read_text()
    except OSError:
        return None
    rows = re.findall(rf"^ *\d+:((?: +\d+)+) +[^\d\s]\S* +{pin}\b.* lg$", table, re.MULTILINE)
    return sum(map(int, rows[0].split())) if len(rows) == 1 else None


class OverflowWatch:
    """Watches one pin. `interrupts` reads the kernel's count for it."""

    def __init__(self, interrupts: Callable[[], int | None]) -> None:
        self.heard = 0
        self._interrupts = interrupts
        self._latest: deque[tuple[float, float]] = deque(maxlen=QUEUE_LENGTH)
        self._doubt_until = self._audited_at = -math.inf
        self._audited = (interrupts(), 0)
        self._written_off = self._audited[0]

    def add(self, t: float, heard_at: float) -> None:
        self.heard += 1
        self._latest.append((t, heard_at))
        stamps = [stamp for stamp, _ in self._latest]
        # The queue can have been full only if all these had happened before the first of them reached us.
        if len(stamps) == QUEUE_LENGTH and max(stamps) <= self._latest[0][1]:
            self._doubt_until = max(self._doubt_until, min(stamps) + _RACE_S)

    def doubt_until(self, settled_to: float) -> float:
        """Presses on any pin stamped up to this time are in doubt. Those up to `settled_to` are being handed out."""
        until = self._doubt_until
        if until == -math.inf:
            self._audit(settled_to)
        elif self._written_off is not None and self._interrupts() == self._written_off + self.heard:
            until = self._doubt_until = -math.inf  # The queue was full, yet every interrupt has reached us.
        elif until < settled_to:
            self._doubt_until = -math.inf
        return until

    def _audit(self, now: float) -> None:
        """Write off old losses. Only between two equal readings is it sure that no edge is still on its way."""
        if now >= self._audited_at + _AUDIT_EVERY_S:
            count = self._interrupts()
            if count is not None and (count, self.heard) == self._audited:
                self._written_off = count - self.heard
            self._audited, self._audited_at = (count, self.heard), now
