"""Draws what was read onto a picture."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, enlarged, sides
from vision.picture import Picture, resized
from vision.recognition.naming import Reading
from vision.synth.glyphs import SIGNS, sized
from vision.synth.paint import stamp

_SEEN, _HIDDEN, _INK = (120, 235, 110), (60, 190, 250), (25, 25, 25)
_SMALL_PX = 1000


@dataclass(frozen=True)
class Mark:
    """A card, or with `seen` false the last card seen in a place that is now hidden."""

    reading: Reading
    seen: bool = True


def marked_up(
    pixels: Picture, marks: Iterable[Mark], ranks: Mapping[str, str] | None = None, *, small: bool = False
) -> Pixels:
    """`ranks` are the labels of the ranks in the reader's language, in ASCII. A `small` picture is cheap to send."""
    height, width = pixels.shape[:2]
    while small and max(width, height) > _SMALL_PX:  # Halving is many times faster than other ratios.
        width, height = max(width // 2, 1), max(height // 2, 1)
    picture, scale = resized(pixels, width, height), width / pixels.shape[1]
    for mark in marks:
        corners, colour = enlarged(mark.reading.corners_px * scale, 1.05), _SEEN if mark.seen else _HIDDEN
        size = max(sides(corners)[1] / 5, 14)
        lines = [corners.astype(np.int32)] if mark.seen else _dashes(corners)
        cv2.polylines(picture, lines, mark.seen, colour, max(round(size / 10), 1), cv2.LINE_AA)
        _tag(picture, mark, ranks or {}, corners, size, colour)
    return picture


def _dashes(corners: Quad) -> list[Pixels]:
    """So that it is not only the colour that tells a hidden card."""
    edges = zip(corners, np.roll(corners, -1, axis=0), strict=True)
    return [dash for start, end in edges for dash in np.linspace(start, end, 8).astype(np.int32).reshape(4, 2, 2)]


def _tag(
    picture: Pixels, mark: Mark, ranks: Mapping[str, str], corners: Quad, size: float, colour: tuple[int, int, int]
) -> None:
    card = mark.reading.card
    text = ranks.get(card.rank, card.label[:-1]) if card.suit else card.label
    font, weight = cv2.FONT_HERSHEY_SIMPLEX, max(round(size / 14), 1)
    scale = cv2.getFontScaleFromHeight(font, round(size * 0.7), weight)
    (width, height), _ = cv2.getTextSize(text, font, scale, weight)
    whole = width + size * (1.2 if card.suit else 0.4)
    left = float(np.clip(corners[:, 0].mean() - whole / 2, 0, max(picture.shape[1] - whole, 0)))
    top = max(float(corners[:, 1].min()) - size * 0.8, 0)
    cv2.rectangle(picture, (round(left), round(top)), (round(left + whole), round(top + size)), colour, -1)
    origin = round(left + size * 0.2), round(top + (size + min(height, size * 0.6)) / 2)
    cv2.putText(picture, text, origin, font, scale, _INK, weight, cv2.LINE_AA)
    if card.suit:
        ink = (30, 20, 190) if card.suit in "DH" else _INK
        stamp(picture, _sign(card.suit, round(size)), left + whole - size * 0.52, top + size / 2, ink)


@lru_cache(maxsize=64)
def _sign(suit: str, size: int) -> Pixels:
    return sized(SIGNS[suit], size * 0.65, size * 0.7)
