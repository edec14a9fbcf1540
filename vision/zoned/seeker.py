"""Finds and names the cards in one zone that has come to rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.cards import Card
from vision.crops import Kind
from vision.eyes import Eyes, whole_in
from vision.finder import BEST_CARD_PX
from vision.geometry import Pixels, Quad, enlarged, overlap, sides
from vision.naming import SURE
from vision.reader import Look, averaged
from vision.table.likeness import Likeness
from vision.table.motion import Motion

_LEAST_SCORE, _PLAIN_SCORE = 0.15, 0.5
_MARGIN, _MAY_BE_INSIDE = 0.65, 0.15  # Card lengths outside a zone.
_MOST_BOXES = 30
_SAME_CARD = 0.5
_PLAIN = 0.95
# White on white, the reader can take a card that lies on another, or touches it, for covered. The finder seldom does.
_COVERED_COUNTS, _IF_PLAINLY_FOUND = 0.6, 0.85
_SIZES = 1.9  # The most by which a card may be larger or smaller than the plan says.


@dataclass(frozen=True, eq=False)
class Found:
    """`card` is None unless it is sure."""

    corners_px: Quad
    likeness: Likeness
    face_up: bool = True
    card: Card | None = None
    confidence: float = 0

    @property
    def untouched(self) -> bool:
        return self.likeness.compare()[0]


def depth_in(outline_px: Pixels, corners_px: Quad) -> float:
    """How far inside an outline a card's centre lies, in pixels."""
    x, y = corners_px.mean(axis=0).tolist()
    return cv2.pointPolygonTest(outline_px, (x, y), measureDist=True)


class Seeker:
    def __init__(self, eyes: Eyes, motion: Motion) -> None:
        self._eyes, self._namer, self._motion = eyes, eyes.namer(), motion

    def seek(
        self,
        frames: tuple[Pixels, Pixels],
        outline_px: Pixels,
        card_px: float,
        known: Sequence[Found],
        hints: Sequence[Quad],
    ) -> tuple[list[Found], list[Quad]]:
        """The cards in a zone, those `known` included, and the outlines of cards beside it.

        `frames` look alike. `hints` are where else a card may lie, since the finder misses some, and most backs.
        """
        found = list(known)
        beside: list[Quad] = []
        for box, score in self._boxes(frames[0], outline_px, card_px) + [(hint, 0) for hint in hints]:
            if any(overlap(box, other) > _SAME_CARD for other in (*beside, *(each.corners_px for each in found))):
                continue
            if depth_in(outline_px, box) < -_MAY_BE_INSIDE * card_px:
                beside += [box] * (score > _PLAIN_SCORE)
            elif not (card := self._study(frames, box, score, card_px)):
                continue
            elif depth_in(outline_px, card.corners_px) < 0:
                beside.append(card.corners_px)
            elif all(overlap(card.corners_px, other.corners_px) <= _SAME_CARD for other in found):
                found.append(card)
        return found, beside

    def _boxes(self, pixels: Pixels, outline_px: Pixels, card_px: float) -> list[tuple[Quad, float]]:
        left, top = np.maximum(outline_px.min(axis=0) - _MARGIN * card_px, 0).astype(int)
        right, bottom = np.maximum(outline_px.max(axis=0) + _MARGIN * card_px, 0).astype(int)
        part = pixels[top:bottom, left:right]
        boxes = self._eyes.finder.find(part, BEST_CARD_PX / card_px, _LEAST_SCORE) if part.size else []
        return [(box.corners_px + np.array([left, top], np.float32), box.score) for box in boxes[:_MOST_BOXES]]

    def _study(self, frames: tuple[Pixels, Pixels], box: Quad, score: float, card_px: float) -> Found | None:
        look = self._eyes.close_in(frames[0], box)
        corners = look.corners_px
        if look.kinds[Kind.NOT_A_CARD] > 0.5 or not 1 / _SIZES < sides(corners)[1] / card_px < _SIZES:
            return None
        likeness = Likeness(self._motion, corners)
        if look.kinds[Kind.BACK] > 0.5:
            return Found(corners, likeness, face_up=False)
        looks = [look, *self._eyes.reader.look(frames[1], [corners[[2, 3, 0, 1]]])]
        if not self._agree(looks):
            return Found(corners, likeness)
        if self._namer.name(averaged(looks)).confidence < _PLAIN:
            looks += self._eyes.reader.look(frames[0], [enlarged(corners, 1.03), enlarged(corners, 0.98)[[2, 3, 0, 1]]])
        self._namer.note(together := averaged(looks))
        reading = self._namer.name(together, _IF_PLAINLY_FOUND if score > _PLAIN_SCORE else _COVERED_COUNTS)
        if reading.confidence < SURE or not self._agree(looks) or not whole_in(frames[0], corners):
            return Found(corners, likeness)
        return Found(corners, likeness, card=reading.card, confidence=reading.confidence)

    def _agree(self, looks: Sequence[Look]) -> bool:
        return len({self._namer.name(look).card for look in looks}) == 1
