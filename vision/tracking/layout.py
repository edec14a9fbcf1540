"""Where the ten zones of a game lie in the picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from referee.log import SEATS, Seat
from referee.piles.rules import ROW_PILES
from vision.geometry import Pixels, Quad, sides
from vision.recognition.naming import Reading

Side = Literal["left", "right", "top", "bottom"]
_NORTH_TO_SOUTH = {"left": (1, 0), "right": (-1, 0), "top": (0, 1), "bottom": (0, -1)}


@dataclass(frozen=True)
class Spot:
    """A seat's centre pile or, with `place`, a place in its row."""

    seat: Seat
    place: int | None
    corners_px: Quad


Layout = tuple[Spot, ...]


def bearings(north: Side) -> tuple[Pixels, Pixels]:
    """The ways in the picture towards south, and towards north's right hand."""
    x, y = _NORTH_TO_SOUTH[north]
    return np.array([x, y], float), np.array([-y, x], float)


def find_layout(readings: Sequence[Reading], north: Side) -> Layout | None:
    """The zones of cards laid out as for a game: a row, two centre cards side by side, and a row."""
    southwards, rightwards = bearings(north)
    cards = sorted((reading.corners_px for reading in readings), key=lambda card: card.mean(axis=0) @ southwards)
    if len(cards) != 2 * ROW_PILES + 2:
        return None
    along = [card.mean(axis=0) @ southwards for card in cards]
    if min(along[gap] - along[gap - 1] for gap in (ROW_PILES, ROW_PILES + 2)) < sides(cards[0])[0]:
        return None
    north_row, piles, south_row = (
        sorted(group, key=lambda card: -card.mean(axis=0) @ rightwards)
        for group in (cards[:ROW_PILES], cards[ROW_PILES:-ROW_PILES], cards[-ROW_PILES:])
    )
    return (
        *(Spot(seat, None, card) for seat, card in zip(SEATS, piles, strict=True)),
        *(Spot("north", place, card) for place, card in enumerate(north_row)),
        *(Spot("south", place, card) for place, card in enumerate(south_row)),
    )
