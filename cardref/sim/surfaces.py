"""What the varied tables are covered with. Nothing is trained or tuned on those in `KEPT_OUT`."""

from collections.abc import Callable
from random import Random

import cv2
import numpy as np

from vision.geometry import Pixels
from vision.synth.paint import Colour, flat, hsv, noise
from vision.synth.tables import cloth, wood

SIZE_PX = 1536
Surface = Callable[[Random], Pixels]


def _dye(rng: Random) -> Colour:
    return hsv(rng.choice([0, 0, 0.6, 0.6, 0.35, rng.random()]), rng.uniform(0.45, 0.9), rng.uniform(0.35, 0.85))


def _linen(rng: Random) -> Colour:
    return hsv(rng.uniform(0.08, 0.16), rng.uniform(0, 0.12), rng.uniform(0.86, 0.96))


def _plain(colour: Colour, contrast: float, rng: Random) -> Pixels:
    return cloth(SIZE_PX, SIZE_PX, colour, contrast, rng)


def _wood(rng: Random, hue: float, saturation: float, value: float) -> Pixels:
    colour = hsv(hue + rng.uniform(-0.015, 0.015), saturation * rng.uniform(0.75, 1.25), value * rng.uniform(0.8, 1.1))
    return wood(SIZE_PX, SIZE_PX, colour, rng.uniform(0.04, 0.14), rng)


def _woven(picture: Pixels, rng: Random) -> Pixels:
    return cv2.multiply(cv2.blur(picture, (2, 2)), _plain((200, 200, 200), 0.025, rng), scale=1 / 200)


def _two_toned(share: Pixels, ground: Colour, ink: Colour) -> Pixels:
    """`share` says how much ink each pixel has, from 0 to 1."""
    weight = np.clip(share, 0, 1).astype(np.float32)
    return cv2.blendLinear(flat(SIZE_PX, SIZE_PX, ink), flat(SIZE_PX, SIZE_PX, ground), weight, 1 - weight)


def _grid(step_px: float) -> tuple[Pixels, Pixels]:
    steps = np.arange(SIZE_PX, dtype=np.float32) / step_px
    return steps[None, :], steps[:, None]


def _checked(rng: Random) -> Pixels:
    x, y = _grid(rng.uniform(30, 130))
    return _woven(_two_toned((x % 1 < 0.5) * 0.5 + (y % 1 < 0.5) * 0.5, _linen(rng), _dye(rng)), rng)


def _striped(rng: Random) -> Pixels:
    x, y = _grid(rng.uniform(30, 120))
    return _woven(_two_toned((x % 1 < rng.uniform(0.2, 0.7)) + 0 * y, _linen(rng), _dye(rng)), rng)


def _dotted(rng: Random) -> Pixels:
    x, y = _grid(rng.uniform(35, 90))
    dots = np.hypot((x + y // 1 / 2) % 1 - 0.5, y % 1 - 0.5) < rng.uniform(0.1, 0.28)
    ground, ink = rng.sample([_linen(rng), _dye(rng)], 2)
    return _woven(_two_toned(dots, ground, ink), rng)


def _marble(rng: Random) -> Pixels:
    swirl = sum(noise(rng, SIZE_PX, SIZE_PX, bumps, bumps) * 4 / bumps for bumps in (4, 12, 40, 120))
    x, y = _grid(rng.uniform(120, 260))
    veins = (1 - np.abs(np.sin(x + y + swirl * 1.5))) ** 5
    ground, ink = rng.sample([_linen(rng), hsv(rng.random(), 0.15, rng.uniform(0.15, 0.4))], 2)
    return _two_toned(veins * 0.7, ground, ink)


def _zigzag(rng: Random) -> Pixels:
    x, y = _grid(rng.uniform(45, 110))
    ground = rng.choice([_linen(rng), _dye(rng)])
    return _woven(_two_toned((y + np.abs(x % 1 - 0.5) * 1.3) % 1 < 0.45, ground, _dye(rng)), rng)


def _lace(rng: Random) -> Pixels:
    """White rosettes, through which a dark table shows."""
    x, y = _grid(rng.uniform(110, 220))
    across, down = x % 1 - 0.5, y % 1 - 0.5
    rings, petals = np.sin(np.hypot(across, down) * 50), np.cos(np.arctan2(down, across) * rng.choice([8, 12]))
    return _woven(_two_toned((rings * petals - 0.3) * 5, _linen(rng), hsv(0.06, 0.6, rng.uniform(0.2, 0.5))), rng)


def _wicker(rng: Random) -> Pixels:
    x, y = _grid(rng.uniform(22, 50))
    strands = np.where((x // 1 + y // 1) % 2, np.sin(x % 1 * 3 * np.pi), np.sin(y % 1 * 3 * np.pi))
    straw = hsv(rng.uniform(0.07, 0.12), rng.uniform(0.3, 0.55), rng.uniform(0.65, 0.85))
    return _woven(_two_toned(1 - np.abs(strands) ** 0.6, straw, hsv(0.07, 0.7, 0.3)), rng)


def _terrazzo(rng: Random) -> Pixels:
    picture = flat(SIZE_PX, SIZE_PX, hsv(rng.random(), rng.uniform(0, 0.2), rng.uniform(0.55, 0.9)))
    stones = [_dye(rng), _dye(rng), _linen(rng), hsv(0, 0, 0.15)]
    for _ in range(2500):
        x, y, size = rng.randrange(SIZE_PX), rng.randrange(SIZE_PX), 3 + 22 * rng.random() ** 3
        chip = np.array([(x + rng.uniform(-size, size), y + rng.uniform(-size, size)) for _ in range(6)], np.int32)
        cv2.fillConvexPoly(picture, cv2.convexHull(chip), rng.choice(stones), cv2.LINE_AA)
    return picture


FOR_TUNING: dict[str, Surface] = {
    "pale wood": lambda rng: _wood(rng, 0.085, 0.38, 0.85),
    "dark wood": lambda rng: _wood(rng, 0.055, 0.62, 0.36),
    "white": lambda rng: _plain(_linen(rng), 0.006, rng),
    "black": lambda rng: _plain(hsv(rng.random(), 0.15, rng.uniform(0.07, 0.16)), 0.05, rng),
    "grey": lambda rng: _plain(hsv(rng.random(), 0.05, rng.uniform(0.35, 0.7)), 0.02, rng),
    "felt": lambda rng: _plain(hsv(rng.choice([0.38, 0.38, 0.6, 0.98]), 0.7, rng.uniform(0.35, 0.6)), 0.03, rng),
    "checked": _checked,
    "striped": _striped,
    "dotted": _dotted,
}
KEPT_OUT: dict[str, Surface] = {
    "marble": _marble,
    "zigzag": _zigzag,
    "lace": _lace,
    "wicker": _wicker,
    "terrazzo": _terrazzo,
}
