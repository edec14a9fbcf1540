"""Finds the two centre piles and the places in each row from where the cards are laid."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from referee.cards import Card
from referee.log import SEATS, Seat
from referee.stress.rules import FLIP_S, ROW_PILES
from vision.geometry import Pixels, Quad, sides, turned_rectangle
from vision.naming import Reading
from vision.table.layout import Layout, Side, bearings
from vision.table.motion import Motion, Patch

__all__ = ["Candidate", "Shows", "Side", "Zone", "Zones"]

Shows = Literal["card", "empty", "hidden"]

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

    def __init__(self, motion: Motion, north: Side, layout: Layout) -> None:
        self._motion = motion
        self._in_the_middle: list[tuple[Quad, float]] = []
        self.all: list[Zone] = []
        self.southwards, self._norths_right = bearings(north)
        zones = [self._add(spot.seat, spot.place, np.asarray(spot.corners_px, np.float32)) for spot in layout]
        self._piles = [zone for zone in zones if zone.place is None]
        self._picture_middle = np.array(motion.grey.shape[::-1]) * motion.shrink / 2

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
        if not between or not card_px or self._piles:
            return None
        return turned_rectangle(*between[0], 2 * card_px, 3.4 * card_px, float(np.arctan2(*self.southwards[::-1])))

    def zone_for(self, corners_px: Quad, t: float) -> Zone | None:
        """The zone that a card lying here belongs to, which may be a new one."""
        centre, (width, length) = corners_px.mean(axis=0), sides(corners_px)
        middle, to_a_row = self._between_the_rows() or (self._picture_middle, 3 * length)
        along = float((centre - middle) @ self.southwards)
        if abs(along) > to_a_row / 2:
            return self._place_in("south" if along > 0 else "north", corners_px)
        if not self._piles:
            self._find_the_piles(corners_px, width, t)
        return min(self._piles, key=lambda pile: abs((pile.centre - centre) @ self._norths_right), default=None)

    def _find_the_piles(self, corners_px: Quad, width: float, t: float) -> None:
        """Whose pile is whose shows only from two cards side by side, since the rows may lie off the middle."""
        self._in_the_middle = [(seen, when) for seen, when in self._in_the_middle if t - when < FLIP_S]
        for other, _ in self._in_the_middle:
            rightwards = (corners_px.mean(axis=0) - other.mean(axis=0)) @ self._norths_right
            if abs(rightwards) > 0.9 * width:
                north, south = (corners_px, other) if rightwards > 0 else (other, corners_px)
                self._piles = [self._add("north", None, north), self._add("south", None, south)]
                return
        self._in_the_middle.append((corners_px, t))

    def _place_in(self, seat: Seat, corners_px: Quad) -> Zone | None:
        centre = corners_px.mean(axis=0)
        row = sorted(self._row(seat), key=lambda zone: float(np.hypot(*(zone.centre - centre))))
        if row and np.hypot(*(row[0].centre - centre)) < 0.75 * sides(corners_px)[0]:
            return row[0]
        free = [zone for zone in row if zone.top is None and zone.candidate is None]
        if free and len(row) >= ROW_PILES:
            return free[0]
        return self._add(seat, len(row), corners_px) if len(row) < _MOST_PLACES else None

    def _add(self, seat: Seat, place: int | None, corners_px: Quad) -> Zone:
        self.all.append(Zone(seat, place, corners_px, self._motion.patch(corners_px)))
        return self.all[-1]
