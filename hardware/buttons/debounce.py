"""Turns one button's raw edges into presses. No clock is read here."""

import math
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

SETTLE_S = 0.1  # A press is held back this long, so that edges delayed by a stall can take their place.
STUCK_S = 10.0  # Nobody holds a button this long.

_CONTACT_S = 0.005  # A slap closes the switch for at least this long in all...
_CONFIRM_S = 0.04  # ...this soon after its first edge...
_BOUNCE_GAP_S = 0.01  # ...without lying open for this long in between. Anything less is noise.
_REARM_S = 0.05  # How long a released button must be quiet before it can be slapped again.
_UNSTUCK_S = 0.5  # The same for one that was stuck, whose contact may open now and then.
_EDGES_KEPT = 512  # The past that a late edge can still be sorted into. The kernel queues only 16 per line.

_stamp = attrgetter("t")


@dataclass(frozen=True)
class Edge:
    t: float
    pressed: bool


@dataclass(frozen=True)
class Press:
    """A slap at `t`, with the raw edges of its first `SETTLE_S`. `exact` means stamped at the edge itself.

    `doubtful` means that the kernel's queue of edges may have overflowed: the stamp may be late, or the other
    player's press may have been lost altogether.

    The stamp may be `resolution_ms` late. One that was made on another `clock` may be `delay_ms` later still.
    """

    button: str
    t: float
    edges: tuple[Edge, ...]
    exact: bool
    doubtful: bool = False
    resolution_ms: float = 0
    clock: str = ""
    delay_ms: float = 0


class Debouncer:
    """Takes edges in any order and hands out each press once. `held` is the button's state before any edge."""

    def __init__(self, button: str, *, held: bool = False, exact: bool = True) -> None:
        self._button = button
        self._exact = exact
        self._before = Edge(-math.inf, held)
        self._edges: list[Edge] = []
        self._spells = [-math.inf]  # When the button left its rest, each time. The first holds `_before`.
        self._handed_out: list[float] = []
        self._unread = self._unsettled = False

    def add(self, edge: Edge) -> None:
        insort(self._edges, edge, key=_stamp)
        self._unread = self._unsettled = True

    def presses(self, now: float) -> list[Press]:
        """The presses stamped at or before `now - SETTLE_S` that have not been handed out yet."""
        if not self._unsettled:
            return []
        horizon = now - SETTLE_S
        presses = []
        for slap in self._slaps():
            t = slap[0].t
            if t <= horizon and not self._was_handed_out(slap):
                insort(self._handed_out, t)
                edges = tuple(edge for edge in slap if edge.t <= t + SETTLE_S)
                presses.append(Press(self._button, t, edges, self._exact))
        self._unsettled = self._edges[-1].t > horizon
        self._forget(horizon)
        return presses

    def down_for(self, now: float, *, or_chattering: bool = False) -> float | None:
        """How long the button has been down, through any dropouts. Infinite if it was so from the start."""
        self._find_spells()
        count = bisect_right(self._edges, now, key=_stamp)
        last = self._edges[count - 1] if count else self._before
        if last.pressed or (or_chattering and now - last.t < _REARM_S):
            return now - self._spells[bisect_right(self._spells, last.t) - 1]
        return None

    def _find_spells(self) -> None:
        # A late edge can change what its neighbours mean, so the kept past is read afresh.
        if self._unread:
            del self._spells[1:]
            for before, edge in pairwise([self._before, *self._edges]):
                was_stuck = before.t - self._spells[-1] >= STUCK_S
                if not before.pressed and edge.t - before.t >= (_UNSTUCK_S if was_stuck else _REARM_S):
                    self._spells.append(edge.t)
            self._unread = False

    def _slaps(self) -> Iterator[Sequence[Edge]]:
        """Each slap's edges, from the first to the end of the release. A spell holds one slap at most."""
        self._find_spells()
        starts = [bisect_left(self._edges, t, key=_stamp) for t in self._spells[1:]]
        for start, end in pairwise([*starts, len(self._edges)]):
            # The first edge's label is not asked: the kernel reads the level a moment later, perhaps mid-bounce.
            first = next((index for index in range(start, end) if _makes_contact(self._edges, index)), None)
            if first is not None:
                yield self._edges[first:end]

    def _was_handed_out(self, slap: Sequence[Edge]) -> bool:
        # Matched by overlap, because a late edge may have moved the slap's stamp since.
        return any(slap[0].t - _REARM_S < t <= slap[-1].t for t in self._handed_out)

    def _forget(self, horizon: float) -> None:
        surplus = min(len(self._edges) - _EDGES_KEPT, bisect_right(self._edges, horizon - SETTLE_S, key=_stamp))
        if surplus > 0:
            self._before = self._edges[surplus - 1]
            del self._edges[:surplus]
            del self._spells[: bisect_right(self._spells, self._before.t) - 1]
            del self._handed_out[: bisect_left(self._handed_out, self._before.t - _REARM_S)]


def _makes_contact(edges: Sequence[Edge], first: int) -> bool:
    deadline = edges[first].t + _CONFIRM_S
    closed_s = 0.0
    for index in range(first, len(edges)):
        edge = edges[index]
        until = edges[index + 1].t if index + 1 < len(edges) else math.inf
        if edge.pressed:
            closed_s += min(until, deadline) - edge.t
        elif until - edge.t >= _BOUNCE_GAP_S:
            break
        if until >= deadline:
            break
    return closed_s >= _CONTACT_S
