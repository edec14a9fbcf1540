"""Finds the two centre piles and the places in each row from where the cards are laid."""

import numpy as np

from referee.log import SEATS, Seat
from referee.stress.rules import FLIP_S, ROW_PILES
from vision.geometry import Pixels, Quad, project, share_inside, sides, turned_rectangle
from vision.table.motion import Motion
from vision.table.zone import Zone
from vision.tracking.layout import Layout, Side, bearings

_MOST_PLACES = 6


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
        lengths = sorted(zone.length_px for zone in self.all)
        return lengths[len(lengths) // 2] if lengths else None

    @property
    def complete(self) -> bool:
        return bool(self._piles) and all(len(self._row(seat)) >= ROW_PILES for seat in SEATS)

    def follow(self, bump: Pixels) -> None:
        """The camera has moved by this affine matrix, in the small picture's pixels."""
        matrix = np.vstack([bump * (1, 1, self._motion.shrink), (0, 0, 1)])
        for zone in self.all:
            zone.move_to(project(zone.corners_px, matrix))
            zone.beneath = {card: project(corners, matrix) for card, corners in zone.beneath.items()}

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
        if self._piles or not (between := self._between_the_rows()) or not (card_px := self.card_px):
            return None
        x, y = between[0]
        return turned_rectangle(x, y, 2 * card_px, 3.4 * card_px, float(np.arctan2(*self.southwards[::-1])))

    def zone_for(self, corners_px: Quad, t: float, *, may_be_new: bool) -> Zone | None:
        """The zone that a card lying here belongs to, which may be a new one."""
        centre, (width, length) = corners_px.mean(axis=0), sides(corners_px)
        middle, to_a_row = self._between_the_rows() or (self._picture_middle, 3 * length)
        along = float((centre - middle) @ self.southwards)
        if abs(along) > to_a_row / 2:
            return self._place_in("south" if along > 0 else "north", corners_px, may_be_new=may_be_new)
        if not self._piles and may_be_new:
            self._find_the_piles(corners_px, width, t)
        return min(self._piles, key=lambda pile: abs((pile.centre - centre) @ self._norths_right), default=None)

    def note_a_nameless_card(self, corners_px: Quad, t: float) -> None:
        """A V cannot be named until the deck's language is known, but it still shows where a pile lies."""
        area = self.awaited_piles()
        if area is not None and share_inside(corners_px, area) > 0.5:
            self._find_the_piles(corners_px, sides(corners_px)[0], t)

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

    def _place_in(self, seat: Seat, corners_px: Quad, *, may_be_new: bool) -> Zone | None:
        centre = corners_px.mean(axis=0)
        row = sorted(self._row(seat), key=lambda zone: float(np.hypot(*(zone.centre - centre))))
        if row and np.hypot(*(row[0].centre - centre)) < 0.75 * sides(corners_px)[0]:
            return row[0]
        if not may_be_new:
            return None
        free = [zone for zone in row if zone.top is None and zone.candidate is None]
        if free and len(row) >= ROW_PILES:
            return free[0]
        return self._add(seat, len(row), corners_px) if len(row) < _MOST_PLACES else None

    def _add(self, seat: Seat, place: int | None, corners_px: Quad) -> Zone:
        zone = Zone(seat, place, corners_px, self._motion, self.southwards)
        self.all.insert(0 if place is None else len(self.all), zone)  # The piles are read first.
        return zone
