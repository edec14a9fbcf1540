"""The second stage: what lies within an outline, and exactly where are its corners?"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, area, homography, project
from vision.onnx_model import OnnxModel
from vision.picture import Picture
from vision.recognition.crops import CARD_IN_CROP, Kind, straighten

_SETTLED_PX = 3.5


@dataclass(frozen=True, eq=False)
class Look:
    """The reader's probabilities for each `Kind`, printed index, suit and court figure."""

    kinds: Pixels
    indices: Pixels
    suits: Pixels
    figures: Pixels
    features: Pixels
    corners_px: Quad
    correction_px: float  # How far off the outline was, in the crop.

    @cached_property
    def quality(self) -> float:
        """How sure the reader is of the print, whether or not something covers part of it."""
        kinds, likeliest = self.kinds.tolist(), max(self.indices.tolist()) * max(self.suits.tolist())
        return float(max((kinds[Kind.FACE] + kinds[Kind.COVERED]) * likeliest, kinds[Kind.JOKER]))

    @cached_property
    def face_up(self) -> float:
        return float(self.kinds[Kind.FACE] + self.kinds[Kind.JOKER])

    @property
    def settled(self) -> bool:
        return self.correction_px < _SETTLED_PX


def averaged(looks: Sequence[Look], weights: Sequence[float] | None = None) -> Look:
    """Several looks at one card as one, with the first's corners."""
    if len(looks) == 1:
        return looks[0]
    fields = ("kinds", "indices", "suits", "figures", "features")
    shares = np.array(weights or [1] * len(looks), np.float32)
    kinds, indices, suits, figures, features = (
        shares / shares.sum() @ np.array([getattr(look, key) for look in looks]) for key in fields
    )
    return Look(kinds, indices, suits, figures, features, looks[0].corners_px, looks[0].correction_px)


def softmax(logits: Pixels) -> Pixels:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


class Reader:
    def __init__(self, models: Path) -> None:
        self._path = models / "reader.onnx"
        self._model = OnnxModel(self._path)
        self.taught: Callable[[Look, Pixels], Look] | None = None  # Corrects a look, given its crop.

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self._path.read_bytes()).hexdigest()

    def look(self, pixels: Picture, outlines: Sequence[Quad]) -> list[Look]:
        if not outlines:
            return []
        crops = np.array([straighten(pixels, outline) for outline in outlines])
        *logits, shifts, features = self._model(crops)
        kinds, indices, suits, figures = map(softmax, logits)
        looks = []
        for n, outline in enumerate(outlines):
            shift = shifts[n].reshape(4, 2)
            corners = project(CARD_IN_CROP + shift, homography(CARD_IN_CROP, outline))
            if not cv2.isContourConvex(corners) or not 0.4 < area(corners) / max(area(outline), 1e-6) < 2.5:
                corners = outline
            correction = float(np.hypot(*shift.T).mean())
            looks.append(Look(kinds[n], indices[n], suits[n], figures[n], features[n], corners, correction))
        return list(map(self.taught, looks, crops)) if self.taught else looks

    def close_in(self, pixels: Picture, outline: Quad, most_looks: int = 3) -> Look:
        """Look again at the corrected outline until it stops moving, or there is plainly no card to close in on."""
        for _ in range(most_looks):
            look = self.look(pixels, [outline])[0]
            if look.settled or look.kinds[Kind.NOT_A_CARD] > 0.98:
                break
            outline = look.corners_px
        return look
