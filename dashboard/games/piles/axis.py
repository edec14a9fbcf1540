"""The time axes of the photo finish."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor

from referee.piles.evidence import PhotoFinish, Slapper

CALL_MS = 400  # About how long it takes to say.

_STEPS_MS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
_MOST_TICKS = 6
_LONGEST_LEAD_MS = 2500
_BOUNCE_MS, _CLOSE_UP_MS = 7, 50


@dataclass(frozen=True)
class Axis:
    """Places are percentages of the width, so that the lettering keeps its size on any screen."""

    since_ms: float
    until_ms: float

    def share(self, ms: float) -> float:
        return min(max((ms - self.since_ms) / (self.until_ms - self.since_ms), 0), 1)

    def x(self, ms: float) -> str:
        return f"{self.share(ms):.3%}"

    def width(self, since_ms: float, until_ms: float) -> str:
        return f"{self.share(until_ms) - self.share(since_ms):.3%}"

    def shows(self, ms: float) -> bool:
        return self.since_ms <= ms <= self.until_ms

    @property
    def ticks(self) -> range:
        length = self.until_ms - self.since_ms
        step = next((step for step in _STEPS_MS if length / step <= _MOST_TICKS), _STEPS_MS[-1])
        return range(ceil(self.since_ms / step) * step, floor(self.until_ms) + 1, step)

    def contacts(self, slapper: Slapper) -> list[tuple[float, float]]:
        """When the switch was closed. Only a press's first edges are logged, so the last may run off the axis."""
        # As for the debouncer, the first edge closes it, though the kernel may have read the level in mid-bounce.
        first = [(ms, True) for ms, _ in slapper.edges_ms[:1]]
        edges = pairwise([*first, *slapper.edges_ms[1:], (self.until_ms, False)])
        return [(ms, until_ms) for (ms, down), (until_ms, _) in edges if down and self.shows(ms)]


def overview(race: PhotoFinish, calls_ms: Sequence[float] = ()) -> Axis:
    """From the cards to the last press, with any call."""
    lead_ms = max(race.ms(race.match[0]), -_LONGEST_LEAD_MS) if race.match else -200
    seen_ms = [race.ms(t) for t in (race.match and race.match[1], race.cover and race.cover.t) if t]
    spoken_ms = [ms + side * CALL_MS / 2 for ms in calls_ms for side in (-1, 1)]
    last_ms = max([race.tie_ms, *seen_ms, *spoken_ms, *(slapper.ms + 60 for slapper in race.slappers)])
    return _padded(min([lead_ms, *spoken_ms]), last_ms)


def close_up(race: PhotoFinish) -> Axis:
    """Of the tie window and the bounces, with the second press if that leaves them large enough to see."""
    near_ms = [slapper.ms for slapper in race.slappers if slapper.ms <= max(_CLOSE_UP_MS, 2 * race.tie_ms)]
    return _padded(0, max([race.tie_ms, *near_ms]) + _BOUNCE_MS)


def _padded(since_ms: float, until_ms: float) -> Axis:
    pad_ms = (until_ms - since_ms) * 0.06 + 0.5
    return Axis(since_ms - pad_ms, until_ms + pad_ms)
