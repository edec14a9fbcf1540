"""What a varied table is made of: its people, layout, camera and light. Lengths are millimetres."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import cos, pi, sin
from typing import Literal

import numpy as np

from vision.geometry import Pixels
from vision.synth.arms import Build, Grip

Point = tuple[float, float]
PictureEdge = Literal["left", "right", "top", "bottom"]

CARD_MM = (63.0, 88.0)
_HEIGHT_MM = 620
_TURNS = {"left": 0, "top": pi / 2, "right": pi, "bottom": -pi / 2}


def turn(radians: float, x: float = 0, y: float = 0) -> Pixels:
    return np.array([[cos(radians), -sin(radians), x], [sin(radians), cos(radians), y], [0, 0, 1]])


def lean(tilt: float) -> Pixels:
    """The perspective of a camera that is tilted by so many radians."""
    return np.array([[1, 0, 0], [0, cos(tilt), 0], [0, -sin(tilt) / _HEIGHT_MM, 1]])


@dataclass(frozen=True)
class Person:
    build: Build
    grip: Grip
    second_grip: Grip  # For one card in five.
    idle_grip: Grip
    left_handed: bool
    dwell_s: float  # How long the hand usually stays on a card that it has let go.
    presses: float  # The chance that it then lies flat on the card.
    shoulder_mm: float  # To the side of the player's middle.


@dataclass(frozen=True)
class Row:
    """One player's row, or in Speed the fan."""

    out_mm: float
    aside_mm: float
    askew: float
    gap_mm: float
    sideways: bool
    packet_behind: bool  # Otherwise the face-down cards lie beside the row.

    @property
    def pitch_mm(self) -> float:
        return CARD_MM[self.sideways] + self.gap_mm

    def spot(self, out: int, along_mm: float, behind_mm: float = 0) -> Point:
        """`out` is -1 for north and 1 for south, and `along_mm` runs towards the player's left."""
        x = self.out_mm + behind_mm + along_mm * sin(self.askew)
        return out * x, out * (self.aside_mm + along_mm * cos(self.askew))


@dataclass(frozen=True)
class Layout:
    rows: Mapping[str, Row]
    piles_gap_mm: float
    piles_askew: float
    piles_sideways: bool

    def pile(self, out: int, beyond_mm: float = 0) -> Point:
        """The centre pile at that player's right hand, or a spot so far beyond it."""
        far = -out * ((CARD_MM[self.piles_sideways] + self.piles_gap_mm) / 2 + beyond_mm)
        return far * sin(self.piles_askew), far * cos(self.piles_askew)


@dataclass(frozen=True)
class Framing:
    size: tuple[int, int]
    north: PictureEdge
    card_px: float
    askew: float
    off_centre: Point
    tilt: float
    tilt_towards: float

    @property
    def aim(self) -> Pixels:
        """From millimetres on the table to pixels from the middle of the picture."""
        scale = self.card_px / CARD_MM[1]
        tilted = turn(self.tilt_towards) @ lean(self.tilt) @ turn(-self.tilt_towards)
        placed = turn(_TURNS[self.north] + self.askew) @ turn(0, *self.off_centre)
        return np.asarray(np.diag([scale, scale, 1]) @ tilted @ placed)

    def shows(self, points: Pixels) -> bool:
        x, y, depth = self.aim @ np.column_stack([points, np.ones(len(points))]).T
        return bool((np.abs(np.array([x, y]).T / depth[:, None]) < np.array(self.size) / 2).all())


@dataclass(frozen=True)
class Light:
    brightness: float
    tint: tuple[float, float, float]
    uneven: float
    shadow: float  # How dark, from 0 to 1.
    shadow_mm: Point  # Where the shadow of a lifted hand falls.
    shadow_blur_mm: float
    lift: float  # By how much a lifted card is larger.
    glow: float  # And brighter.
    auto_exposure: float  # How fully the camera evens out what the arms change, from 0 to 1.
    auto_white: float
    noise: float
    jpeg_quality: int | None


@dataclass(frozen=True)
class Scene:
    seed: int
    surface: str
    props: tuple[str, ...]
    people: Mapping[str, Person]  # By seat, and "bystander".
    layout: Layout
    framing: Framing
    light: Light
