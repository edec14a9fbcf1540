"""Generated pictures of hands at play, with the truth about every pixel, for the segmenter."""

from dataclasses import dataclass
from math import cos, log, pi, sin
from random import Random

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, project, share_inside, sides, turned_rectangle
from vision.synth.arms import PosedArm
from vision.synth.paint import Sprite, lay
from vision.tracking.channels import CARD_PX, STRIDE, SURFACES, Channel
from vision.training.layouts import any_layout, grid, pile
from vision.training.optics import photograph
from vision.training.props import Props
from vision.training.scenes import CARD_MM, Stage

SEGMENTER_PX = 128

_DRAWN_PX, _CELLS = 2 * SEGMENTER_PX, SEGMENTER_PX // STRIDE
_POINTS = 2 * _CELLS
# A card is to be found up to the first share, and not from the second. Between them neither answer is taught.
_UNDER_CARDS, _UNSEEN = (0.14, 0.3), (0.68, 0.85)
_COLUMNS, _ROWS = np.meshgrid(np.arange(_CELLS) + 0.5, np.arange(_CELLS) + 0.5)


@dataclass
class _Thing:
    surface: Channel
    corners_px: Quad
    way: tuple[float, float] = (0, 0)  # To the shoulder of the arm that it is, or that holds it.
    under_cards: float = 0


@dataclass(frozen=True)
class PlayScene:
    """`seen` says which of `things` shows at each point of a grid."""

    pixels: Pixels
    seen: Pixels
    things: list[_Thing]


