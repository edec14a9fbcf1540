"""The arms of the simulated players: where each is, what it holds, and what the camera sees of it."""

from dataclasses import dataclass
from functools import cache
from math import atan2, cos, dist, inf, pi, sin
from random import Random

import numpy as np

from cardref.sim.scene import CARD_MM, Person, Point
from cardref.sim.things import Heap, Path
from referee.cards import Card
from vision.geometry import Pixels, Quad, enlarged, homography, project, rectangle, turned_rectangle
from vision.synth.arms import Grip, PosedArm, posed_arm
from vision.synth.paint import Colour, Sprite
from vision.synth.plain_arm import arm_corners, draw_arm

_OUTFITS: dict[str, tuple[Colour, Colour | None]] = {
    "north": ((150, 182, 232), (120, 70, 45)),
    "south": ((100, 135, 190), (50, 55, 150)),
    "east": ((62, 88, 135), (190, 190, 185)),
    "west": ((165, 190, 235), None),
}
_FINGERS_PAST_CENTRE_MM = 18
_HAND_MM = 150
_REGRIP_S = 0.14
_SWAY_MM = 5
_FULL_LIFT_MM = 220  # A shorter move does not rise as high.
RESTING = 0.2


@dataclass(frozen=True)
class Layer:
    """A part of an arm or, without `sprite`, a card that it holds. `height` runs from 0 on the table to about 1."""

    corners: Quad
    sprite: Sprite | None = None
    card: Card | None = None
    height: float = 0
    kept: bool = False  # It is one of several in a packet or a fan, or the thumb on them, whose shadows add up.


@cache
def _plain_sprite(seat: str, *, right: bool) -> Sprite:
    return draw_arm(*_OUTFITS[seat], 0.6 if right else 0.15, Random(seat))


class Arm:
    """An arm with one grip, which moves in straight lines at one height. `path` is that of the card in it."""

    def __init__(self, seat: str, shoulder: Point, rest: Point, *, right: bool) -> None:
        self.seat, self.shoulder, self.rest, self.right = seat, shoulder, rest, right
        self.path = Path(rest, rest)
        self.holding: list[Card] = []
        self.heaps: list[Heap] = []  # A packet or a fan that it keeps hold of. They are at home when it rests.
        self.face_up, self.card_radians = True, pi / 2
        self.turning_over = -inf, -inf
        self.busy = False

    def radians(self, t: float) -> float:
        x, y = self.path.at(t)
        return atan2(x - self.shoulder[0], self.shoulder[1] - y)

    def layers(self, t: float) -> list[Layer]:
        """Lowest first."""
        (x, y), radians, past = self.path.at(t), self.radians(t), _FINGERS_PAST_CENTRE_MM
        corners = arm_corners(x + past * sin(radians), y - past * cos(radians), radians)
        arm = Layer(corners if self.right else corners[[1, 0, 3, 2]], _plain_sprite(self.seat, right=self.right))
        if not self.holding:
            return [arm]
        card = turned_rectangle(x, y, CARD_MM[0] * 1.04, CARD_MM[1] * 1.04, self.card_radians)
        return [Layer(card, card=self.holding[-1] if self.face_up else None), arm]

    def reach(
        self, to: Point, t: float, pace: float = 1, seconds: float | None = None, height: float = 0, arc: float = 1
    ) -> float:
        """Set off, and say how long it will take. It ends at `height`, and rises by up to `arc` on the way."""
        seconds = seconds or (0.13 + dist(self.path.at(t), to) / 1500) / pace
        self.path = Path(self.path.at(t), to, t, t + seconds)
        return seconds

    def turn_card(self, radians: float) -> None:
        """To the angle that it will have at the end of this move."""
        self.card_radians = radians

    def held_radians(self, t: float) -> float:
        return self.card_radians

    def pose(self, grip: Grip, t: float) -> None:
        """This arm has only the one."""


@dataclass(frozen=True, eq=False)
class _Swing(Path):
    """A path that bows sideways, rises and falls."""

    bow: float = 0
    heights: tuple[float, float] = (RESTING, RESTING)
    arc: float = 0
    bank: float = 0  # How far the card tilts in mid-air.

    def at(self, t: float) -> Point:
        (x, y), aside = super().at(t), self.bow * self.midway(t)
        return x - (self.end[1] - self.start[1]) * aside, y + (self.end[0] - self.start[0]) * aside

    def midway(self, t: float) -> float:
        """0 at either end and 1 in the middle."""
        return 4 * self.along(t) * (1 - self.along(t))

    def height(self, t: float) -> float:
        first, last = self.heights
        return first + (last - first) * self.along(t) + self.arc * self.midway(t)


@dataclass(frozen=True)
class _Pose:
    arm: PosedArm
    hand: Pixels  # The middle of the hand, from the middle of the card, with the arm at 0 radians.


