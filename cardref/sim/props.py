"""Things that stand on a simulated table, seen from above."""

from collections.abc import Callable
from random import Random

import cv2
import numpy as np

from vision.synth.paint import Colour, Sprite, any_colour, flat, rounded_mask, shade


def button(colour: Colour) -> Sprite:
    picture = flat(128, 128, (38, 36, 36))
    cv2.circle(picture, (64, 64), 54, (85, 82, 80), 2, cv2.LINE_AA)
    for radius in range(48, 0, -1):
        lift = (48 - radius) // 5
        cv2.circle(
            picture, (64 - lift, 64 - lift), radius, shade(colour, 1.2 - (radius / 48) ** 2 / 2), -1, cv2.LINE_AA
        )
    return Sprite(picture, rounded_mask(128, 128, 63))


def _mug(rng: Random) -> Sprite:
    glaze = rng.choice([(238.0, 240.0, 242.0), any_colour(rng)])
    picture, mask = flat(180, 240, shade(glaze, 0.9)), np.zeros((240, 180), np.uint8)
    cv2.line(mask, (90, 160), (90, 226), 255, 22, cv2.LINE_AA)
    cv2.circle(mask, (90, 90), 86, 255, -1, cv2.LINE_AA)
    drink = rng.choice([(20.0, 35.0, 60.0), (105.0, 150.0, 190.0), shade(glaze, 0.75)])
    for centre, radius, colour in (((90, 90), 86, glaze), ((90, 90), 76, shade(glaze, 0.65)), ((94, 93), 64, drink)):
        cv2.circle(picture, centre, radius, colour, -1, cv2.LINE_AA)
    return Sprite(picture, mask)


def _phone(rng: Random) -> Sprite:
    picture = flat(140, 290, (22, 20, 20))
    if rng.random() < 0.5:
        picture[12:-12, 6:-6] = rng.choice([(240, 240, 240), any_colour(rng)])
        for y in range(30, 250, 38):
            for x in range(14, 120, 30):
                cv2.rectangle(picture, (x, y), (x + 20, y + 20), any_colour(rng), -1)
    return Sprite(picture, rounded_mask(140, 290, 18))


PROPS: dict[str, tuple[Callable[[Random], Sprite], tuple[float, float]]] = {
    "mug": (_mug, (94, 125)),
    "phone": (_phone, (71, 147)),
}
"""How each is drawn, and its size in millimetres."""
