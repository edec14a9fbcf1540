"""Generated photographs of cards on a table, with the truth about each card."""

from dataclasses import dataclass
from math import cos, pi, radians, sin
from random import Random

import cv2
import numpy as np

from referee.cards import Card
from vision.geometry import Pixels, Quad, enlarged, homography, project, rectangle, share_inside, turned_rectangle
from vision.recognition.letters import LETTERINGS
from vision.synth.paint import Sprite, flat, hsv, lay, rounded_mask
from vision.synth.plain_arm import arm_corners
from vision.training.layouts import any_layout
from vision.training.optics import photograph
from vision.training.props import Props

CARD_MM = 88


@dataclass
class Laid:
    """A card in a scene. The shares run from 0 to 1."""

    card: Card | None  # None lies face down.
    index: str
    corners_px: Quad
    under_cards: float = 0
    under_hand: float = 0
    outside: float = 0


@dataclass
class Scene:
    pixels: Pixels
    cards: list[Laid]
    clutter: list[Quad]


def _view(size: int, card_px: float, most_tilt: float, rng: Random) -> Pixels:
    """From the table, in card lengths around its middle, to the picture: up to so many degrees from overhead."""
    tilt = radians(rng.uniform(0, 15) if rng.random() < 0.62 else rng.uniform(15, most_tilt))
    distance = max(size / card_px, 1.5) * rng.uniform(1.2, 4)
    spin = rng.uniform(0, 2 * pi) if rng.random() < 0.55 else rng.randrange(4) * pi / 2 + rng.gauss(0, 0.08)
    roll = rng.gauss(0, 0.1) + rng.randrange(4) * pi / 2
    lean = np.array([[1, 0, 0], [0, cos(tilt), 0], [0, -sin(tilt) / distance, 1]])
    lens = np.array([[card_px, 0, size / 2], [0, card_px, size / 2], [0, 0, 1]])
    return np.asarray(lens @ _turn(roll) @ lean @ _turn(spin))


def _turn(angle: float) -> Pixels:
    return np.array([[cos(angle), -sin(angle), 0], [sin(angle), cos(angle), 0], [0, 0, 1]])


