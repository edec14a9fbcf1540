"""A hand and forearm seen from above."""

from itertools import pairwise
from random import Random

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, turned_rectangle
from vision.synth.paint import Colour, Sprite, fill, flat, hsv, noise, shade

_WIDTH, _LENGTH, _PX_PER_MM = 200, 640, 1.2


def any_skin(rng: Random) -> Colour:
    dark = rng.random() ** 2
    return hsv(rng.uniform(0.02, 0.08), rng.uniform(0.22, 0.45) + dark * 0.25, 0.97 - dark * 0.65)


def _limb(mask: Pixels, start: tuple[float, float], end: tuple[float, float], radii: tuple[float, float]) -> None:
    for along in np.linspace(0, 1, 14):
        x, y, radius = np.array([*start, radii[0]]) * (1 - along) + np.array([*end, radii[1]]) * along
        cv2.circle(mask, (int(x * 4), int(y * 4)), int(radius * 4), 255, -1, cv2.LINE_AA, 2)


def draw_arm(skin: Colour, sleeve: Colour | None, spread: float, rng: Random) -> Sprite:
    """Fingertips at the top. `spread` runs from 0, fingers together, to 1."""
    mask = np.zeros((_LENGTH, _WIDTH), np.uint8)
    fill(mask, [(70, 205), (136, 205), (152, 420), (158, _LENGTH), (48, _LENGTH), (56, 420)], 255)
    _limb(mask, (103, 138), (103, 205), (47, 34))
    fingers = []
    for x, lean, top, radius in ((69, -22, 20, 11), (92, -6, 10, 11.5), (115, 10, 18, 11), (137, 28, 44, 9.5)):
        fingers.append(((x, 122), (x + (103 - x) * 0.12 + lean * spread, top + rng.uniform(0, 12)), radius))
    fingers.append(((76, 182), (44 - 26 * spread, 98 + 14 * spread), 16))
    for knuckle, tip, radius in fingers:
        _limb(mask, knuckle, tip, (radius, min(radius - 2, 10)))
    picture = flat(_WIDTH, _LENGTH, skin)
    for knuckle, tip, _ in fingers:
        cv2.ellipse(picture, (int(tip[0]), int(tip[1])), (5, 7), 0, 0, 360, shade(skin, 1.12), -1, cv2.LINE_AA)
        for along in (0.42, 0.46, 0.72):
            x, y = (int(a + (b - a) * along) for a, b in zip(knuckle, tip, strict=True))
            cv2.line(picture, (x - 4, y), (x + 4, y), shade(skin, 0.88), 1, cv2.LINE_AA)
    for (left, left_tip, _), (right, right_tip, _) in pairwise(fingers[:4]):
        ends = np.array([np.add(left, right) / 2 - (0, 14), np.add(left_tip, right_tip) / 2], np.int32)
        cv2.polylines(picture, [ends], False, shade(skin, 0.62), 1, cv2.LINE_AA)
    relief = 1 + noise(rng, _WIDTH, _LENGTH, 9, 24) * 0.02
    if sleeve:
        cuff = rng.randint(235, 330)
        fill(mask, [(58, cuff), (148, cuff), (172, _LENGTH), (34, _LENGTH)], 255)
        picture[cuff:], picture[cuff : cuff + 16] = sleeve, shade(sleeve, 0.8)
        relief[cuff:] += noise(rng, _WIDTH, _LENGTH - cuff, 4, 20) * 0.07
    roundness = cv2.GaussianBlur(mask, (0, 0), 5) * 0.3 + cv2.blur(mask, (45, 45)) * 0.25
    lit = picture * (relief * (0.47 + roundness / 255))[..., None]
    return Sprite(np.clip(lit, 0, 255).astype(np.uint8), mask)


def arm_corners(x: float, y: float, radians: float, units_per_mm: float = 1) -> Quad:
    """Where an arm's sprite goes for its fingertips to reach (x, y). At 0 radians it points up the picture."""
    width, length = _WIDTH / _PX_PER_MM * units_per_mm, _LENGTH / _PX_PER_MM * units_per_mm
    back = length * 0.48
    return turned_rectangle(x - np.sin(radians) * back, y + np.cos(radians) * back, width, length, radians)
