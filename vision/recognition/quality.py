"""What is wrong with a picture of the table, in terms that a player can put right."""

from collections.abc import Sequence
from enum import StrEnum, auto
from statistics import median

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, enlarged, sides

# Each bar is set above the point where still cards stop being read, since play adds motion and shadows.
_DARKEST_PAPER = 80
_SHORTEST_CARD_PX = 70
_MOST_BLUR_PX, _MOST_BLUR_OF_A_CARD = 1.8, 1 / 55
_BURNT_OUT = 250
_LEAST_EDGE = 12  # A bare table has no edge by which to tell the focus.
_CARDS_ACROSS = 9


class Flaw(StrEnum):
    DARK = auto()
    BLURRED = auto()
    GLARE = auto()
    SMALL = auto()


def flaws(pixels: Pixels, cards: Sequence[Quad]) -> list[Flaw]:
    """`cards` are the outlines of whatever cards were found, perhaps none."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    length = median(sides(card)[1] for card in cards) if cards else max(grey.shape) / _CARDS_ACROSS
    papers = [np.percentile(grey[_mask(grey, [card])], 60) for card in cards]
    paper = float(np.median(papers) if cards else np.percentile(grey, 99.8))
    found = {
        Flaw.DARK: paper < _DARKEST_PAPER,
        Flaw.BLURRED: _blur_px(grey) > max(_MOST_BLUR_PX, length * _MOST_BLUR_OF_A_CARD),
        Flaw.GLARE: _glares(grey, cards, length, paper),
        Flaw.SMALL: bool(cards) and length < _SHORTEST_CARD_PX,
    }
    return [flaw for flaw, present in found.items() if present]


def _mask(grey: Pixels, outlines: Sequence[Quad]) -> Pixels:
    mask = np.zeros_like(grey)
    for outline in outlines:
        cv2.fillConvexPoly(mask, outline.astype(np.int32), (1,))
    return mask.astype(bool)


def _blur_px(grey: Pixels) -> float:
    """The spread of the sharpest edges. Blurring them again flattens a sharp edge far more than a soft one."""

    def steepest(sigma: float) -> float:
        smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), sigma)
        slopes = cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1))
        return float(np.percentile(slopes[::2, ::2], 99.8))

    fine, coarse = steepest(1), steepest(3)
    if coarse < _LEAST_EDGE:
        return 0
    ratio = (fine / coarse) ** 2  # For a step spread over s pixels, (s² + 3²) / (s² + 1²).
    return float(np.sqrt(max(9 - ratio, 0) / max(ratio - 1, 0.01)))


def _glares(grey: Pixels, cards: Sequence[Quad], length: float, paper: float) -> bool:
    """A burnt-out patch. Cards that are all pure white are only well exposed, so those are left out."""
    burnt = grey >= _BURNT_OUT
    if paper > _BURNT_OUT - 10:
        burnt &= ~_mask(grey, [enlarged(card, 1.15) for card in cards])
    # If none was found, only a patch wider than the blank of any card can be told from one.
    across = round(length * (0.4 if cards else 1)) | 1
    return bool(cv2.erode(burnt.astype(np.uint8), np.ones((across, across), np.uint8)).any())
