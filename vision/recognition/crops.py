"""The straightened picture of a card that the reader is shown, and what it can answer."""

from enum import IntEnum

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, homography, project, rectangle, sides
from vision.picture import Picture

CROP_WIDTH, CROP_HEIGHT = 128, 176
CARD_IN_CROP = rectangle(104, 148, 12, 14)  # The margin shows what lies on or under the card's edges.
OUTSIDE = (114, 114, 114)
_CROP_AND_A_BIT = rectangle(CROP_WIDTH + 4, CROP_HEIGHT + 4, -2, -2)


class Kind(IntEnum):
    FACE = 0
    COVERED = 1
    JOKER = 2
    BACK = 3
    NOT_A_CARD = 4


def straighten(pixels: Picture, corners_px: Quad, zoom: int = 1) -> Pixels:
    size = CROP_WIDTH * zoom, CROP_HEIGHT * zoom
    left, top, width, height = cv2.boundingRect(project(_CROP_AND_A_BIT, homography(CARD_IN_CROP, corners_px)))
    x, y = max(left, 0), max(top, 0)
    part, corners_px = pixels[y : max(top + height + 1, 0), x : max(left + width + 1, 0)], corners_px - (x, y)
    if not part.size:
        return np.full((*size[::-1], 3), OUTSIDE, np.uint8)
    shrink = int(sides(corners_px)[1] / size[1] + 0.5)
    if 1 < shrink <= min(part.shape[:2]):  # Warping alone would skip pixels, and with them an index's thin strokes.
        part = cv2.resize(part, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
        corners_px = (corners_px + 0.5) / shrink - 0.5
    return cv2.warpPerspective(part, homography(corners_px, CARD_IN_CROP * zoom), size, borderValue=OUTSIDE)
