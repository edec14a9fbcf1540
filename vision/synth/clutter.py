"""Things on a table that are not cards: phones, coasters, chips and paper."""

import string
from random import Random

import cv2
import numpy as np

from vision.synth.paint import Sprite, any_colour, flat, hsv, rounded_mask
from vision.synth.tables import any_table


def any_clutter(rng: Random) -> Sprite:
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
    if kind != "chip" and rng.random() < 0.8:
        size = rng.uniform(0.25, 1.3)
        ink = rng.choice([(30.0, 30.0, 30.0), (40.0, 30.0, 200.0), any_colour(rng)])
        for y in np.arange(rng.randint(16, 80), rng.randint(100, 190), size * 38):
            words = "".join(rng.choices(string.ascii_letters + string.digits + " " * 12, k=rng.randint(3, 30)))
            cv2.putText(picture, words, (rng.randint(6, 16), int(y)), rng.randrange(5), size, ink, 1, cv2.LINE_AA)
    return Sprite(picture, mask)
