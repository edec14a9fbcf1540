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

_BLURRED_PX = 4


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


def streaked(picture: Pixels, x: float, y: float) -> Pixels:
    """Motion blur, by averaging with copies shifted half as far each time."""
    while max(abs(x), abs(y)) > 1.5:
        x, y = x / 2, y / 2
        across, down = round(abs(x)), round(abs(y))
        height, width = picture.shape[:2]
        edges = down // 2, down - down // 2, across // 2, across - across // 2
        wide = cv2.copyMakeBorder(picture, *edges, cv2.BORDER_REPLICATE)
        one, other = (0, across) if x * y >= 0 else (across, 0)
        picture = cv2.addWeighted(wide[:height, one : one + width], 0.5, wide[down:, other : other + width], 0.5, 0)
    return picture


def lay(
    canvas: Pixels,
    sprite: Sprite,
    corners_px: Quad,
    *,
    shadow: float = 0,
    shadow_px: tuple[float, float] = (1, 1),
    brightness: float = 1,
    streak_px: tuple[float, float] = (0, 0),
    footprint: Pixels | None = None,
) -> None:
    """Lay a sprite on the canvas. `footprint`, a mask the size of the canvas, is marked where it lands."""
    reach = int(max(map(abs, shadow_px))) + 1
    pad = 2 * reach + int(max(map(abs, streak_px)) / 2)
    left, top, width, height = cv2.boundingRect(corners_px)
    right, bottom = min(left + width + pad, canvas.shape[1]), min(top + height + pad, canvas.shape[0])
    left, top = max(left - pad, 0), max(top - pad, 0)
    if right <= left or bottom <= top:
        return
    coarse = 2 if max(map(abs, streak_px)) > _BLURRED_PX else 1  # What is streaked needs only half the pixels.
    source = sprite.at_length(sides(corners_px)[1] / coarse)
    outline = (corners_px - (left, top) - (coarse - 1) / 2) / coarse
    matrix = homography(rectangle(source.shape[1], source.shape[0], -0.5, -0.5), outline)
    size = -((left - right) // coarse), -((top - bottom) // coarse)
    warped = streaked(cv2.warpPerspective(source, matrix, size), streak_px[0] / coarse, streak_px[1] / coarse)
    alpha = cv2.extractChannel(warped, 3)
    if footprint is not None:
        footprint[top:bottom, left:right] |= cv2.resize(alpha, (right - left, bottom - top))
    if shadow:
        shift = np.array([[1, 0, shadow_px[0] / coarse], [0, 1, shadow_px[1] / coarse]], np.float32)
        cast = cv2.blur(cv2.warpAffine(alpha, shift, size), (reach * 2 // coarse - 1 | 3,) * 2)
        alpha = cv2.addWeighted(alpha, 1 - shadow, cv2.max(cast, alpha), shadow, 0)
    if coarse > 1:
        warped, alpha = (cv2.resize(each, (right - left, bottom - top)) for each in (warped, alpha))
    under = canvas[top:bottom, left:right]
    showing = cv2.multiply(under, cv2.cvtColor(255 - alpha, cv2.COLOR_GRAY2BGRA), scale=1 / 255)
    under[:] = cv2.add(showing, warped) if brightness == 1 else cv2.addWeighted(showing, 1, warped, brightness, 0)
