"""Things on a table that are not cards: phones, coasters, chips and paper."""

import string
from collections.abc import Sequence
from pathlib import Path
from random import Random

import cv2
import numpy as np

from vision.synth.glyphs import lettering, sized
from vision.synth.paint import Sprite, any_colour, flat, hsv, rounded_mask, shade, stamp
from vision.synth.tables import any_table

_TITLES = (
    "RULES",
    "The History of",
    "BRIDGE",
    "Score",
    "A Novel",
    "MENU",
    "KVITTO",
    "Second edition",
    "1987",
    "Total 42",
)


def any_clutter(rng: Random, fonts: Sequence[Path | None] = (None,)) -> Sprite:
    kind, height = rng.choice(["phone", "coaster", "chip", "paper", "paper", "label"]), 192
    width = {"phone": 96, "paper": rng.choice([124, 136, 192]), "label": rng.randint(110, 400)}.get(kind, height)
    white = hsv(rng.uniform(0.1, 0.6), rng.random() ** 3 * 0.3, rng.uniform(0.88, 1))
    picture = flat(width, height, white if kind == "paper" else any_colour(rng))
    mask = rounded_mask(width, height, {"paper": rng.choice([1, 1, 9]), "chip": 95, "label": 2}.get(kind, 16))
    if kind == "phone":
        picture[:] = rng.choice([15, 30, 225])
        picture[12:-12, 5:-5] = any_table(height, rng)[12:-12, : width - 10] if rng.random() < 0.5 else 20
    elif kind in ("coaster", "chip"):
        for radius in range(90, 10, -rng.randint(10, 40)):
            cv2.circle(
                picture, (96, 96), radius, rng.choice([white, any_colour(rng)]), rng.choice([-1, 4]), cv2.LINE_AA
            )
    if kind == "paper" and rng.random() < 0.5:  # A book's cover, a box or a business card, printed either way.
        picture, font = np.ascontiguousarray(np.rot90(picture, turns := rng.randrange(2))), rng.choice(fonts)
        if rng.random() < 0.3:
            picture[40:-40, 30:-30] = any_table(height, rng)[: len(picture) - 80, : picture.shape[1] - 60]
        for line in np.linspace(0.15, 0.85, rng.randint(1, 5)):
            title, tall = lettering(rng.choice(_TITLES), font), rng.uniform(6, 34)
            wide = min(title.shape[1] * tall / len(title), picture.shape[1] * 0.9)
            stamp(
                picture,
                sized(title, wide, tall),
                picture.shape[1] / 2,
                line * len(picture),
                shade(any_colour(rng), 0.4),
            )
        picture = np.ascontiguousarray(np.rot90(picture, -turns))
    elif kind != "chip" and rng.random() < 0.8:
        size = 0.25 * 9 ** rng.random()
        ink = rng.choice([(30.0, 30.0, 30.0), (40.0, 30.0, 200.0), any_colour(rng)])
        for y in np.arange(rng.randint(16, 80), rng.randint(100, 190), size * 38):
            words = "".join(rng.choices(string.ascii_letters + string.digits + " " * 12, k=rng.randint(3, 30)))
            cv2.putText(
                picture, words, (rng.randint(6, 16), int(y)), rng.randrange(5), size, ink, 1 + int(size), cv2.LINE_AA
            )
    return Sprite(picture, mask)
