"""The first stage: where in a picture do uncovered cards seem to lie?"""

from dataclasses import dataclass
from math import pi
from pathlib import Path

import cv2
import numpy as np

from vision.geometry import Quad, overlap, turned_rectangle
from vision.onnx_model import OnnxModel
from vision.picture import Picture, resized
from vision.recognition.crops import OUTSIDE

BEST_CARD_PX = 72
"""The finder sees cards from 42 to 147 px long; pictures are scaled to bring them near this."""

_STRIDE = 32
_MOST_BOXES = 600


@dataclass(frozen=True)
class Box:
    corners_px: Quad
    score: float


class Finder:
    def __init__(self, models: Path) -> None:
        self._model = OnnxModel(models / "finder.onnx")

    def find(self, pixels: Picture, scale: float, least_score: float) -> list[Box]:
        """Boxes in `pixels`, the likeliest first, from one look at it resized by `scale`."""
        width, height = (max(round(side * scale), 1) for side in pixels.shape[1::-1])
        small = resized(pixels, width, height)
        across, down = -width % _STRIDE, -height % _STRIDE
        left, top = across // 2, down // 2
        padded = cv2.copyMakeBorder(small, top, down - top, left, across - left, cv2.BORDER_CONSTANT, value=OUTSIDE)
        rows = self._model(padded[None])[0][0].T
        rows = rows[rows[:, 4] >= least_score]
        boxes = []
        for x, y, one, other, score, angle in rows[np.argsort(-rows[:, 4])[:_MOST_BOXES]].tolist():
            upright = (one, other, angle) if one < other else (other, one, angle + pi / 2)
            corners = turned_rectangle(
                (x - left) / scale, (y - top) / scale, upright[0] / scale, upright[1] / scale, upright[2]
            )
            boxes.append(Box(corners, score))
        return distinct(boxes)


def distinct(boxes: list[Box]) -> list[Box]:
    kept: list[Box] = []
    for box in sorted(boxes, key=lambda box: -box.score):
        if all(overlap(box.corners_px, other.corners_px) < 0.65 for other in kept):
            kept.append(box)
    return kept
