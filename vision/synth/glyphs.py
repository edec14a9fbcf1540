"""Masks of suit signs and index letters."""

from functools import lru_cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.geometry import Pixels
from vision.synth.paint import fill

_SIZE = 96
_ALONG = np.linspace(0, 1, 20)[:, None]


def _curve(*controls: tuple[float, float]) -> Pixels:
    a, b, c, d = map(np.array, controls)
    t = _ALONG
    return np.asarray((1 - t) ** 3 * a + 3 * t * (1 - t) ** 2 * b + 3 * t**2 * (1 - t) * c + t**3 * d)


def _heart(rng: Random, cleft: float = 0) -> Pixels:
    """The right half of a heart, in a square from -1 to 1. A spade's deeper `cleft` shows white beside its stem."""
    notch, shoulder = rng.uniform(-0.65, -0.35) + cleft * 0.3, rng.uniform(-0.55, -0.3)
    waist = rng.uniform(0.08, 0.6)
    lobe = _curve((cleft * 0.12, notch), (rng.uniform(0.05, 0.25) + cleft * 0.15, -1.15), (1, -1.15), (1, shoulder))
    lobe = np.vstack([(0, notch), lobe])
    return np.vstack(
        [lobe, _curve((1, shoulder), (1, rng.uniform(-0.05, 0.2)), (waist, rng.uniform(0.2, 0.6)), (0, 1))]
    )


def _stem(rng: Random) -> Pixels:
    foot, neck = rng.triangular(0.12, 0.6, 0.2), rng.uniform(0.03, 0.12)
    return np.vstack([[(0, -0.3)], _curve((neck, -0.3), (neck, 0.6), (foot * 0.4, 0.85), (foot, 1)), [(0, 1)]])


def _disc(x: float, y: float, radius: float) -> Pixels:
    angles = np.linspace(0, 2 * np.pi, 32)
    return np.stack([x + radius * np.cos(angles), y + radius * np.sin(angles)], axis=1)


def suit_sign(suit: str, rng: Random) -> Pixels:
    """One printer's idea of a suit's sign."""
    if suit == "H":
        halves = [_heart(rng)]
    elif suit == "D":
        sag = rng.uniform(-0.01, 0.13)
        edge = _curve((0, -1), (0.33 - sag, -0.67 + sag), (0.67 - sag, -0.33 + sag), (1, 0))
        halves = [np.vstack([edge, edge[::-1] * (1, -1)])]
    elif suit == "S":
        body = rng.uniform(0.74, 0.92)
        halves = [_heart(rng, rng.random()) * (1, -body) + (0, body - 1), _stem(rng)]
    else:
        radius, low = rng.uniform(0.39, 0.49), rng.uniform(0.1, 0.28)
        hub = np.array([(0, -0.5), (rng.uniform(0.08, 0.25), -0.1), (0.5, low), (0, low + 0.05)])
        halves = [_disc(0, radius - 1, radius), _disc(1 - radius, low, radius), hub, _stem(rng)]
    mask = np.zeros((_SIZE, _SIZE), np.uint8)
    for half in halves:
        for side in (1, -1):
            fill(mask, (half * (side, 1) + 1) * (_SIZE - 1) / 2, 255)
    return mask


@lru_cache(maxsize=8192)
def lettering(text: str, font: Path | None, weight: int = 0) -> Pixels:
    """Text cropped to its ink. No font means the one that Pillow carries."""
    face = ImageFont.truetype(font, 72) if font else ImageFont.load_default(72)
    picture = Image.new("L", (90 * len(text) + 40, 140))
    ImageDraw.Draw(picture).text((20, 10), text, 255, face, stroke_width=weight)
    return np.asarray(picture.crop(picture.getbbox()))


def sized(mask: Pixels, width: float, height: float) -> Pixels:
    return cv2.resize(mask, (max(round(width), 1), max(round(height), 1)), interpolation=cv2.INTER_AREA)


def _star() -> Pixels:
    mask, angles = np.zeros((_SIZE, _SIZE), np.uint8), np.arange(10) * np.pi / 5
    reach = np.tile([1, 0.4], 5)[:, None]
    fill(mask, (np.stack([np.sin(angles), -np.cos(angles)], axis=1) * reach + 1) * (_SIZE - 1) / 2, 255)
    return mask


STAR = _star()
SIGNS = {suit: suit_sign(suit, Random(0)) for suit in "CDHS"}
