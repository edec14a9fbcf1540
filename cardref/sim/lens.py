"""The simulated camera: where it points, how the table is lit, and which frames it loses."""

from math import cos, pi, radians, sin
from random import Random

import cv2
import numpy as np

from cardref.sim.conditions import HEIGHT, WIDTH, Conditions
from cardref.sim.scene import lean, turn
from cardref.sim.sensor import Sensor
from vision.geometry import Pixels
from vision.synth.paint import noise

_PX_PER_MM = WIDTH / 780
_SHAKE_S = 0.3
_LIGHT_STEPS_PER_S = 4


def _any_aim(tilt_degrees: float, rng: Random) -> Pixels:
    tilt, towards = radians(tilt_degrees) * rng.uniform(0.5, 1), rng.uniform(0, 2 * pi)
    scale = _PX_PER_MM * (1 - tilt / 4)
    aim = turn(rng.uniform(-1, 1) * tilt / 5) @ turn(towards) @ lean(tilt) @ turn(-towards)
    return np.asarray(np.diag([scale, scale, 1]) @ aim)


class Lens:
    def __init__(self, seed: int, conditions: Conditions) -> None:
        self._rng = rng = Random(f"lens {seed}")
        self._conditions, self.frames_dropped, self.size, scene = conditions, 0, conditions.size, conditions.scene
        self._aim = scene.framing.aim if scene else _any_aim(conditions.tilt_degrees, rng)
        bumped = conditions.bumped_every and seed % conditions.bumped_every == 0
        self.bumped_at = rng.uniform(10, 30) if bumped else np.inf
        way, far = rng.uniform(0, 2 * pi), rng.uniform(12, 36)
        self._bump = np.array([radians(rng.uniform(-1.5, 1.5)), far * cos(way), far * sin(way)])
        changing = conditions.changing_light
        sensor = Sensor(scene, changing_light=changing) if scene else _FixedSensor(rng, changing_light=changing)
        self.develop = sensor.develop

    def view(self, t: float) -> Pixels:
        """From millimetres on the table to pixels. A bumped camera swings before it settles."""
        along = float(np.clip((t - self.bumped_at) / _SHAKE_S, 0, 1))
        angle, x, y = self._bump * (1 - (1 - along) * cos(3 * pi * along))
        return np.asarray(turn(angle, self.size[0] / 2 + x, self.size[1] / 2 + y) @ self._aim)

    def drops_a_frame(self) -> bool:
        dropped = self._rng.random() < self._conditions.dropped_frames
        self.frames_dropped += dropped
        return dropped


class _FixedSensor:
    """The green table's, whose exposure is locked."""

    def __init__(self, rng: Random, *, changing_light: bool) -> None:
        self._changing_light = changing_light
        self._clouds = [noise(rng, 32, 18, 4, 3) for _ in range(3)]
        self._lamp_every_s, self._phase = rng.uniform(14, 30), rng.uniform(0, 2 * pi)
        self._field: tuple[int, Pixels] | None = None
        self._lit: tuple[Pixels, Pixels | None, Pixels] | None = None
        self._grain = np.random.default_rng(0).integers(0, 7, (HEIGHT + 32, WIDTH + 32, 3), np.uint8)

    def develop(self, canvas: Pixels, t: float) -> Pixels:
        """A canvas that is given again must not have been drawn on since."""
        light = self._light(t) if self._changing_light else None
        if self._lit is None or self._lit[0] is not canvas or self._lit[1] is not light:
            picture = cv2.cvtColor(canvas, cv2.COLOR_BGRA2BGR)
            self._lit = canvas, light, picture if light is None else cv2.multiply(picture, light, picture, 1 / 128)
        x, y = (round(t * 997 * n) % 32 for n in (1, 7))
        return cv2.add(self._lit[2], self._grain[y : y + HEIGHT, x : x + WIDTH])

    def _light(self, t: float) -> Pixels:
        """Uneven daylight that comes and goes, and a warm lamp that is switched on and off."""
        step = int(t * _LIGHT_STEPS_PER_S)
        if self._field is None or self._field[0] != step:
            t = step / _LIGHT_STEPS_PER_S
            clouds = sum(cloud * sin(t / (3 + 2 * n) + n) for n, cloud in enumerate(self._clouds))
            daylight = np.asarray(0.76 + 0.1 * sin(t / 6 + self._phase) + 0.04 * clouds)
            lamp = np.array([0.05, 0.13, 0.2]) * (t // self._lamp_every_s % 2)
            self._field = step, cv2.resize(((daylight[..., None] + lamp) * 128).astype(np.uint8), (WIDTH, HEIGHT))
        return self._field[1]
