"""One centre pile or place in a row, and what the camera remembers of it."""

from dataclasses import dataclass
from itertools import takewhile
from math import inf
from typing import Literal

import numpy as np

from referee.cards import Card
from referee.log import SEATS, Seat
from vision.geometry import Pixels, Quad, overlap, share_inside, sides
from vision.naming import Reading
from vision.reader import Look
from vision.table.arms import Approach
from vision.table.likeness import Likeness
from vision.table.motion import Motion
from vision.table.old_print import OldPrint

Shows = Literal["card", "empty", "hidden"]

_BESIDE_A_PILE, _BESIDE_A_PLACE = 1.35, 0.75  # Card lengths from its middle. Piles spread.
_WHERE_IT_LAY, _JUST_WHERE = 0.65, 0.88  # Overlaps of two outlines.


@dataclass
class Candidate:
    """A card that has been made out, but not yet surely or in enough frames."""

    card: Card
    since: float
    looks: list[Look]
    covered: bool = False  # A hand has come over it since, and may have left another.


class Zone:
    """`place` is None for the centre pile."""

    def __init__(self, seat: Seat, place: int | None, corners_px: Quad, motion: Motion, southwards: Pixels) -> None:
        self.seat, self.place, self._motion = seat, place, motion
        self.shows: Shows = "hidden"
        self.top: Reading | None = None
        self.beneath: dict[Card, Quad] = {}
        self.still_frames = 0
        self.hand_on = False
        self.laid_on = False  # A hand has brought a card, and has not been seen to take it away again.
        self.laid_at = inf  # When a hand that has gone again left a card.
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

    def buries(self, reading: Reading) -> bool:
        """Both indices of an older card can stick out from under a new one, so reading them proves nothing."""
        before = self.beneath.get(reading.card)
        return self.laid_on and before is not None and overlap(before, reading.corners_px) > _WHERE_IT_LAY

    def held_a_card_at(self, corners_px: Quad) -> bool:
        """For a pile. A row's cards all lie in much the same spot."""
        return self.place is None and any(overlap(old, corners_px) > _JUST_WHERE for old in self.beneath.values())

    def put_on_top(self, reading: Reading) -> None:
        """If a pile's card shows again, those that covered it have gone."""
        if self.place is None and reading.card in self.beneath:
            self.beneath = dict(takewhile(lambda each: each[0] != reading.card, self.beneath.items()))
        self.top, self.beneath[reading.card] = reading, reading.corners_px

    def move_to(self, corners_px: Quad) -> None:
        self.corners_px, self.patch = corners_px, self._motion.patch(corners_px)
        self.centre: Pixels = np.asarray(corners_px.mean(axis=0))
        self.length_px = sides(corners_px)[1]
        self.candidate: Candidate | None = None
        self.likeness: Likeness | None = None
        self.old_print: OldPrint | None = None
        self.when_tried: Pixels | None = None  # The patch when it last defeated the reader.
        for approach, offset in self.approaches.items():
            approach.move_to(corners_px, offset)
