"""The camera of a varied table: its exposure and white balance follow the arms, and it adds noise and compression."""

from math import exp, sin
from random import Random

import cv2
import numpy as np

from cardref.sim.scene import Scene
from vision.geometry import Pixels
from vision.synth.paint import noise

_METERED_EVERY_PX = 20
_SETTLES_S = 0.35
_VISIBLE_CHANGE = 0.012  # Working the light out again costs a millisecond.
_GRAIN_SHIFTS = 32
_LAMP = np.array([0.92, 1.0, 1.07])


class Sensor:
    def __init__(self, scene: Scene, *, changing_light: bool) -> None:
        rng = Random(f"sensor {scene.seed}")
        self._light, self._size, self._changing = scene.light, scene.framing.size, changing_light
        width, height = self._size
        x, y = np.meshgrid(np.linspace(-1, 1, 32), np.linspace(-1, 1, 24))
        slope = rng.uniform(-1, 1) * x + rng.uniform(-1, 1) * y + noise(rng, 32, 24, 4, 3) / 2 - x * x - y * y
        self._falls = (1 + self._light.uneven * slope / 2)[..., None] * np.array(self._light.tint)
        shape = height + _GRAIN_SHIFTS, width + _GRAIN_SHIFTS
        draws = np.random.default_rng(rng.getrandbits(32))
        grain = draws.standard_normal((*shape, 1), np.float32) + draws.standard_normal((*shape, 3), np.float32) / 2
        # Adding one picture of bytes and subtracting another is faster than adding a signed one.
        self._up, self._down = (
            np.maximum(grain * way * self._light.noise + 0.5, 0).astype(np.uint8) for way in (1, -1)
        )
        self._lamp_every_s, self._phase = rng.uniform(14, 30), rng.uniform(0, 6)
        self._usual: Pixels | None = None
        self._gains, self._t = np.ones(3), 0.0
        self._balance, self._field = np.zeros(3), np.zeros((height, width, 3), np.uint8)

    def develop(self, canvas: Pixels, t: float) -> Pixels:
        daylight = np.ones(3)
        if self._changing:
            daylight = (1 + 0.1 * sin(t / 6 + self._phase)) * np.where(t // self._lamp_every_s % 2, _LAMP * 1.12, 1)
        gains = daylight * self._metered(canvas, daylight, t) * self._light.brightness
        if np.abs(gains / gains[1] - self._balance).max() > _VISIBLE_CHANGE:
            self._balance = gains / gains[1]
            self._field = cv2.resize(np.clip(self._falls * self._balance * 128, 0, 255).astype(np.uint8), self._size)
        picture = cv2.cvtColor(canvas, cv2.COLOR_BGRA2BGR)
        cv2.multiply(picture, self._field, picture, gains[1] / 128)
        x, y = (round(t * 997 * n) % _GRAIN_SHIFTS for n in (1, 7))
        window = np.s_[y : y + picture.shape[0], x : x + picture.shape[1]]
        cv2.subtract(cv2.add(picture, self._up[window], picture), self._down[window], picture)
        if quality := self._light.jpeg_quality:
            packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
            return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
        return picture

    def _metered(self, canvas: Pixels, daylight: Pixels, t: float) -> Pixels:
        """The gain of each colour, which drifts towards what would give the mean of the first frame."""
        means = (canvas[::_METERED_EVERY_PX, ::_METERED_EVERY_PX, :3].mean(axis=(0, 1)) + 20) * daylight
        self._usual = means if self._usual is None else self._usual
        wanted = self._usual / means
        level = wanted.mean()
        target = level**self._light.auto_exposure * (wanted / level) ** self._light.auto_white
        self._gains += (target - self._gains) * (1 - exp((self._t - t) / _SETTLES_S))
        self._t = t
        return self._gains
