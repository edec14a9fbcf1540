"""Draws the simulated table as an overhead camera would see it."""

from math import cos, sin
from random import Random

import cv2
import numpy as np

from cardref.sim.game import Game
from cardref.sim.things import CARD_MM, Arm, Lying, Point
from referee.cards import Card
from vision.geometry import Pixels, turned_rectangle
from vision.synth.decks import Style, drawn_deck
from vision.synth.hands import arm_corners, draw_arm
from vision.synth.paint import Colour, Sprite, flat, lay, rounded_mask, shade
from vision.synth.tables import cloth, wood

WIDTH, HEIGHT = 1280, 720
_PX_PER_MM = WIDTH / 780
_OUTFITS = {"north": ((150, 182, 232), (120, 70, 45)), "south": ((100, 135, 190), (50, 55, 150))}
_BUTTONS = {"north": (215, 130, 40), "south": (50, 70, 225)}
_FINGERS_PAST_CENTRE_MM = 18


def _px(at: Point) -> tuple[float, float]:
    return WIDTH / 2 + at[0] * _PX_PER_MM, HEIGHT / 2 + at[1] * _PX_PER_MM


def _button(colour: Colour) -> Sprite:
    picture = flat(128, 128, (38, 36, 36))
    cv2.circle(picture, (64, 64), 54, (85, 82, 80), 2, cv2.LINE_AA)
    for radius in range(48, 0, -1):
        lift = (48 - radius) // 5
        cv2.circle(
            picture, (64 - lift, 64 - lift), radius, shade(colour, 1.2 - (radius / 48) ** 2 / 2), -1, cv2.LINE_AA
        )
    return Sprite(picture, rounded_mask(128, 128, 63))


def _table(rng: Random) -> Pixels:
    """Baize on a wooden table, under a lamp."""
    picture = wood(WIDTH, HEIGHT, (48, 86, 138), 0.09, rng)
    baize = rounded_mask(WIDTH - 28, HEIGHT - 28, 40)
    cv2.copyTo(cloth(WIDTH - 28, HEIGHT - 28, (78, 118, 40), 0.025, rng), baize, picture[14:-14, 14:-14])
    x, y = np.meshgrid(np.linspace(-1, 1, WIDTH), np.linspace(-1, 1, HEIGHT))
    lit = picture * (1.08 - 0.24 * x**2 - 0.14 * y**2)[..., None]
    return cv2.cvtColor(np.clip(lit, 0, 255).astype(np.uint8), cv2.COLOR_BGR2BGRA)


class Painter:
    def __init__(self) -> None:
        self._rng = Random(0)
        self._deck = drawn_deck(Style(paper=(236, 242, 246)))
        self._table = _table(self._rng)
        self._buttons = {seat: _button(colour) for seat, colour in _BUTTONS.items()}
        self._arms = {
            (seat, spread): draw_arm(skin, sleeve, 0.8 if spread else 0.15, self._rng)
            for seat, (skin, sleeve) in _OUTFITS.items()
            for spread in (False, True)
        }
        self._grain = np.random.default_rng(0).integers(0, 7, (HEIGHT + 32, WIDTH + 32, 3), np.uint8)
        self._at_rest: list[tuple[Lying, bool]] = []
        self._still_life = self._table

    def paint(self, game: Game) -> Pixels:
        heaps = [heap for side in game.sides.values() for heap in (side.pile, side.hand, *side.row)]
        at_rest = [(lying, heap.face_up) for heap in heaps for lying in heap.cards[0 if heap.face_up else -4 :]]
        if at_rest != self._at_rest:
            self._at_rest, self._still_life = at_rest, self._table.copy()
            for seat, side in game.sides.items():
                corners = turned_rectangle(*_px(side.button), *(56 * _PX_PER_MM,) * 2, 0)
                lay(self._still_life, self._buttons[seat], corners, shadow=0.45, shadow_px=(4, 5))
            for lying, face_up in at_rest:
                self._card(self._still_life, lying.card if face_up else None, lying.at, lying.radians, lifted=False)
        canvas = self._still_life.copy()
        for seat, side in game.sides.items():
            for arm in (side.playing_arm, side.slapping_arm):
                self._arm(canvas, arm, self._arms[seat, arm.spread], game.t)
        x, y = self._rng.randrange(32), self._rng.randrange(32)
        picture = cv2.cvtColor(canvas, cv2.COLOR_BGRA2BGR)
        return cv2.add(picture, self._grain[y : y + HEIGHT, x : x + WIDTH], picture)

    def _card(self, canvas: Pixels, card: Card | None, at: Point, radians: float, *, lifted: bool) -> None:
        width, length = (side * _PX_PER_MM * (1.04 if lifted else 1) for side in CARD_MM)
        corners = turned_rectangle(*_px(at), width, length, radians)
        lay(canvas, self._deck.sprite(card), corners, shadow=0.3, shadow_px=(6, 8) if lifted else (1, 1.4))

    def _arm(self, canvas: Pixels, arm: Arm, sprite: Sprite, t: float) -> None:
        (x, y), radians = arm.at(t), arm.radians(t)
        if arm.holding:
            self._card(canvas, arm.holding[-1] if arm.face_up else None, (x, y), arm.card_radians, lifted=True)
        past = _FINGERS_PAST_CENTRE_MM * (3 if arm.spread and arm.at(t) != arm.rest else 1)
        corners = arm_corners(*_px((x + past * sin(radians), y - past * cos(radians))), radians, _PX_PER_MM)
        thumb_inwards = corners if arm.spread else corners[[1, 0, 3, 2]]
        lay(canvas, sprite, thumb_inwards, shadow=0.28, shadow_px=(7, 9))
