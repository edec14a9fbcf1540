"""Notices hands on a zone. An arm has to cross the table beside it, and there it shows what colour to look for."""

from math import atan2, inf

import cv2
import numpy as np

from referee.log import Reach, Seat
from vision.geometry import Pixels, Quad, sides, turned_rectangle
from vision.table.bare import BareTable
from vision.table.motion import Motion, Patch

_CROSSED, _ON_THE_CARD, _STIRS, _STIRS_THE_CARD = 0.3, 0.1, 0.05, 0.12  # Shares of a patch.
_ALIKE = 22  # Colour levels.
_FURNITURE_AFTER_S = 0.8
_SAME_REACH_S = 0.04


class Approach:
    """The strip of table that one player's arm crosses to get to a zone."""

    def __init__(self, seat: Seat, motion: Motion) -> None:
        self._seat, self._motion = seat, motion
        self._stirred_at = -inf
        self._reaches: list[tuple[float, float]] = []

    def move_to(self, corners_px: Quad, offset_in_lengths: Pixels) -> None:
        length = sides(corners_px)[1]
        x, y = corners_px.mean(axis=0) + offset_in_lengths * length
        radians = atan2(offset_in_lengths[1], offset_in_lengths[0])
        self._strip = self._motion.patch(turned_rectangle(x, y, 0.2 * length, 0.8 * length, radians))

    def hand_on(self, zone: Patch, bare: BareTable, before: float, t: float) -> bool:
        """`before` is the time of the last frame. A hand is taken to stay until the next one is due."""
        small, strip = self._motion.small, self._strip
        if self._motion.stirring(strip) > _STIRS:
            self._stirred_at = t
        if t - self._stirred_at > _FURNITURE_AFTER_S:
            return False
        arm = bare.hidden_in(small, strip) & strip.mask
        if np.count_nonzero(arm) < _CROSSED * strip.size:
            return False
        colours = small[strip.window][arm]
        colour = colours[np.argsort(colours[:, 2])[len(colours) * 2 // 3]].astype(float)  # Its shadow is darker.
        on = zone.share(cv2.inRange(small[zone.window], colour - _ALIKE, colour + _ALIKE) > 0) >= _ON_THE_CARD
        if on or self._motion.stirring(zone) > _STIRS_THE_CARD:
            goes_on = bool(self._reaches) and self._reaches[-1][1] >= t - _SAME_REACH_S
            since = self._reaches[-1][0] if goes_on else t
            self._reaches = [*self._reaches[-8 : -1 if goes_on else None], (since, round(2 * t - before, 6))]
        return on

    def take_reaches(self, before: float) -> list[Reach]:
        """The times that a hand was on the zone, since last asked and until `before`."""
        taken = [Reach(seat=self._seat, since=since, until=until) for since, until in self._reaches if since < before]
        self._reaches = self._reaches[len(taken) :]
        return taken
