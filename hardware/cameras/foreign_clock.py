"""Brings another device's stamps onto our clock."""

from math import inf


class ForeignClock:
    """Nothing arrives before it is sent, so the quickest delivery yet tells best how far apart the clocks are.

    A time comes out late by that delivery's delay, and never early. `drift` is how much slower the other may run.
    """

    def __init__(self, drift: float) -> None:
        self._drift, self._ahead_s, self._heard_at = drift, inf, 0.0

    def hear(self, theirs: float, now: float) -> None:
        """Something has arrived that was sent when their clock read `theirs`."""
        self._ahead_s = min(self._ahead_s + self._drift * (now - self._heard_at), now - theirs)
        self._heard_at = now

    def ours(self, theirs: float) -> float:
        return theirs + self._ahead_s
