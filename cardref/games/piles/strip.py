"""The part of a picture that gives no held card away: the two centre piles, and the table between them."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, enlarged
from vision.picture import Picture, masked

_ROOM = 1.3  # A pile is wider than its top card, and held cards begin less than a card's length from it.


def _outline_px(piles: Sequence[Quad]) -> Pixels:
    return cv2.convexHull(np.concatenate([enlarged(pile, _ROOM) for pile in piles]).round().astype(np.int32))


def only_the_strip(pixels: Picture, piles: Sequence[Quad]) -> Pixels:
    """A copy with all else masked. With no piles, nothing shows."""
    return masked(pixels, [_outline_px(piles)] if piles else [])


def in_the_strip(card: Quad, piles: Sequence[Quad]) -> bool:
    return bool(piles) and cv2.pointPolygonTest(_outline_px(piles), card.mean(axis=0).tolist(), False) >= 0
