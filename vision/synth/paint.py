"""Laying one drawn thing on another. Sprites are BGRA with premultiplied alpha, and so are canvases."""

import colorsys
from collections.abc import Sequence
from functools import lru_cache
from random import Random

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, homography, rectangle, sides

Colour = tuple[float, float, float]
"""Blue, green and red, 0 to 255."""


def hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return blue * 255, green * 255, red * 255


def any_colour(rng: Random) -> Colour:
    return hsv(rng.random(), rng.random(), rng.uniform(0.1, 1))


def shade(colour: Colour, factor: float) -> Colour:
    blue, green, red = (min(channel * factor, 255) for channel in colour)
    return blue, green, red


def flat(width: int, height: int, colour: Colour) -> Pixels:
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), (width, height), colour, -1)


def noise(rng: Random, width: int, height: int, columns: int, rows: int) -> Pixels:
    """Smooth noise around zero, with so many bumps across and down."""
    bumps = np.random.default_rng(rng.getrandbits(32)).standard_normal((rows, columns), np.float32)
    return cv2.resize(bumps, (width, height), interpolation=cv2.INTER_CUBIC)


def fill(picture: Pixels, points: Pixels | Sequence[Sequence[float]], colour: Colour | int) -> None:
    cv2.fillPoly(picture, [np.asarray(np.asarray(points) * 16, np.int32)], colour, cv2.LINE_AA, 4)


def stamp(picture: Pixels, mask: Pixels, x: float, y: float, colour: Colour) -> None:
    """Print `mask` in ink, centred on (x, y) and nudged to stay within the picture."""
    mask = mask[: picture.shape[0], : picture.shape[1]]
    height, width = mask.shape
    left = min(max(round(x - width / 2), 0), picture.shape[1] - width)
    top = min(max(round(y - height / 2), 0), picture.shape[0] - height)
    under = picture[top : top + height, left : left + width]
    weight = mask.astype(np.float32) / 255
    under[:] = cv2.blendLinear(flat(width, height, colour), under, weight, 1 - weight)


@lru_cache(maxsize=256)
def rounded_mask(width: int, height: int, radius: int) -> Pixels:
    mask = np.zeros((height, width), np.uint8)
    mask[radius : height - radius] = mask[:, radius : width - radius] = 255
    for x in (radius, width - radius - 1):
        for y in (radius, height - radius - 1):
            cv2.circle(mask, (x, y), radius, 255, -1, cv2.LINE_AA)
    return mask


class Sprite:
    """A cut-out picture, with halved copies so that it stays smooth when laid small."""

    def __init__(self, picture: Pixels, mask: Pixels) -> None:
        cut_out = cv2.multiply(picture, cv2.cvtColor(mask, cv2.COLOR_GRAY2BGR), scale=1 / 255)
        self.levels = [cv2.merge([cut_out, mask])]

    def at_length(self, length_px: float) -> Pixels:
        level = 0
        while self.levels[level].shape[0] > max(1.8 * length_px, 32):
            level += 1
            if level == len(self.levels):
                self.levels.append(cv2.resize(self.levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return self.levels[level]


def lay(
    canvas: Pixels,
    sprite: Sprite,
    corners_px: Quad,
    *,
    shadow: float = 0,
    shadow_px: tuple[float, float] = (1, 1),
    brightness: float = 1,
    footprint: Pixels | None = None,
) -> None:
    """Lay a sprite on the canvas. `footprint`, a mask the size of the canvas, is marked where it lands."""
    reach = int(max(map(abs, shadow_px))) + 1
    left, top, width, height = cv2.boundingRect(corners_px)
    right, bottom = min(left + width + 2 * reach, canvas.shape[1]), min(top + height + 2 * reach, canvas.shape[0])
    left, top = max(left - 2 * reach, 0), max(top - 2 * reach, 0)
    if right <= left or bottom <= top:
        return
    source = sprite.at_length(sides(corners_px)[1])
    matrix = homography(rectangle(source.shape[1], source.shape[0], -0.5, -0.5), corners_px - (left, top))
    size = (right - left, bottom - top)
    warped = cv2.warpPerspective(source, matrix, size)
    alpha = cv2.extractChannel(warped, 3)
    if footprint is not None:
        footprint[top:bottom, left:right] |= alpha
    if shadow:
        shift = np.array([[1, 0, shadow_px[0]], [0, 1, shadow_px[1]]], np.float32)
        cast = cv2.blur(cv2.warpAffine(alpha, shift, size), (reach * 2 - 1 | 3,) * 2)
        alpha = cv2.addWeighted(alpha, 1 - shadow, cv2.max(cast, alpha), shadow, 0)
    under = canvas[top:bottom, left:right]
    showing = cv2.multiply(under, cv2.cvtColor(255 - alpha, cv2.COLOR_GRAY2BGRA), scale=1 / 255)
    under[:] = cv2.addWeighted(showing, 1, warped, brightness, 0)
