"""Where the marks of a plot over time go."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from math import ceil

from referee.career import Stretch

_MOST_STEPS = 4


@dataclass(frozen=True)
class Point:
    """The `n`th of the stretches, with a value that may be off by `doubt` either way."""

    n: int
    value: float
    doubt: float = 0
    exact: bool = True


class Plot:
    """Places are percentages, so that the lettering keeps its size on any screen. The scale starts at zero."""

    def __init__(self, stretches: Sequence[Stretch], points: Sequence[Point]) -> None:
        self.stretches, self.points = stretches, points
        highest = max([1, *(point.value + point.doubt for point in points)])
        round_steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        step = next(step for step in round_steps if highest <= step * _MOST_STEPS)
        self.ticks = range(0, ceil(highest / step) * step + 1, step)

    def x(self, point: Point) -> str:
        return f"{(point.n + 0.5) / len(self.stretches):.2%}"

    def y(self, value: float) -> str:
        return f"{1 - max(value, 0) / self.ticks[-1]:.2%}"


def reactions(stretches: Sequence[Stretch]) -> Plot:
    known = [(n, reaction) for n, stretch in enumerate(stretches) if (reaction := stretch.reaction)]
    return Plot(stretches, [Point(n, each.ms, each.give_or_take_ms, each.exact) for n, each in known])


def pace(stretches: Sequence[Stretch]) -> Plot:
    paces = enumerate(stretch.cards_a_minute for stretch in stretches)
    return Plot(stretches, [Point(n, cards) for n, cards in paces if cards is not None])
