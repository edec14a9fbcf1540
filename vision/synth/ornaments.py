"""What makers put on their aces and jokers, and on every card of a souvenir deck."""

from pathlib import Path
from random import Random

import cv2
import numpy as np

from vision.geometry import Pixels
from vision.synth.glyphs import lettering, sized
from vision.synth.paint import Colour, any_colour, fill, flat, noise, stamp

_SMALL_PRINT = ("PLAYING CARD CO", "MADE IN EUROPE", "No 808", "Standard finish", "Casino", "52", "Öbergs", "POKER")


def engraved(sign: Pixels, rng: Random) -> Pixels:
    """A large suit sign with rings and filigree cut into it."""
    depth = cv2.distanceTransform(np.pad(sign, 1) // 128, cv2.DIST_L2, 3)[1:-1, 1:-1]
    height, width = sign.shape
    fine = rng.choice([2, 3, 5, 8])
    filigree = noise(rng, width, height, width // fine + 1, height // fine + 1)
    cut = (filigree + filigree[:, ::-1] > rng.uniform(-1, 1.5)) & (depth > rng.uniform(1.5, 9))
    for _ in range(rng.randint(0, 3)):
        cut |= abs(depth - rng.uniform(3, 22)) < rng.uniform(0.7, 2.5)
    return np.where(cut, 0, sign).astype(np.uint8)


def wreath(picture: Pixels, reach: float, ink: Colour, rng: Random) -> None:
    """Curls round the middle of the card."""
    x, y = picture.shape[1] // 2, picture.shape[0] // 2
    for _ in range(rng.randint(8, 60)):
        way, far = rng.uniform(0, np.pi), reach * rng.uniform(0.85, 1.2)
        dx, dy, radius = int(far * 0.85 * np.sin(way)), int(far * np.cos(way)), rng.randint(2, 9)
        for side in (dx, -dx):
            cv2.circle(picture, (x + side, y + dy), radius, ink, 1, cv2.LINE_AA)


def small_print(picture: Pixels, y: float, font: Path | None, ink: Colour, rng: Random) -> None:
    for _ in range(rng.randint(0, 3)):
        height = rng.choice([6, 7, 9, 14, 22])
        words = lettering(rng.choice(_SMALL_PRINT), font)
        width = min(words.shape[1] * height / len(words), picture.shape[1] * 0.6)
        stamp(picture, sized(words, width, height), picture.shape[1] / 2, y + height / 2, ink)
        y += height + 3


def view(width: int, height: int, rng: Random) -> Pixels:
    """A town or a landscape, often mirrored about the middle."""
    picture = flat(width, height, rng.choice([(255.0, 255.0, 255.0), (250.0, 230.0, 200.0), any_colour(rng)]))
    colours = [any_colour(rng) for _ in range(rng.randint(2, 5))] + [(30.0, 30.0, 40.0)]
    for _ in range(rng.randint(15, 70)):
        x, top, half = rng.uniform(0, width), rng.triangular(0, 0.5, 0.4) * height, rng.uniform(2, 16)
        foot = top + rng.uniform(8, height / 2)
        roof = [(x - half, top), (x, top - rng.choice([0, half * 2.5])), (x + half, top)]
        fill(picture, [*roof, (x + half, foot), (x - half, foot)], rng.choice(colours))
    grain = np.clip(1 + noise(rng, width, height, width // 3, height // 3) * rng.uniform(0, 0.3), 0, 2)
    picture = np.where(picture.min(axis=2, keepdims=True) > 250, picture, np.minimum(picture * grain[..., None], 255))
    picture[-(height // 2) :] = picture[: height // 2][::-1, ::-1]
    return picture.astype(np.uint8)


def line_drawing(figure: Pixels, rng: Random) -> Pixels:
    """A figure as a one-colour engraving."""
    ink = cv2.Canny(figure, rng.randint(100, 500), 600)
    return cv2.cvtColor(255 - ink, cv2.COLOR_GRAY2BGR)