class Stage:
    def __init__(self, props: Props, size: int, card_px: float, rng: Random, most_tilt: float = 50) -> None:
        self.props, self.size, self.card_px, self.rng = props, size, card_px, rng
        self.view, self.reach = _view(size, card_px, most_tilt, rng), size / card_px / 2
        self.deck = props.decks.take(rng)
        self.cards: list[Laid] = []
        self.canvas = self._table()
        if rng.random() < 0.15:  # The table's edge, or a mat.
            edge = np.zeros((size, size), np.uint8)
            cv2.fillConvexPoly(edge, self._anywhere(self.reach * 2, self.reach * 3).astype(np.int32), 255)
            cv2.copyTo(self._table(), edge, self.canvas)
        self.canvas = cv2.cvtColor(self.canvas, cv2.COLOR_BGR2BGRA)
        # Often no shadow at all: on a real pile the top card's edge is white on white.
        self.shadow = rng.choice([0, 0.08, 0.18, 0.3, 0.55]) * rng.uniform(0.6, 1.2)
        self.shadow_px = rng.gauss(0, card_px / 130), rng.gauss(0, card_px / 130)
        self.rim = None
        if rng.random() < 0.05:  # Dark-edged cards, or cards in sleeves.
            self.rim = Sprite(flat(44, 64, hsv(rng.random(), rng.random(), rng.random() ** 3)), rounded_mask(44, 64, 2))

    def _table(self) -> Pixels:
        texture, rng = self.props.tables.take(self.rng), self.rng
        seen = turned_rectangle(192, 192, *(self.size * rng.uniform(0.35, 1.2),) * 2, rng.uniform(0, 2 * pi))
        matrix = homography(seen, rectangle(self.size, self.size))[:2]
        return cv2.warpAffine(texture, matrix, (self.size, self.size), borderMode=cv2.BORDER_REFLECT)

    def _anywhere(self, width: float, length: float) -> Quad:
        x, y = (self.rng.uniform(-self.reach, self.reach) for _ in range(2))
        return project(turned_rectangle(x, y, width, length, self.rng.uniform(0, 2 * pi)), self.view)

    def put_clutter(self) -> Quad:
        sprite, length = self.props.clutter.take(self.rng), self.rng.uniform(0.4, 1.6)
        height, width = sprite.levels[0].shape[:2]
        corners = self._anywhere(length * width / height, length)
        lay(self.canvas, sprite, corners, shadow=self.shadow, shadow_px=self.shadow_px)
        return corners

    def put_group(self, x: float, y: float, turn: float) -> None:
        rng, width = self.rng, 1 / self.deck.aspect
        face_down = rng.choice([0.0] * 14 + [0.3, 0.7, 1.0])
        for dx, dy, twist in any_layout(rng, width):
            at = x + dx * cos(turn) - dy * sin(turn), y + dx * sin(turn) + dy * cos(turn)
            outline = turned_rectangle(*at, width, 1, turn + twist + pi * rng.randrange(2))
            corners = project(outline, self.view)
            if not cv2.isContourConvex(corners) or share_inside(corners, rectangle(self.size, self.size)) < 0.02:
                continue
            self._put_card(None if rng.random() < face_down else rng.choice(self.props.faces), corners)

    def _put_card(self, card: Card | None, corners: Quad) -> None:
        cover = corners
        if self.rim:
            cover = enlarged(corners, 1.11)
            lay(self.canvas, self.rim, cover)
        brightness = 1 - abs(self.rng.gauss(0, 0.02))
        sprite = self.deck.sprite(card)
        lay(self.canvas, sprite, corners, shadow=self.shadow, shadow_px=self.shadow_px, brightness=brightness)
        for under in self.cards:
            under.under_cards = max(under.under_cards, share_inside(under.corners_px, cover))
        index = LETTERINGS[self.deck.letters].get(card.rank, "") if card else ""
        outside = 1 - share_inside(corners, rectangle(self.size, self.size))
        self.cards.append(Laid(card, index, corners, outside=outside))

    def put_arm(self) -> None:
        rng, footprint = self.rng, np.zeros((self.size, self.size), np.uint8)
        x, y = self.cards[-1].corners_px.mean(axis=0) if self.cards else (self.size / 2, self.size / 2)
        way, short = rng.uniform(0, 2 * pi), self.card_px * rng.choice([rng.uniform(0.1, 0.7), rng.uniform(-1.8, 0.6)])
        corners = arm_corners(
            x - sin(way) * short, y + cos(way) * short, way, self.card_px / CARD_MM * rng.uniform(0.8, 1.3)
        )
        shadow_px = rng.gauss(0, self.card_px / 25), rng.gauss(0, self.card_px / 25)
        arm = self.props.arms.take(rng)
        lay(self.canvas, arm, corners, shadow=rng.uniform(0, 0.45), shadow_px=shadow_px, footprint=footprint)
        for laid in self.cards:
            hidden = cv2.warpPerspective(footprint, homography(laid.corners_px, rectangle(12, 16)), (12, 16))
            laid.under_hand = float(hidden.mean()) / 255


def make_scene(props: Props, size: int, card_px: float, rng: Random, *, groups: int = 1, stray: float = 0) -> Scene:
    """A square picture of so many groups of cards. The last lies within `stray` card lengths of the middle."""
    stage = Stage(props, size, card_px, rng)
    clutter = [stage.put_clutter() for _ in range(rng.choice([0, 0, 0, 1, 2] if groups else [0, 1, 1, 1, 2]))]
    for _ in range(groups - 1):
        stage.put_group(rng.uniform(-1, 1) * stage.reach, rng.uniform(-1, 1) * stage.reach, rng.gauss(0, 0.8))
    if groups:
        stage.put_group(rng.uniform(-stray, stray), rng.uniform(-stray, stray), 0)
    if rng.random() < 0.2:
        stage.put_arm()
    return Scene(photograph(cv2.cvtColor(stage.canvas, cv2.COLOR_BGRA2BGR), card_px, rng), stage.cards, clutter)
