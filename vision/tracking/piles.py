"""Finds the two centre piles, and which way the players sit, from where cards lie and arms come from."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import hypot
from statistics import median

import numpy as np

from vision.geometry import Pixels
from vision.tracking.layout import Side, bearings
from vision.tracking.scene import ARMS, Scene, Vector, ways_in

# In card lengths.
_APART, _BETWEEN_THE_ROWS, _ROW_REACHES = (0.62, 2.6), 0.7, 4.0
_ASKEW = 0.62  # A tangent, against the picture's sides.
_OUT_OF_LINE = 0.7  # Card lengths by which one pile may lie nearer to a row than the other.
_ENOUGH_ARM, _MOST_ARM = 150, 30_000  # Cells of moving arm, summed over frames.
_IN_LINE = 0.6  # A cosine. Arms come in at a slant.


class ArmAxis:
    """The line along which moving arms have lately lain, which is the line between the players."""

    def __init__(self) -> None:
        self._sum = 0j  # Of doubled angles, so that arms from opposite sides agree.

    def see(self, scene: Scene) -> None:
        cells = scene.stirred_cells()
        arms, ways = cells[:, ARMS], ways_in(cells)
        (xx, xy), (_, yy) = (ways.T * arms @ ways).tolist()
        self._sum = self._sum * max(1 - float(arms.sum()) / _MOST_ARM, 0) + complex(xx - yy, 2 * xy)

    @property
    def way(self) -> Vector | None:
        angle = np.angle(self._sum) / 2
        return np.array([np.cos(angle), np.sin(angle)]) if abs(self._sum) > _ENOUGH_ARM else None

    def allows(self, way: Vector) -> bool:
        return self.way is None or abs(float(self.way @ way)) > _IN_LINE


@dataclass(frozen=True)
class Pair:
    """Two cards side by side, by their numbers. `across` is the way from one player to the other, or back."""

    numbers: tuple[int, int]
    across: Vector
    merit: float


def square_to(one: Vector, other: Vector) -> Vector:
    """Cards never lie quite in line, and cameras mostly hang straight, so this leans towards the picture's sides."""
    x, y = (other - one) / np.hypot(*(other - one))
    way = np.array([-y, x]) + (np.array([-np.sign(y), 0]) if abs(y) > abs(x) else np.array([0, np.sign(x)]))
    return np.asarray(way / np.hypot(*way))


def likeliest_pair(centres: Pixels, card_px: float, arms: ArmAxis, *, rows: bool, a_row: int = 2) -> Pair | None:
    """Of the face-up cards on the table. With `rows` the two lie between those, and otherwise by themselves.

    It takes `a_row` cards to make one, since one alone may be the top of a packet in a hand.
    """
    best, points = None, centres.tolist()
    for numbers in combinations(range(len(centres)), 2):
        less, more = sorted(abs(a - b) for a, b in zip(points[numbers[0]], points[numbers[1]], strict=True))
        if not _APART[0] < hypot(less, more) / card_px < _APART[1] or less > _ASKEW * more:
            continue
        one, other = centres[list(numbers)]
        if not arms.allows(across := square_to(one, other)):
            continue
        offsets = (np.delete(centres, numbers, axis=0) - (one + other) / 2) / card_px
        offsets = offsets[np.abs(offsets @ (across[1], -across[0])) < _ROW_REACHES]
        along = offsets @ across
        merit = _between_rows(along.tolist(), a_row) if rows else 1 - float((np.abs(along) < _BETWEEN_THE_ROWS).sum())
        if merit > (best.merit if best else 0):
            if rows and abs((other - one) @ _square_to_the_rows(offsets, across)) > _OUT_OF_LINE * card_px:
                continue  # One of the two lies in a row.
            best = Pair(numbers, across, merit)
    return best


def _square_to_the_rows(offsets: Pixels, across: Vector) -> Vector:
    """Most steps from one card to another on its side go along a row. Without any, a row may lie at any angle."""
    along, sideways = offsets @ across, np.array([across[1], -across[0]])
    one, other = np.triu_indices(len(offsets), 1)
    steps = (offsets[one] - offsets[other])[along[one] * along[other] > 0]
    rises, runs = steps @ across, steps @ sideways
    level = np.abs(runs) > np.abs(rises)
    if not len(slopes := rises[level] / runs[level]):
        return np.zeros(2)
    way = across - sideways * np.median(slopes)
    return np.asarray(way / np.hypot(*way))


def _between_rows(along: list[float], a_row: int) -> float:
    """How many cards lie as rows would, less a good deal for each that lies in line with the pair."""
    sides = [[each * way for each in along if each * way > _BETWEEN_THE_ROWS] for way in (1, -1)]
    if min(map(len, sides)) < a_row or not 0.4 < median(sides[0]) / median(sides[1]) < 2.5:
        return 0
    in_rows = sum(min(sum(abs(each - median(side)) < 0.8 for each in side), 4) for side in sides)
    return in_rows - 7 * (len(along) - sum(map(len, sides)))


def north_along(across: Vector, preferred: Sequence[Side] = ()) -> Side:
    """The first of the `preferred` sides at which a player sits, or else the left or the top."""
    sides: tuple[Side, ...] = (*preferred, "left", "top")
    return next(side for side in sides if abs(bearings(side)[0] @ across) >= 0.7)
