"""What lamps, lenses and cheap cameras do to a picture."""

from functools import cache
from random import Random

import cv2
import numpy as np

from vision.geometry import Pixels
from vision.synth.paint import fill, noise

_FIELD = 48


@cache
def _grain() -> Pixels:
    return np.clip(np.random.default_rng(0).normal(128, 32, (1024, 1024, 3)), 0, 255).astype(np.uint8)


def _light(picture: Pixels, rng: Random) -> Pixels:
    size = picture.shape[1], picture.shape[0]
    gain = 1 + noise(rng, _FIELD, _FIELD, 3, 3) * rng.uniform(0, 0.13)
    if rng.random() < 0.25:
        shadow = np.zeros((_FIELD, _FIELD), np.uint8)
        fill(shadow, [(rng.uniform(-30, 78), rng.uniform(-30, 78)) for _ in range(4)], 255)
        gain *= 1 - cv2.blur(shadow, (rng.choice([1, 3, 7]),) * 2) * np.float32(rng.uniform(0.15, 0.7) / 255)
    warmth = rng.gauss(0.03, 0.06) if rng.random() < 0.78 else rng.uniform(-0.15, 0.36)
    cast = np.array([1 - warmth * 1.2, 1 - warmth * rng.uniform(0.3, 1) + rng.gauss(0, 0.02), 1 + warmth * 0.3])
    exposure = rng.uniform(0.7, 1.15) if rng.random() < 0.75 else rng.uniform(0.28, 1.4)
    field = np.clip(gain[..., None] * (cast * exposure * 128), 0, 255).astype(np.uint8)
    picture = cv2.multiply(picture, cv2.resize(field, size), scale=1 / 128)
    if rng.random() < 0.25:
        glare = np.clip((noise(rng, _FIELD, _FIELD, 4, 4) - rng.uniform(-0.3, 1)) * 110, 0, rng.uniform(60, 190))
        veil = cv2.cvtColor(cv2.resize(glare.astype(np.uint8), size), cv2.COLOR_GRAY2BGR)
        picture = cv2.add(picture, cv2.multiply(255 - picture, veil, scale=1 / 255))
    return picture


def _focus(picture: Pixels, card_px: float, rng: Random) -> Pixels:
    choice = rng.random()
    if choice < 0.45:
        return cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, 0.45 + card_px / 150))
    if choice < 0.55:
        reach = max(round(card_px * rng.uniform(0.005, 0.02)), 1)
        streak = np.zeros((2 * reach + 1,) * 2, np.float32)
        x = rng.randint(0, 2 * reach)
        cv2.line(streak, (x, 0), (2 * reach - x, 2 * reach), 1)
        return cv2.filter2D(picture, -1, (streak if rng.random() < 0.5 else streak.T) / streak.sum())
    if choice < 0.7:
        sharpen = rng.uniform(0.3, 1.2)
        return cv2.addWeighted(picture, 1 + sharpen, cv2.blur(picture, (3, 3)), -sharpen, 0)
    return picture


def photograph(picture: Pixels, card_px: float, rng: Random) -> Pixels:
    picture = _focus(_light(picture, rng), card_px, rng)
    floor, gamma = rng.choice([0, 0, rng.uniform(-25, 45)]), 2 ** rng.gauss(0, 0.28)
    curve = floor + (255 - floor) * np.linspace(0, 1, 256) ** gamma
    picture = cv2.LUT(picture, np.clip(curve, 0, 255).astype(np.uint8))
    if rng.random() < 0.4:
        vivid = rng.uniform(0.5, 1.5)
        picture = cv2.transform(picture, np.eye(3) * vivid + (1 - vivid) / 3)
    if rng.random() < 0.6:
        height, width = picture.shape[:2]
        x, y, strength = rng.randrange(1024 - width), rng.randrange(1024 - height), rng.random() ** 2 * 0.3
        picture = cv2.addWeighted(picture, 1, _grain()[y : y + height, x : x + width], strength, -128 * strength)
    if rng.random() < 0.6:
        encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(22, 92)])[1]
        picture = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    return picture
