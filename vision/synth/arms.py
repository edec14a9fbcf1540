"""Arms of any build in any grip, shaded from their shape and seen from above."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import cos, pi, sin
from random import Random
from typing import Literal

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, rectangle
from vision.synth.paint import Colour, Sprite, any_colour, hsv, noise
from vision.synth.skeleton import ARM_MM, CARD_GRIPS, GRIPS, Bone, Grip, posed

__all__ = ["CARD_GRIPS", "GRIPS", "Build", "Grip", "PosedArm", "any_build", "posed_arm"]

Weave = Literal["plain", "stripes", "mottled", "checks"]
Ornament = Literal["", "watch", "ring", "varnish", "tattoo", "bangles"]

_PX_PER_MM = 0.8
_WRIST_PX = np.array([112, 176])
_WIDTH, _LENGTH = 224, round(176 + ARM_MM * _PX_PER_MM)
_FAR_BELOW = -200.0


@dataclass(frozen=True)
class Build:
    """`size` is 1 for an adult. A sleeve begins `cuff_mm` above the wrist."""

    skin: Colour
    size: float = 1
    plump: float = 1
    sleeve: tuple[Colour, Colour] | None = None
    weave: Weave = "plain"
    cuff_mm: float = 30
    ornament: Ornament = ""


def any_build(rng: Random, kept_out: bool = False) -> Build:
    """Checked sleeves, tattoos and bangles are `kept_out` of training and tuning, and such a build has some of them."""
    dark = rng.random() ** 1.5
    skin = hsv(rng.uniform(0.015, 0.085), rng.uniform(0.18, 0.45) + dark * 0.25, 0.98 - dark * 0.72)
    cloth = rng.choice([any_colour(rng), any_colour(rng), hsv(rng.random(), 0.1, rng.choice([0.1, 0.5, 0.95]))])
    weaves: tuple[Weave, ...] = ("checks",) if kept_out else ("plain", "plain", "stripes", "mottled")
    ornaments: tuple[Ornament, ...] = ("tattoo", "bangles") if kept_out else ("", "", "", "watch", "ring", "varnish")
    return Build(
        skin,
        size=rng.uniform(0.68, 0.85) if rng.random() < 0.35 else rng.uniform(0.88, 1.1),
        plump=rng.uniform(0.88, 1.18),
        sleeve=(cloth, any_colour(rng)) if rng.random() < 0.55 else None,
        weave=rng.choice(weaves),
        cuff_mm=rng.choice([rng.uniform(-15, 40), rng.uniform(20, 220)]),
        ornament=rng.choice(ornaments),
    )


@dataclass(frozen=True)
class PosedArm:
    """A fan of cards goes between `sprite` and `thumb`. Rows above `wrist`, a share of the length, are the hand."""

    sprite: Sprite
    thumb: Sprite | None
    outline_mm: Quad  # From the middle of the card that it holds.
    wrist: float

    def corners(self, x: float, y: float, radians: float, scale: float = 1) -> Quad:
        """Where the sprite goes to hold a card at (x, y). At 0 radians the arm points up the picture."""
        turn = np.array([[cos(radians), sin(radians)], [-sin(radians), cos(radians)]])
        return np.asarray(self.outline_mm @ turn * scale + (x, y), np.float32)


def _in_px(point: Pixels) -> Pixels:
    return np.asarray(point[:2] * (1, -1) * _PX_PER_MM + _WRIST_PX, np.float32)


def _surface(bones: Iterable[Bone]) -> tuple[Pixels, Pixels]:
    """The height of the skin at each pixel, in pixels, and how much of the pixel it covers."""
    height, cover = np.full((_LENGTH, _WIDTH), _FAR_BELOW, np.float32), np.zeros((_LENGTH, _WIDTH), np.float32)
    for bone in bones:
        start, end, (near, far) = _in_px(bone.start), _in_px(bone.end), (radius * _PX_PER_MM for radius in bone.radii)
        left, top = np.maximum(np.minimum(start, end) - max(near, far) - 1, 0).astype(int)
        right, bottom = np.clip(np.maximum(start, end) + max(near, far) + 2, 0, (_WIDTH, _LENGTH)).astype(int)
        x = np.arange(left, right, dtype=np.float32) - start[0]
        y = np.arange(top, bottom, dtype=np.float32)[:, None] - start[1]
        dx, dy = (end - start).tolist()
        along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy + 1e-3), 0, 1)
        radius, off = near + (far - near) * along, np.hypot(x - along * dx, y - along * dy)
        axis = (float(bone.start[2]) + float(bone.end[2] - bone.start[2]) * along) * _PX_PER_MM
        skin = np.where(off < radius + 1, axis + np.sqrt(np.maximum(radius**2 - off**2, 0)), _FAR_BELOW)
        window = np.s_[top:bottom, left:right]
        height[window] = np.maximum(height[window], skin)
        cover[window] = np.maximum(cover[window], np.clip(radius - off + 0.5, 0, 1))
    return height, cover


def _shading(height: Pixels, cover: Pixels, rng: Random) -> Pixels:
    inside = (cover > 0).astype(np.float32)

    def smoothed(size: int) -> Pixels:
        return np.asarray(cv2.blur(height * inside, (size, size)) / (cv2.blur(inside, (size, size)) + 1e-4))

    surface = smoothed(rng.choice([3, 5, 7]))
    across, down = (np.clip(cv2.Sobel(surface, -1, *way, scale=1 / 8), -3, 3) for way in ((1, 0), (0, 1)))
    way, slant, ambient = rng.uniform(0, 2 * pi), rng.uniform(0, 1), rng.uniform(0.25, 0.75)
    facing = (cos(slant) - sin(slant) * (cos(way) * across + sin(way) * down)) / np.sqrt(1 + across**2 + down**2)
    facing = np.maximum(facing, 0)
    creases = np.clip(1 + (height - smoothed(13)) * rng.uniform(0.02, 0.07), 0.5, 1.04)
    return np.asarray((ambient + (1.08 - ambient) * facing + facing**12 * rng.uniform(0, 0.18)) * creases)


def _skin(build: Build, tips: list[Pixels], rng: Random) -> Pixels:
    blood = noise(rng, _WIDTH, _LENGTH, 7, 20) * 0.035 + np.linspace(rng.uniform(0, 0.1), -0.05, _LENGTH)[:, None]
    picture = np.asarray(np.array(build.skin) * (1 - blood[..., None] * (1, 1.2, 0.2)), np.float32)
    accent, (x, y) = any_colour(Random(str(build.skin))), _WRIST_PX.tolist()
    nail = accent if build.ornament == "varnish" else tuple(0.75 * part + 55 for part in build.skin)
    for tip in tips:
        cv2.circle(picture, _in_px(tip).astype(int).tolist(), 4, nail, -1)
    if build.ornament == "watch":
        picture[y + 8 : y + 26] = accent
        cv2.circle(picture, (x, y + 17), 13, (210, 210, 210), -1)
    elif build.ornament == "ring":
        cv2.circle(picture, _in_px(tips[3] * 0.8).astype(int).tolist(), 4, (110, 200, 230), -1)
    elif build.ornament == "bangles":
        for row in range(y + 5, y + 50, 10):
            picture[row : row + 5] = any_colour(rng)
    elif build.ornament == "tattoo":
        picture[y - 50 :][np.abs(noise(rng, _WIDTH, _LENGTH - y + 50, 16, 40)) < 0.25] *= 0.35
    return picture


def _cloth(colours: tuple[Colour, Colour], weave: Weave, rng: Random) -> Pixels:
    step = rng.randint(8, 36)
    rows, columns = (np.arange(side) % step < step / 2 for side in (_LENGTH, _WIDTH))
    second = {
        "plain": np.zeros((_LENGTH, 1)),
        "stripes": rows[:, None] * 1.0,
        "mottled": (noise(rng, _WIDTH, _LENGTH, 18, 50) > 0.4) * 1.0,
        "checks": rows[:, None] * 0.5 + columns * 0.5,
    }[weave][..., None]
    folds = 1 + noise(rng, _WIDTH, _LENGTH, 5, 26)[..., None] * rng.uniform(0.02, 0.12)
    return np.asarray((np.array(colours[0]) * (1 - second) + np.array(colours[1]) * second) * folds, np.float32)


def posed_arm(build: Build, grip: Grip, rng: Random, right: bool = True) -> PosedArm:
    bones = posed(grip, build.plump, rng)
    height, cover = _surface([*bones.hand, *bones.thumb, *bones.arm])
    picture = _skin(build, bones.tips, rng)
    if build.sleeve:
        loose, cuff = rng.uniform(3, 13), round(_WRIST_PX[1] + build.cuff_mm * _PX_PER_MM)
        sleeve = _surface(Bone(b.start, b.end, (b.radii[0] + loose, b.radii[1] + loose)) for b in bones.arm)
        height[cuff:], cover[cuff:] = np.maximum(height, sleeve[0])[cuff:], np.maximum(cover, sleeve[1])[cuff:]
        picture[cuff:] = _cloth(build.sleeve, build.weave, rng)[cuff:]
    lit = np.clip(picture * _shading(height, cover, rng)[..., None], 0, 255).astype(np.uint8)
    left, top, width, length = cv2.boundingRect((cover > 0).astype(np.uint8))

    def cut_out(mask: Pixels) -> Sprite:
        window = np.s_[top : top + length, left : left + width]
        return Sprite(np.ascontiguousarray(lit[window]), (mask[window] * 255).astype(np.uint8))

    outline = (rectangle(width, length, left, top) - _in_px(bones.card)) / _PX_PER_MM * build.size
    thumb = cut_out(_surface(bones.thumb)[1]) if grip == "fan" else None
    return PosedArm(cut_out(cover), thumb, outline * (1 if right else -1, 1), (_WRIST_PX[1] - top) / length)
