"""The ways cards lie. A spot is (x, y, radians) in card lengths; later spots lie on earlier ones."""

from math import cos, pi, sin
from random import Random

from vision.geometry import share_inside, turned_rectangle

Spot = tuple[float, float, float]


def single(rng: Random, width: float) -> list[Spot]:
    return [(0, 0, 0)]


def pile(rng: Random, width: float) -> list[Spot]:
    mess = rng.choice([0.015, 0.04, 0.07, 0.1, 0.14, 0.22])
    twist = mess * rng.uniform(0.7, 4)
    under = [(rng.gauss(0, mess), rng.gauss(0, mess), rng.gauss(0, twist)) for _ in range(rng.randint(1, 8))]
    return [*under, (0, 0, 0)]


def overlap(rng: Random, width: float) -> list[Spot]:
    """Each card hides anything from a sliver to half of the one before."""
    spots: list[Spot] = [(0, 0, 0)]
    for _ in range(rng.randint(1, 3)):
        x, y, turn = spots[-1]
        way, far = rng.uniform(0, 2 * pi), rng.uniform(0.4, 0.95)
        spots.append((x + far * cos(way), y + far * sin(way), turn + rng.gauss(0, rng.choice([0.05, 0.3, 1.5]))))
    return spots


def graze(rng: Random, width: float) -> list[Spot]:
    """Two cards that only just overlap, or only just do not."""
    way, turn = rng.uniform(0, 2 * pi), rng.gauss(0, rng.choice([0.05, 0.3, 1.5]))
    under, share, far = turned_rectangle(0, 0, width, 1, 0), rng.uniform(0.005, 0.08), 1.3
    while share_inside(under, turned_rectangle(far * cos(way), far * sin(way), width, 1, turn)) < share:
        far -= 0.02
    far += rng.choice([0, 0, 0.1])
    return [(0, 0, 0), (far * cos(way), far * sin(way), turn)]


def fan(rng: Random, width: float) -> list[Spot]:
    """A fanned hand, or a column as in patience."""
    dx, dy, turn = rng.choice(
        [
            (rng.uniform(0.1, 0.6), rng.gauss(0, 0.04), rng.uniform(0, 0.25)),
            (rng.gauss(0, 0.03), rng.uniform(0.12, 0.4), 0),
        ]
    )
    return [(-dx * back, -dy * back, -turn * back + rng.gauss(0, 0.02)) for back in range(rng.randint(1, 5), -1, -1)]


def grid(rng: Random, width: float) -> list[Spot]:
    gap = rng.choice([0.015, 0.04, 0.1, 0.25])
    columns, rows = rng.choice([(0, 1), (-1, 0, 1)]), rng.choice([(0,), (0, 1), (-1, 0, 1)])
    return [
        (x * (width + gap) + rng.gauss(0, gap / 6), y * (1 + gap) + rng.gauss(0, gap / 5), rng.gauss(0, gap / 3))
        for x in columns
        for y in rows
    ]


def any_layout(rng: Random, width: float) -> list[Spot]:
    return rng.choices([single, pile, overlap, graze, fan, grid], (16, 44, 13, 12, 7, 8))[0](rng, width)
