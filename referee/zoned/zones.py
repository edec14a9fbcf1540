"""The parts of the table that a game uses."""

from dataclasses import dataclass

Point = tuple[float, float]
"""In card lengths from the middle of the table: towards south, and towards west."""


@dataclass(frozen=True)
class Zone:
    """Live pictures show nothing outside the zones. A card belongs to the zone that holds its centre.

    `name` is for the log, in small letters and underscores, and `label` for the players. `outline` is convex.
    """

    name: str
    label: str
    outline: tuple[Point, ...]
    read: bool = True


def box(southwards: tuple[float, float], westwards: tuple[float, float]) -> tuple[Point, ...]:
    (north, south), (east, west) = southwards, westwards
    return (north, east), (south, east), (south, west), (north, west)
