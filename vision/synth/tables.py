"""What cards lie on."""

from random import Random

import cv2
import numpy as np

from vision.geometry import Pixels
from vision.synth.paint import Colour, any_colour, flat, hsv, noise


def _tinted(colour: Colour, relief: Pixels) -> Pixels:
    return np.dstack([cv2.convertScaleAbs(np.maximum(1 + relief, 0), alpha=channel) for channel in colour])


def wood(width: int, height: int, colour: Colour, contrast: float, rng: Random) -> Pixels:
    rows = np.arange(height, dtype=np.float32)[:, None]
    rings = np.sin(rows * rng.uniform(0.1, 0.5) + noise(rng, width, height, 4, 9) * rng.uniform(1, 6))
    fibres = noise(rng, width, height, width // 40, height // 2)
    relief = (rings * 0.4 + fibres * 0.6 + noise(rng, width, height, 3, 14) * 0.6) * contrast
    plank = rng.randint(height // 5, height)
    relief[plank::plank] -= 0.35
    return _tinted(colour, relief)


def cloth(width: int, height: int, colour: Colour, contrast: float, rng: Random) -> Pixels:
    grain = rng.choice([1, 2, 4])
    weave = noise(rng, width, height, width // grain, height // grain)
    return _tinted(colour, (weave + noise(rng, width, height, 7, 7) * 0.5) * contrast)


def _patterned(size: int, rng: Random) -> Pixels:
    colours = [any_colour(rng) if rng.random() < 0.7 else (240.0, 240.0, 240.0) for _ in range(rng.randint(2, 5))]
    picture, step, pattern = flat(size, size, colours[0]), rng.randint(12, 130), rng.randrange(4)
    if pattern == 0:  # Stripes, or checks.
        picture[np.arange(size) % step < step * rng.uniform(0.2, 0.6)] = colours[1]
        return picture if rng.random() < 0.3 else cv2.addWeighted(picture, 0.5, cv2.transpose(picture), 0.5, 0)
    if pattern == 1:  # Tiles.
        picture = cloth(size, size, hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.5, 1)), 0.05, rng)
        joints = np.arange(size) % (step + 50) < rng.randint(2, 7)
        picture[joints] = picture[:, joints] = colours[1]
        return picture
    if pattern == 2:  # Flowers and dots.
        for _ in range(rng.randint(40, 500)):
            at, axes = (rng.randrange(size), rng.randrange(size)), (rng.randint(3, 40), rng.randint(3, 22))
            cv2.ellipse(picture, at, axes, rng.randrange(180), 0, 360, rng.choice(colours), rng.choice([-1, -1, 2]))
        return picture
    veins = noise(rng, size, size, 8, 8) + noise(rng, size, size, 40, 40) * rng.uniform(0.1, 0.8)
    return np.asarray(np.array(colours, np.uint8)[(veins * rng.uniform(0.5, 3)).astype(int) % len(colours)])


def any_table(size: int, rng: Random) -> Pixels:
    kind = rng.random()
    if kind < 0.3:
        colour = hsv(rng.uniform(0.03, 0.12), rng.uniform(0.1, 0.85), rng.uniform(0.25, 0.9))
        return wood(size, size, colour, rng.choice([0.04, 0.08, 0.15, 0.4]), rng)
    if kind < 0.55:
        return _patterned(size, rng)
    white, black = (
        hsv(rng.random(), rng.uniform(0, 0.1), rng.uniform(0.72, 1)),
        hsv(rng.random(), 0.2, rng.random() * 0.2),
    )
    colour = rng.choice([white, black, any_colour(rng), hsv(0.38, rng.uniform(0.4, 1), rng.uniform(0.2, 0.7))])
    return cloth(size, size, colour, rng.choice([0.005, 0.02, 0.05, 0.12]), rng)
