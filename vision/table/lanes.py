"""Looks at hands where they cross the open table between a row and the piles, since a card in one shows there."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import cv2
import numpy as np

from referee.log import SEATS, Seat
from vision.geometry import Pixels
from vision.table.bare import BareTable
from vision.table.motion import Motion, Patch
from vision.table.zone import Zone
from vision.table.zones import Zones

# In card lengths.
_CLEAR_OF_THE_PILES, _CLEAR_OF_THE_ROW, _NARROWEST = 0.15, 0.08, 0.45
_BESIDE_A_PILE, _BESIDE_THE_ROW = 0.72, 0.1
_A_FINGER, _FINGERS = 0.15, 0.5
_PAPERY = 0.3  # Of a blurred pixel.
_MUCH_ALIKE = 4  # Colour levels.
_PAPER_APART = 12  # Colour levels. Any closer to skin or table, and a card cannot be told from them.
_AN_ARM_STAYS_S = 1.0
_SPECK = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Glance:
    """What one frame shows in a lane. Lengths and areas are in card lengths."""

    t: float
    depth: float = 0  # How far in from the row something reaches.
    pile: Seat | None = None  # The pile to which an arm goes right across.
    breadth: float = 0  # Of all the arms together, where they are broadest.
    paper: float | None = None


class Lane:
    """Its pictures are turned so that the row is at the left and the piles are at the right."""

    def __init__(self, seat: Seat, motion: Motion, bare: BareTable, inwards: Pixels) -> None:
        self._seat, self._motion, self._bare = seat, motion, bare
        self._axis = int(np.abs(inwards).argmax())
        self._way = int(inwards[self._axis])
        self._patch: Patch | None = None
        self._skin: Pixels | None = None
        self._clear, self._stirred_at = False, -inf

    def lay_out(self, zones: Sequence[Zone]) -> None:
        """There is no lane until the piles have been found, or if the row lies too close to them."""
        self._patch, shrink, axis = None, self._motion.shrink, self._axis
        piles = [zone for zone in zones if zone.place is None]
        row = [zone.corners_px for zone in zones if zone.place is not None and zone.seat == self._seat]
        if not piles or not row:
            return
        length = piles[0].length_px
        middle = np.concatenate([card for pile in piles for card in (pile.corners_px, *pile.beneath.values())])
        own = np.concatenate(row)
        start = (own[:, axis] * self._way).max() + _CLEAR_OF_THE_ROW * length
        end = (middle[:, axis] * self._way).min() - _CLEAR_OF_THE_PILES * length
        if end - start < _NARROWEST * length:
            return
        across = np.concatenate([own, middle])[:, 1 - axis]
        low, high = across.min() - _BESIDE_THE_ROW * length, across.max() + _BESIDE_THE_ROW * length
        corners = np.array([(start, low), (end, low), (end, high), (start, high)]) * (self._way, 1)
        self._patch, self._length = self._motion.patch(corners[:, ::-1] if axis else corners), length / shrink
        first = self._patch.window[axis].start
        self._piles = {pile.seat: float(pile.centre[1 - axis]) / shrink - first for pile in piles}

    def in_use(self, t: float) -> Patch | None:
        """All of it, if an arm has lately moved there and may be there still."""
        return self._patch if not self._clear and t - self._stirred_at < _AN_ARM_STAYS_S else None

    def _turned(self, picture: Pixels) -> Pixels:
        return (picture.swapaxes(0, 1) if self._axis else picture)[:, :: self._way]

    def glance(self, t: float, paper: Pixels | None) -> Glance | None:
        if (patch := self._patch) is None:
            return None
        stirring = np.count_nonzero(self._motion.moving[patch.window])
        if stirring > (_A_FINGER * self._length) ** 2:
            self._stirred_at = t
        elif self._clear and not stirring:
            return Glance(t, paper=0)
        self._clear = True
        hidden = self._bare.hidden_in(self._motion.small, patch)
        if np.count_nonzero(hidden) < (_A_FINGER * self._length) ** 2:
            return Glance(t, paper=0)
        arms = self._turned(cv2.morphologyEx(hidden.view(np.uint8), cv2.MORPH_OPEN, _SPECK)) > 0
        breadths = arms.sum(axis=0) / self._length
        depth = int(np.argmin(np.append(breadths > _A_FINGER, False)))  # An arm is unbroken from the row's side.
        if not depth:
            return Glance(t, paper=0)
        self._clear = False
        pixels = self._turned(self._motion.small[patch.window])[:, :depth]
        pile = self._heading_for(arms[:, -1]) if depth == len(breadths) else None
        arms = arms[:, :depth]
        table = self._turned(self._bare.picture[patch.window])[:, :depth][arms][::5].mean(axis=0) + 1
        if depth < len(breadths) and (hand := round(depth - _FINGERS * self._length)) > 2:
            self._learn_skin(pixels[:, :hand][arms[:, :hand]], table)
        area = self._paper_in(pixels[arms], table, paper)
        return Glance(t, depth / self._length, pile, float(breadths[:depth].max()), area)

    def _heading_for(self, edge: Pixels) -> Seat | None:
        beside = _BESIDE_A_PILE * self._length
        crossing = np.flatnonzero(edge)
        shares = {seat: int((np.abs(crossing - across) < beside).sum()) for seat, across in self._piles.items()}
        seat = max(shares, key=lambda seat: shares[seat])
        return seat if shares[seat] > _A_FINGER * self._length else None

    def _learn_skin(self, colours: Pixels, table: Pixels) -> None:
        """It is kept as a ratio to the table's colour, which stays the same when the light does not."""
        ratio = colours[np.argsort(colours[:, 2])[len(colours) * 2 // 3]] / table  # Its shadow is darker.
        self._skin = ratio if self._skin is None else self._skin + (ratio - self._skin) * 0.15

    def _paper_in(self, colours: Pixels, table: Pixels, paper: Pixels | None) -> float | None:
        """A hand is shaded and blurs into the table, so paper is what no mixture of those two colours can give."""
        if self._skin is None or paper is None:
            return None
        both = np.stack([self._skin * table, table])
        apart = paper - np.linalg.solve(both @ both.T + _MUCH_ALIKE**2 * np.eye(2), both @ paper) @ both
        if apart @ apart < _PAPER_APART**2:
            return None
        return int(np.count_nonzero(colours @ apart > _PAPERY * (apart @ apart))) / self._length**2


class Lanes:
    """Both players' lanes, and the colour of the cards' paper."""

    def __init__(self, motion: Motion, bare: BareTable, zones: Zones) -> None:
        self._motion, self._zones = motion, zones
        ways = zip(SEATS, (zones.southwards, -zones.southwards), strict=True)
        self._lanes = {seat: Lane(seat, motion, bare, inwards) for seat, inwards in ways}
        self._paper: Pixels | None = None

    def lay_out(self) -> None:
        for lane in self._lanes.values():
            lane.lay_out(self._zones.all)

    def note_a_card(self, zone: Zone) -> None:
        """One has just been read there."""
        if zone.place is None:
            colours = self._motion.small[zone.patch.window][zone.patch.mask]
            paper = colours[np.argsort(colours[:, 1])[len(colours) * 4 // 5]].astype(np.float32)
            self._paper = paper if self._paper is None else self._paper + (paper - self._paper) * 0.3
        self.lay_out()

    def in_use(self, t: float) -> list[Patch]:
        return [patch for lane in self._lanes.values() if (patch := lane.in_use(t))]

    def glances(self, t: float) -> dict[Seat, Glance | None]:
        return {seat: lane.glance(t, self._paper) for seat, lane in self._lanes.items()}