class _PlayStage(Stage):
    def __init__(self, props: Props, rng: Random) -> None:
        super().__init__(props, _DRAWN_PX, 36 * (38 / 18) ** rng.random(), rng, most_tilt=28)
        self.things = [_Thing(Channel.TABLE, np.zeros((4, 2), np.float32))]
        self.seen = np.zeros((_POINTS, _POINTS), np.uint8)
        self._faces = props.packets.take(rng)
        self._lifted_px = rng.gauss(0, self.card_px / 7), rng.gauss(0, self.card_px / 7)
        self._darkness = rng.uniform(0, 0.55)

    def _lay(self, sprite: Sprite, thing: _Thing, lift: float = 0, streak_px: tuple[float, float] = (0, 0)) -> Pixels:
        footprint, is_card = np.zeros((self.size, self.size), np.uint8), thing.surface >= Channel.FACE
        lay(
            self.canvas,
            sprite,
            thing.corners_px,
            shadow=self._darkness if lift else self.shadow,
            shadow_px=(self._lifted_px[0] * lift, self._lifted_px[1] * lift) if lift else self.shadow_px,
            brightness=1 + self.rng.uniform(-0.2, 0.12) * lift,
            streak_px=streak_px,
            footprint=footprint,
        )
        for under in self.things if is_card else ():
            if under.surface >= Channel.FACE:
                under.under_cards = max(under.under_cards, share_inside(under.corners_px, thing.corners_px))
        step = self.size // _POINTS
        covered = np.asarray(footprint[step // 2 :: step, step // 2 :: step] > 127)
        self.seen[covered] = len(self.things)
        self.things.append(thing)
        return covered

    def _card(self, face_up: bool) -> tuple[Sprite, Channel]:
        return (self.rng.choice(self._faces[1:]), Channel.FACE) if face_up else (self._faces[0], Channel.BACK)

    def put_group(self, x: float, y: float, turn: float) -> None:
        face_up = self.rng.random() < 0.72
        layout = self.rng.choice([any_layout, any_layout, pile, grid])
        for dx, dy, twist in layout(self.rng, 0.7)[-5:]:
            at = x + dx * cos(turn) - dy * sin(turn), y + dx * sin(turn) + dy * cos(turn)
            sprite, surface = self._card(face_up)
            self._lay(sprite, _Thing(surface, project(turned_rectangle(*at, 0.7, 1, turn + twist), self.view)))

    def put_arm(self) -> None:
        rng, card_px = self.rng, self.card_px
        arm, radians = self.props.posed_arms.take(rng), rng.uniform(0, 2 * pi)
        x, y = (rng.uniform(-0.05, 1.05) * self.size for _ in range(2))
        lying = [each for each in self.things if each.surface >= Channel.FACE and not each.under_cards]
        if lying and rng.random() < 0.65:
            x, y = rng.choice(lying).corners_px.mean(axis=0) + np.array([rng.gauss(0, 0.3) for _ in "xy"]) * card_px
        if rng.random() < 0.1:  # Only the forearm passes over.
            x, y = x + sin(radians) * 2.5 * card_px, y - cos(radians) * 2.5 * card_px
        lift, fast = rng.uniform(0.15, 1), rng.random() ** 2 * card_px * 0.3 * (rng.random() < 0.6)
        way, streak = (-sin(radians), cos(radians)), (rng.gauss(0, fast), rng.gauss(0, fast))
        corners = arm.corners(0, 0, radians, card_px / CARD_MM * rng.uniform(0.95, 1.35))
        if rng.random() < 0.5:
            corners = corners - 2 * np.outer(corners @ (way[1], -way[0]), (way[1], -way[0]))
        corners = np.asarray(corners + np.array([x, y]), np.float32)
        if arm.thumb:
            self._put_limb(arm, arm.sprite, corners, way, lift, streak)
        if arm.thumb or rng.random() < 0.52:
            self._hold((x, y), radians if arm.thumb else None, way, lift, streak)
        self._put_limb(arm, arm.thumb or arm.sprite, corners, way, lift * (not arm.thumb), streak)

    def _put_limb(
        self,
        arm: PosedArm,
        sprite: Sprite,
        corners: Quad,
        way: tuple[float, float],
        lift: float,
        streak: tuple[float, float],
    ) -> None:
        covered = self._lay(sprite, _Thing(Channel.FOREARM, corners, way), lift, streak)
        wrist = corners[0] + (corners[3] - corners[0]) * arm.wrist
        along = (np.arange(_POINTS) + 0.5) * self.size / _POINTS
        in_front = (along - wrist[0]) * way[0] + (along[:, None] - wrist[1]) * way[1] < 0
        self.seen[covered & in_front] = len(self.things)
        self.things.append(_Thing(Channel.HAND, corners, way))

    def _hold(
        self,
        at: tuple[float, float],
        fanned: float | None,
        way: tuple[float, float],
        lift: float,
        streak: tuple[float, float],
    ) -> None:
        rng, length = self.rng, self.card_px * (1 + lift * self.rng.uniform(0, 0.25))
        face_up, spread = rng.random() < 0.8, rng.choice([0.02, 0.2, 0.3]) * rng.choice([-1, 1])
        count = rng.choice([1, 1, 1, 1, 2]) if fanned is None else rng.randint(2, 6)
        turn = rng.uniform(0, pi) if fanned is None else fanned
        width, length = np.array([0.7, 1]) * length * [1 - 0.45 * rng.random() ** 5 for _ in range(2)]  # Tilted.
        for n in range(count):
            twist = (n - count / 2) * (0.04 if fanned is None else spread)
            x, y = at[0] + twist * length * 0.5 * cos(turn), at[1] + twist * length * 0.5 * sin(turn)
            corners = turned_rectangle(x, y, width, length, turn + twist)
            corners += np.array([rng.gauss(0, length * 0.012) for _ in range(8)], np.float32).reshape(4, 2)
            sprite, surface = self._card(face_up)
            self._lay(sprite, _Thing(surface, corners, way), lift if n == 0 else 0, streak)


def play_scene(props: Props, rng: Random) -> PlayScene:
    stage = _PlayStage(props, rng)
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        stage.put_clutter()
    for _ in range(rng.choice([0, 1, 2, 3, 3, 4, 4])):
        x, y = (rng.uniform(-1, 1) * stage.reach for _ in range(2))
        stage.put_group(x, y, rng.gauss(0, 0.6))
    for _ in range(rng.choice([0, 1, 2, 2, 2, 3, 3])):
        stage.put_arm()
    pixels = photograph(cv2.cvtColor(stage.canvas, cv2.COLOR_BGRA2BGR), stage.card_px, rng)
    pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.08:  # A film's black bars.
        bar = rng.randint(2, 16)
        pixels[:, : 2 * bar], stage.seen[:, :bar] = 0, 0
    return PlayScene(pixels, stage.seen, stage.things)


def play_sample(scene: PlayScene, rng: Random) -> tuple[Pixels, Pixels]:
    """The picture, turned and tinted at random, and for each cell its `Channel`s and then two weights.

    The weights say how much is known there of `CENTRE`, and of the channels after it.
    """
    pixels, seen, turn = scene.pixels, scene.seen, np.eye(2)
    if rng.random() < 0.5:
        pixels, seen, turn = pixels.transpose(1, 0, 2), seen.T, turn[:, ::-1]
    across, down = rng.choice([-1, 1]), rng.choice([-1, 1])
    pixels, seen, turn = pixels[::down, ::across], seen[::down, ::across], turn * (across, down)
    by_thing = np.zeros((len(scene.things), Channel.CENTRE), np.float32)
    for row, thing in zip(by_thing, scene.things, strict=True):
        row[thing.surface], row[Channel.HELD] = 1, thing.surface >= Channel.FACE and any(thing.way)
        row[Channel.ARM_X : Channel.CENTRE] = thing.way @ turn
    truth = np.zeros((_CELLS, _CELLS, len(Channel) + 2), np.float32)
    points = by_thing[seen]
    truth[..., : Channel.CENTRE] = (points[::2, ::2] + points[1::2, ::2] + points[::2, 1::2] + points[1::2, 1::2]) / 4
    truth[..., -2] = 1
    for thing, showing in zip(scene.things, np.bincount(seen.ravel(), minlength=len(by_thing)), strict=True):
        if Channel.FACE <= thing.surface < SURFACES and thing.under_cards < _UNDER_CARDS[1]:
            _mark_card(truth, (thing.corners_px / _DRAWN_PX - 0.5) @ turn * _CELLS + _CELLS / 2, thing, showing)
    tint = np.diag([rng.gauss(1, 0.07) for _ in range(3)]) * rng.uniform(0.8, 1.15)
    vivid = 2 ** rng.gauss(0, 0.4)
    return cv2.transform(np.ascontiguousarray(pixels), tint @ (np.eye(3) * vivid + (1 - vivid) / 3)), truth


def _mark_card(truth: Pixels, corners: Quad, card: _Thing, points_showing: int) -> None:
    (x, y), (width, length) = corners.mean(axis=0), sides(corners)
    unseen = 1 - points_showing / 4 / (width * length)
    if unseen > _UNSEEN[1]:
        return
    apart = (_COLUMNS - x) ** 2 + (_ROWS - y) ** 2
    if unseen > _UNSEEN[0] or card.under_cards > _UNDER_CARDS[0]:
        truth[apart < 3, -2] = 0
        return
    near = np.exp(-apart / 1.6)
    here = near > np.maximum(truth[..., -1], 0.15)
    along = corners[2] + corners[3] - corners[0] - corners[1]
    angle = 2 * np.arctan2(along[1], along[0])
    truth[here, Channel.CENTRE] = truth[here, -1] = near[here]
    truth[here, Channel.TO_X], truth[here, Channel.TO_Y] = (x - _COLUMNS)[here], (y - _ROWS)[here]
    sizes = (log(side * STRIDE / CARD_PX) for side in (length, width))
    truth[here, Channel.COS_2 : len(Channel)] = cos(angle), sin(angle), *sizes
