"""The bones of a right hand and arm in a grip, in millimetres from the wrist: rightwards, forwards and up."""

from dataclasses import dataclass
from itertools import pairwise
from math import cos, radians, sin
from random import Random
from typing import Literal

import numpy as np

from vision.geometry import Pixels

Grip = Literal["corner", "side", "end", "fingers", "palm", "open", "fist", "fan"]
CARD_GRIPS: tuple[Grip, ...] = ("corner", "side", "end", "fingers", "palm")
GRIPS: tuple[Grip, ...] = (*CARD_GRIPS, "open", "fist", "fan")

ARM_MM = 640
_KNUCKLES = ((-28, 88, 0), (-8, 93, 3), (11, 89, 2), (29, 80, -3))
_PHALANGES = ((42, 25, 19), (46, 28, 20), (42, 27, 20), (34, 20, 17))
# In degrees: how far the fingers curl at each joint, how far they spread, and how far the thumb's side is rolled up.
_POSES: dict[Grip, tuple[tuple[float, float], tuple[float, float], tuple[float, float]]] = {
    "corner": ((22, 48), (-2, 6), (10, 75)),
    "side": ((25, 50), (-2, 6), (25, 85)),
    "end": ((12, 38), (-3, 5), (0, 55)),
    "fingers": ((2, 24), (-4, 8), (-8, 22)),
    "palm": ((0, 14), (-4, 7), (-8, 12)),
    "open": ((0, 30), (-3, 17), (-12, 50)),
    "fist": ((48, 80), (-3, 2), (0, 80)),
    "fan": ((10, 38), (-3, 8), (115, 185)),
}
_PINCHES: dict[Grip, tuple[float, float]] = {"corner": (-26, 30), "side": (-29, 0), "end": (-4, 31)}


@dataclass(frozen=True)
class Bone:
    """A cone with round ends."""

    start: Pixels
    end: Pixels
    radii: tuple[float, float]


@dataclass(frozen=True)
class Skeleton:
    """`card` is where the middle of a card in this grip is, seen from above."""

    hand: list[Bone]
    thumb: list[Bone]
    arm: list[Bone]
    tips: list[Pixels]
    card: Pixels


def _chain(joints: list[Pixels], radii: list[float]) -> list[Bone]:
    return [Bone(*ends, pair) for ends, pair in zip(pairwise(joints), pairwise(radii), strict=True)]


def _finger(number: int, curl: float, spread: float, rng: Random) -> list[Pixels]:
    joints, down, aside = [np.array(_KNUCKLES[number], float)], 0.0, radians(spread * (number - 1.3) + rng.gauss(0, 2))
    for length in _PHALANGES[number]:
        down += radians(max(curl * rng.uniform(0.7, 1.3), 0))
        joints.append(joints[-1] + length * np.array([sin(aside) * cos(down), cos(aside) * cos(down), -sin(down)]))
    return joints


def _thumb(grip: Grip, index_tip: Pixels, rng: Random) -> list[Pixels]:
    base, out = np.array([-17.0, 20, -6]), rng.random()
    if grip in _PINCHES or grip == "fist":
        tip = index_tip + np.array([-7, -4, -9])
    elif grip == "fan":
        tip = np.array([-30 + 25 * out, 112, -48])
    else:
        tip = np.array([-48 - 45 * out, 112 - 40 * out**2, -18])
    bow = np.array([-rng.uniform(12, 22), 0, -4])
    return [base, base + (tip - base) * 0.42 + bow, base + (tip - base) * 0.75 + bow * 0.7, tip]


def posed(grip: Grip, plump: float, rng: Random) -> Skeleton:
    curl, spread, roll = (rng.uniform(*span) for span in _POSES[grip])
    roll, yaw, pitch = radians(roll), rng.gauss(0, 0.2), rng.gauss(0.05, 0.15)
    turn = (
        np.array([[cos(yaw), sin(yaw), 0], [-sin(yaw), cos(yaw), 0], [0, 0, 1]])
        @ np.array([[1, 0, 0], [0, cos(pitch), -sin(pitch)], [0, sin(pitch), cos(pitch)]])
        @ np.array([[cos(roll), 0, sin(roll)], [0, 1, 0], [-sin(roll), 0, cos(roll)]])
    )
    others = rng.choice([0, 0, rng.uniform(-8, 6), rng.uniform(0, 14)])  # The little fingers stick out, or tuck in.
    fingers = [_finger(n, curl + others * n, spread, rng) for n in range(4)]
    thumb = [turn @ joint for joint in _thumb(grip, fingers[0][-1], rng)]
    fingers = [[turn @ joint for joint in finger] for finger in fingers]
    hand = []
    for n, finger in enumerate(fingers):
        root = turn @ np.array([_KNUCKLES[n][0] * 0.45, 8, 0])
        hand.append(Bone(root, finger[0], (18 * plump, 13.5 * plump)))
        hand += _chain(finger, [radius * plump * (0.88 if n == 3 else 1) for radius in (11, 9.6, 8.4, 7.4)])
    hand.append(Bone(thumb[1], fingers[0][0] * 0.75, (11 * plump, 11 * plump)))
    bend = rng.gauss(0, 14)
    joints = [np.array(at, float) for at in ((0, 0, 0), (0, -45, 3), (bend, -210, 20), (0, -ARM_MM, 40))]
    arm = _chain(joints, [radius * plump for radius in (25, 26, 40, 50)])
    if grip in _PINCHES:
        card = fingers[0][-1][:2] + _PINCHES[grip]
    elif grip == "fan":
        card = np.add(thumb[-1][:2], (0, 22))
    else:
        card = np.add(fingers[1][0 if grip == "palm" else -1][:2], (0, rng.uniform(-12, 18)))
    thumb_bones = _chain(thumb, [radius * plump for radius in (19, 13.5, 11, 9)])
    return Skeleton(hand, thumb_bones, arm, [thumb[-1], *(finger[-1] for finger in fingers)], card)