class PersonsArm(Arm):
    """It changes its grip, swings, lifts what it holds towards the camera, and is never quite still in the air."""

    path: _Swing

    def __init__(
        self, seat: str, shoulder: Point, rest: Point, person: Person, lift: float, rng: Random, *, right: bool
    ) -> None:
        super().__init__(seat, shoulder, rest, right=right)
        self.path, self._person, self._lift, self._rng = _Swing(rest, rest), person, lift, rng
        self._seed, self._phase = rng.getrandbits(32), rng.uniform(0, 2 * pi)
        self._poses: dict[Grip, _Pose] = {}
        self._grip = self._last_grip = person.idle_grip
        self._posed_at, self._first_radians = -inf, self.card_radians

    def reach(
        self, to: Point, t: float, pace: float = 1, seconds: float | None = None, height: float = 0, arc: float = 1
    ) -> float:
        start, heights, rng = self.path.at(t), (self.path.height(t), height), self._rng
        self._first_radians = self.held_radians(t)
        far = dist(start, to)
        seconds = seconds or (0.13 + far / 1500) / pace * rng.uniform(0.88, 1.2)
        arc *= min(far / _FULL_LIFT_MM + 0.2, 1) * rng.uniform(0.6, 1.1) * max(1 - sum(heights) / 2, 0)
        self.path = _Swing(start, to, t, t + seconds, rng.gauss(0, 0.07), heights, arc, arc * rng.uniform(0, 0.7))
        return seconds

    def turn_card(self, radians: float) -> None:
        self.card_radians = radians + pi * round((self._first_radians - radians) / pi)

    def held_radians(self, t: float) -> float:
        return self._first_radians + (self.card_radians - self._first_radians) * self.path.along(t)

    def pose(self, grip: Grip, t: float) -> None:
        if grip != self._grip:
            self._last_grip, self._grip, self._posed_at = self._grip, grip, t

    def layers(self, t: float) -> list[Layer]:
        height, radians, fanned = self.path.height(t), self.radians(t), len(self.heaps) > 1
        sway = _SWAY_MM * min(height, 0.6) * np.array([sin(1.9 * t + self._phase), sin(2.7 * t + 2 * self._phase)])
        at, scale = self.path.at(t) + sway, 1 + self._lift * height
        pose = self._pose("fan" if fanned else "side" if self.heaps else self._grip)
        (x, y), (hand_x, hand_y) = at, at + self._hand_shift(t, radians)
        corners = pose.arm.corners(hand_x, hand_y, radians, scale)
        arm, cards = Layer(corners, pose.arm.sprite, height=height), self._kept(at - self.rest, scale, height)
        if fanned:
            return [arm, *cards, Layer(corners, pose.arm.thumb, kept=True)]
        if self.holding:
            since, until = self.turning_over
            tilt = self.path.bank * self.path.midway(t) + (pi * (t - since) / (until - since) if t < until else 0)
            width = CARD_MM[0] * scale * max(abs(cos(tilt)), 0.03)
            held = turned_rectangle(x, y, width, CARD_MM[1] * scale, self.held_radians(t))
            for depth in reversed(range(min(len(self.holding), 3))):
                card = self.holding[-1 - depth] if self.face_up else None
                cards.append(Layer(held + np.float32(depth * 2), card=card, height=height, kept=depth > 0))
        return [*cards, arm]

    def _kept(self, shift: Pixels, scale: float, height: float) -> list[Layer]:
        return [
            Layer(
                enlarged(lying.corners(inf), scale) + shift.astype(np.float32),
                card=lying.card if heap.face_up else None,
                height=height,
                kept=True,
            )
            for heap in self.heaps
            for lying in heap.cards[-2:]
        ]

    def _hand_shift(self, t: float, radians: float) -> Pixels:
        """A new grip starts where the hand was. Fingers reach further in for a card that lies across them."""
        shift = np.zeros(2)
        if self.heaps:
            return shift
        if t < self._posed_at + _REGRIP_S:
            was, now = self._pose(self._last_grip).hand, self._pose(self._grip).hand
            shift += (was - now) * (1 - (t - self._posed_at) / _REGRIP_S)
        if self._grip in ("corner", "end"):
            shift[1] -= (CARD_MM[1] - CARD_MM[0]) / 2 * sin(self.held_radians(t) - radians) ** 2
        return np.asarray(shift @ np.array([[cos(radians), sin(radians)], [-sin(radians), cos(radians)]]))

    def _pose(self, grip: Grip) -> _Pose:
        if grip not in self._poses:
            arm = posed_arm(self._person.build, grip, Random(self._seed), right=self.right)
            mask = arm.sprite.levels[0][..., 3]
            to_mm = homography(rectangle(*mask.shape[::-1]), arm.corners(0, 0, 0))
            spots = project(np.argwhere(mask[::4, ::4] > 127)[:, ::-1] * 4, to_mm)
            hand = spots[spots[:, 1] < spots[:, 1].min() + _HAND_MM * self._person.build.size]
            self._poses[grip] = _Pose(arm, hand.mean(axis=0))
        return self._poses[grip]
