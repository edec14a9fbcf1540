"""Simulated time."""

import heapq
from collections.abc import Iterator
from itertools import count

Script = Iterator[float]
"""Something that happens over time. It yields the seconds until its next step."""


class Clock:
    def __init__(self) -> None:
        self.t = 0.0
        self._due: list[tuple[float, int, Script]] = []
        self._order = count()

    def start(self, script: Script, delay: float = 0) -> None:
        heapq.heappush(self._due, (self.t + delay, next(self._order), script))

    def run_to(self, t: float) -> None:
        while self._due and self._due[0][0] <= t:
            self.t, _, script = heapq.heappop(self._due)
            if (delay := next(script, None)) is not None:
                self.start(script, delay)
        self.t = t
