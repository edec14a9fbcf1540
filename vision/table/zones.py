"""Finds the two centre piles and the places in each row from where the cards are laid."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from referee.cards import Card
from referee.log import SEATS, Seat
from referee.stress.rules import ROW_PILES
from vision.geometry import Pixels, Quad, sides, turned_rectangle
from vision.naming import Reading
from vision.table.motion import Patch

Side = Literal["left", "right", "top", "bottom"]
Shows = Literal["card", "empty", "hidden"]

_NORTH_TO_SOUTH = {"left": (1, 0), "right": (-1, 0), "top": (0, 1), "bottom": (0, -1)}
_MOST_PLACES = 6


@dataclass
class Candidate:
    """A card that has been read, but not yet in enough frames."""

    reading: Reading
    since: float
    needs: int
    confidences: list[float]


@dataclass(eq=False)
class Zone:
    seat: Seat
    place: int | None  # None is the centre pile.
    corners_px: Quad
    patch: Patch
    shows: Shows = "hidden"
    top: Reading | None = None
    candidate: Candidate | None = None
    when_seen: Pixels | None = None  # The patch when its top card, or its emptiness, was last made out.
    when_tried: Pixels | None = None
    still_frames: int = 0
    beneath: dict[Card, Patch] = field(default_factory=dict)
    reached_from: Counter[Seat] = field(default_factory=Counter)

    @property
    def centre(self) -> Pixels:
        return np.asarray(self.corners_px.mean(axis=0))


class Zones:
    """Until both rows have been dealt, the middle of the picture stands for the middle of the table."""

    def __init__(self, width: int, height: int, north: Side) -> None:
        self.all: list[Zone] = []
        self.southwards = np.array(_NORTH_TO_SOUTH[north], float)
        self._norths_right = np.array([-self.southwards[1], self.southwards[0]])
        self._picture_middle = np.array([width / 2, height / 2])

    @property
    def card_px(self) -> float | None:
        lengths = sorted(sides(zone.corners_px)[1] for zone in self.all)
        return lengths[len(lengths) // 2] if lengths else None

    def _row(self, seat: Seat) -> list[Zone]:
        return [zone for zone in self.all if zone.seat == seat and zone.place is not None]

    def _between_the_rows(self) -> tuple[Pixels, float] | None:
        """The middle of the table, and how far it is from a row."""
        if not all(rows := [self._row(seat) for seat in SEATS]):
            return None
        north, south = (np.mean([zone.centre for zone in row], axis=0) for row in rows)
        return (north + south) / 2, float((south - north) @ self.southwards) / 2

    def awaited_piles(self) -> Quad | None:
        """Where the first flip is due, from the deal until both centre piles have been found."""
        between, card_px = self._between_the_rows(), self.card_px
        if not between or not card_px or sum(zone.place is None for zone in self.all) == 2:
            return None
        return turned_rectangle(*between[0], 2 * card_px, 3.4 * card_px, float(np.arctan2(*self.southwards[::-1])))

    def locate(self, corners_px: Quad) -> tuple[Seat, int | None] | None:
        """The seat and place that a card lying here belongs to, if any."""
        centre, (width, length) = corners_px.mean(axis=0), sides(corners_px)
        middle, to_a_row = self._between_the_rows() or (self._picture_middle, 3 * length)
        along = float((centre - middle) @ self.southwards)
        if abs(along) > to_a_row / 2:
            return self._place_in("south" if along > 0 else "north", centre, width)
        if len(piles := [zone.centre for zone in self.all if zone.place is None]) == 2:
            middle = np.mean(piles, axis=0)
        return ("north" if (centre - middle) @ self._norths_right > 0 else "south"), None

    def _place_in(self, seat: Seat, centre: Pixels, width: float) -> tuple[Seat, int | None] | None:
        row = sorted(self._row(seat), key=lambda zone: float(np.hypot(*(zone.centre - centre))))
        if row and np.hypot(*(row[0].centre - centre)) < 0.75 * width:
            return seat, row[0].place
        free = [zone for zone in row if zone.top is None and zone.candidate is None]
        if free and len(row) >= ROW_PILES:
            return seat, free[0].place
        return (seat, len(row)) if len(row) < _MOST_PLACES else None

    def get(self, seat: Seat, place: int | None) -> Zone | None:
        return next((zone for zone in self.all if (zone.seat, zone.place) == (seat, place)), None)
