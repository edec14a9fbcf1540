"""The straightened picture of a card that the reader is shown, and what it can answer."""

from enum import IntEnum

import cv2

from vision.geometry import Pixels, Quad, enlarged, homography, rectangle, sides

CROP_WIDTH, CROP_HEIGHT = 128, 176
CARD_IN_CROP = rectangle(104, 148, 12, 14)  # The margin shows what lies on or under the card's edges.
OUTSIDE = (114, 114, 114)


class Kind(IntEnum):
    FACE = 0
    COVERED = 1
    JOKER = 2
    BACK = 3
    NOT_A_CARD = 4


def straighten(pixels: Pixels, corners_px: Quad, zoom: int = 1) -> Pixels:
    shrink = int(sides(corners_px)[1] / (CROP_HEIGHT * zoom) + 0.5)
    if shrink > 1:  # Warping alone would skip pixels, and with them the thin strokes of an index.
        left, top, width, height = cv2.boundingRect(enlarged(corners_px, 1.3))
        x, y = max(left, 0), max(top, 0)
        part = pixels[y : max(top + height, 0), x : max(left + width, 0)]
        if min(part.shape[:2]) >= shrink:
            pixels = cv2.resize(part, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
            corners_px = (corners_px - (x, y) + 0.5) / shrink - 0.5
    matrix = homography(corners_px, CARD_IN_CROP * zoom)
    return cv2.warpPerspective(pixels, matrix, (CROP_WIDTH * zoom, CROP_HEIGHT * zoom), borderValue=OUTSIDE)
