"""Draws hands and held cards with their shadows, and reuses the drawing of whatever has only shifted a little."""

from dataclasses import dataclass

import cv2
import numpy as np

from cardref.sim.scene import Point
from vision.geometry import Pixels, Quad, homography, rectangle, sides
from vision.synth.paint import Sprite, streaked

_MARGIN_PX = 12  # Drawn beyond the picture, so that a stamp can be shifted so far.
_SAME_PX = 0.8
_BLURRED_PX = 2.0


@dataclass(frozen=True)
class Look:
    brightness: float
    shadow: float
    shadow_px: tuple[int, int]
    shadow_blur_px: int
    streak_px: Point


@dataclass(frozen=True)
class _Stamp:
    corners_px: Quad
    look: Look
    left: int
    top: int
    colour: Pixels
    shows_through: Pixels


class Stamper:
    def __init__(self) -> None:
        self._last: dict[Sprite, list[_Stamp]] = {}
        self._used: dict[Sprite, list[_Stamp]] = {}

    def next_frame(self) -> None:
        self._last, self._used = self._used, {}

    def lay(self, canvas: Pixels, sprite: Sprite, corners_px: Quad, look: Look) -> None:
        for stamp in self._last.get(sprite, ()):
            if stamp.look == look and (shift := _shift(stamp.corners_px, corners_px)):
                x, y = shift
                break
        else:
            if (made := _made(sprite, corners_px, look, canvas.shape[1], canvas.shape[0])) is None:
                return
            stamp, x, y = made, 0, 0
        self._used.setdefault(sprite, []).append(stamp)
        left, top = stamp.left + x, stamp.top + y
        height, width = stamp.colour.shape[:2]
        under = canvas[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
        if under.size:
            part = np.s_[max(-top, 0) : max(-top, 0) + len(under), max(-left, 0) : max(-left, 0) + under.shape[1]]
            cv2.multiply(under, stamp.shows_through[part], under, 1 / 255)
            cv2.add(under, stamp.colour[part], under)


def _shift(before: Quad, after: Quad) -> tuple[int, int] | None:
    """None if the outline has turned, grown, or gone far."""
    across, down = (after - before).T.tolist()
    if all(max(each) - min(each) < _SAME_PX and abs(each[0]) < _MARGIN_PX - 1 for each in (across, down)):
        return round(across[0]), round(down[0])
    return None


def _made(sprite: Sprite, corners_px: Quad, look: Look, width: int, height: int) -> _Stamp | None:
    seen = rectangle(width + 2 * _MARGIN_PX, height + 2 * _MARGIN_PX, -_MARGIN_PX, -_MARGIN_PX)
    area, outline = cv2.intersectConvexConvex(corners_px, seen)
    if area < 1:
        return None
    outline = outline.reshape(-1, 2)
    outline = np.concatenate([outline, outline + look.shadow_px])
    pad = look.shadow_blur_px / 2 + np.abs(look.streak_px) / 2 + 2
    left, top = np.maximum(outline.min(axis=0) - pad, -_MARGIN_PX).astype(int).tolist()
    right, bottom = np.minimum(outline.max(axis=0) + pad, seen[2]).astype(int).tolist()
    coarse = 2 if max(map(abs, look.streak_px)) >= _BLURRED_PX else 1  # What is streaked needs only half the pixels.
    size = -((left - right) // coarse), -((top - bottom) // coarse)
    source = sprite.at_length(sides(corners_px)[1] / coarse)
    target = (corners_px - (left, top) - (coarse - 1) / 2) / coarse
    matrix = homography(rectangle(source.shape[1], source.shape[0], -0.5, -0.5), target)
    colour = streaked(cv2.warpPerspective(source, matrix, size), look.streak_px[0] / coarse, look.streak_px[1] / coarse)
    alpha = cv2.extractChannel(colour, 3)
    if look.shadow:
        across, down = (shift // coarse for shift in look.shadow_px)
        edges = max(down, 0), max(-down, 0), max(across, 0), max(-across, 0)
        cast = cv2.copyMakeBorder(alpha, *edges, cv2.BORDER_REPLICATE)[edges[1] :, edges[3] :][: size[1], : size[0]]
        cast = cv2.blur(cast, (look.shadow_blur_px // coarse | 1,) * 2)
        alpha = cv2.addWeighted(alpha, 1 - look.shadow, cv2.max(cast, alpha), look.shadow, 0)
    if look.brightness != 1:
        colour = cv2.convertScaleAbs(colour, alpha=look.brightness)
    if coarse > 1:
        colour, alpha = (cv2.resize(each, None, fx=coarse, fy=coarse) for each in (colour, alpha))
    return _Stamp(corners_px, look, left, top, colour, cv2.cvtColor(cv2.bitwise_not(alpha), cv2.COLOR_GRAY2BGRA))
