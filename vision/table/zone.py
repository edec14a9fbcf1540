"""One centre pile or place in a row, and what the camera remembers of it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from referee.cards import Card
from referee.log import SEATS, Seat
from vision.geometry import Pixels, Quad, share_inside
from vision.naming import Reading
from vision.reader import Look
from vision.table.arms import Approach
from vision.table.likeness import Likeness
from vision.table.motion import Motion

Shows = Literal["card", "empty", "hidden"]

_BESIDE_A_PILE, _BESIDE_A_PLACE = 1.35, 0.75  # Card lengths from its middle. Piles spread.


@dataclass
class Candidate:
    """A card that has been made out, but not yet surely or in enough frames."""

    card: Card
    since: float
    looks: list[Look]


class Zone:
    """`place` is None for the centre pile."""

    def __init__(self, seat: Seat, place: int | None, corners_px: Quad, motion: Motion, southwards: Pixels) -> None:
        self.seat, self.place, self._motion = seat, place, motion
        self.shows: Shows = "hidden"
        self.top: Reading | None = None
        self.beneath: dict[Card, Quad] = {}
        self.still_frames = 0
        self.hand_on = False
        far = _BESIDE_A_PILE if place is None else _BESIDE_A_PLACE
        self.approaches = {
            Approach(side, motion): southwards * way * far
            for side, way in zip(SEATS, (-1, 1), strict=True)
            if place is None or side == seat
        }
        self.move_to(corners_px)

    @property
    def has_a_neighbour(self) -> bool:
        """A card is being made out beside the top one, and not on it."""
        return self.candidate is not None and share_inside(self.corners_px, self.candidate.looks[0].corners_px) < 0.1

    def move_to(self, corners_px: Quad) -> None:
        self.corners_px, self.patch = corners_px, self._motion.patch(corners_px)
        self.centre: Pixels = np.asarray(corners_px.mean(axis=0))
        self.candidate: Candidate | None = None
        self.likeness: Likeness | None = None
        self.when_tried: Pixels | None = None  # The patch when it last defeated the reader.
        for approach, offset in self.approaches.items():
            approach.move_to(corners_px, offset)
