"""Pictures and four-cornered outlines in them."""

from math import cos, dist, sin
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]
"""A picture: rows, columns and, in colour, blue-green-red bytes."""

Quad = NDArray[Any]
"""Four (x, y) corners, clockwise. For a card, the first two are the ends of a short side."""

_QUARTERS = np.full(4, 0.25, np.float32)


def rectangle(width: float, height: float, left: float = 0, top: float = 0) -> Quad:
    return np.array([[left, top], [left + width, top], [left + width, top + height], [left, top + height]], np.float32)


def turned_rectangle(x: float, y: float, width: float, height: float, radians: float) -> Quad:
    """A rectangle centred on (x, y)."""
    c, s, across, down = cos(radians), sin(radians), width / 2, height / 2
    offsets = (-across, -down), (across, -down), (across, down), (-across, down)
    return np.array([(x + dx * c - dy * s, y + dx * s + dy * c) for dx, dy in offsets], np.float32)


def homography(source: Quad, target: Quad) -> NDArray[Any]:
    return cv2.getPerspectiveTransform(np.asarray(source, np.float32), np.asarray(target, np.float32))


def project(points: NDArray[Any], matrix: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, np.float32)[None], matrix)[0])


def area(quad: Quad) -> float:
    return float(cv2.contourArea(quad))


def share_inside(quad: Quad, other: Quad) -> float:
    """How much of `quad` lies within `other`, from 0 to 1."""
    return float(cv2.intersectConvexConvex(quad, other)[0]) / max(area(quad), 1e-6)


def sides(quad: Quad) -> tuple[float, float]:
    """A card's width and length."""
    a, b, c, d = quad.tolist()
    return (dist(a, b) + dist(c, d)) / 2, (dist(b, c) + dist(d, a)) / 2


def middle(quad: Quad) -> NDArray[Any]:
    return np.asarray(_QUARTERS @ quad)  # Several times faster than `mean`.


def enlarged(quad: Quad, factor: float) -> Quad:
    centre = middle(quad)
    return np.asarray(centre + (quad - centre) * factor, np.float32)


def overlap(one: Quad, other: Quad) -> float:
    """What two outlines share, as a part of all that they cover."""
    shared = float(cv2.intersectConvexConvex(one, other)[0])
    return shared / max(area(one) + area(other) - shared, 1e-6)


def moved(one: Quad, other: Quad) -> float:
    """How far apart two outlines' centres are, in card lengths."""
    return float(np.hypot(*(one.mean(axis=0) - other.mean(axis=0)))) / sides(one)[1]
