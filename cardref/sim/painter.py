"""Draws the simulated table as an overhead camera would see it."""

from collections.abc import Iterable
from functools import cache
from random import Random

import cv2
import numpy as np

from cardref.sim.game import Game
from cardref.sim.lens import HEIGHT, WIDTH, Lens
from cardref.sim.things import Arm, Lying, Path, Point
from referee.cards import Card
from vision.geometry import Pixels, Quad, homography, project, rectangle, turned_rectangle
from vision.synth.decks import Deck, Style, drawn_deck
from vision.synth.hands import draw_arm
from vision.synth.paint import Colour, Sprite, flat, lay, rounded_mask, shade
from vision.synth.tables import cloth, wood

_OUTFITS: dict[str, tuple[Colour, Colour | None]] = {
    "north": ((150, 182, 232), (120, 70, 45)),
    "south": ((100, 135, 190), (50, 55, 150)),
    "east": ((62, 88, 135), (190, 190, 185)),
    "west": ((165, 190, 235), None),
}
_BUTTONS = {"north": (215, 130, 40), "south": (50, 70, 225)}
_TABLE_MM, _TABLE_PX, _BORDER_PX = (975, 634), (1600, 1040), 174
_SHADOW_PX = 8


@cache
def arm_sprite(seat: str, *, right: bool) -> Sprite:
    return draw_arm(*_OUTFITS[seat], 0.6 if right else 0.15, Random(seat))


@cache
def plain_deck() -> Deck:
    return drawn_deck(Style(paper=(236, 242, 246)))


def _button(colour: Colour) -> Sprite:
    picture = flat(128, 128, (38, 36, 36))
    cv2.circle(picture, (64, 64), 54, (85, 82, 80), 2, cv2.LINE_AA)
    for radius in range(48, 0, -1):
        lift = (48 - radius) // 5
        cv2.circle(
            picture, (64 - lift, 64 - lift), radius, shade(colour, 1.2 - (radius / 48) ** 2 / 2), -1, cv2.LINE_AA
        )
    return Sprite(picture, rounded_mask(128, 128, 63))


@cache
def _table() -> Pixels:
    """Baize on a wooden table, under a lamp."""
    rng, (width, height), edge = Random(0), _TABLE_PX, _BORDER_PX
    picture = wood(width, height, (48, 86, 138), 0.09, rng)
    size = width - 2 * edge, height - 2 * edge
    cv2.copyTo(cloth(*size, (78, 118, 40), 0.025, rng), rounded_mask(*size, 40), picture[edge:-edge, edge:-edge])
    x, y = np.meshgrid(np.linspace(-1.25, 1.25, width), np.linspace(-1.44, 1.44, height))
    lit = picture * (1.08 - 0.24 * x**2 - 0.14 * y**2)[..., None]
    return cv2.cvtColor(np.clip(lit, 0, 255).astype(np.uint8), cv2.COLOR_BGR2BGRA)


class Easel:
    """Keeps a picture of everything that lies still, and draws only what moves anew for each frame."""

    def __init__(self, lens: Lens, deck: Deck, buttons: Iterable[tuple[Point, Colour]], exposure_s: float) -> None:
        self._lens, self._deck, self._buttons, self._exposure_s = lens, deck, list(buttons), exposure_s
        self._t, self._view = 0.0, np.zeros((3, 3))
        self._bare: Pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
        self._still_life = self._bare
        self._at_rest: dict[tuple[Lying, Path], tuple[Card | None, Quad]] = {}

    def paint(
        self,
        t: float,
        still: list[tuple[Lying, bool]],
        sliding: list[tuple[Lying, bool]],
        arms: list[tuple[Arm, Sprite]],
    ) -> Pixels:
        """A canvas for the lens to develop. Cards come bottom first, each with whether it is face up."""
        self._t = t
        if not np.array_equal(view := self._lens.view(t), self._view):
            self._clear(view)
        self._settle(still)
        canvas = self._still_life.copy()
        for lying, face_up in sliding:
            card = self._deck.sprite(lying.card if face_up else None)
            self._moving(canvas, card, lying.corners(t), lying.path, (1, 1.4))
        for arm, sprite in arms:
            self._arm(canvas, arm, sprite)
        return canvas

    def _clear(self, view: Pixels) -> None:
        self._view, self._at_rest = view, {}
        table = project(turned_rectangle(0, 0, *_TABLE_MM, 0), view)
        matrix = homography(rectangle(*_TABLE_PX), table)
        self._bare = cv2.warpPerspective(_table(), matrix, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)
        for at, colour in self._buttons:
            corners = project(turned_rectangle(*at, 56, 56, 0), view)
            lay(self._bare, _button(colour), corners, shadow=0.45, shadow_px=(4, 5))
        self._still_life = self._bare.copy()

    def _settle(self, cards: list[tuple[Lying, bool]]) -> None:
        before = self._at_rest
        self._at_rest = {
            (lying, lying.path): before.get((lying, lying.path))
            or (lying.card if face_up else None, project(lying.corners(np.inf), self._view))
            for lying, face_up in cards
        }
        if list(self._at_rest)[: len(before)] == list(before):
            for card, corners in list(self._at_rest.values())[len(before) :]:
                lay(self._still_life, self._deck.sprite(card), corners, shadow=0.3, shadow_px=(1, 1.4))
            return
        changed = [(before | self._at_rest)[key][1] for key in before.keys() ^ self._at_rest.keys()]
        left, top = np.maximum(np.min(changed, axis=(0, 1)) - _SHADOW_PX, 0).astype(int)
        right, bottom = (np.max(changed, axis=(0, 1)) + _SHADOW_PX).astype(int)
        part = self._still_life[top:bottom, left:right]
        part[:] = self._bare[top:bottom, left:right]
        for card, corners in self._at_rest.values():
            shifted = corners - np.array([left, top], np.float32)
            lay(part, self._deck.sprite(card), shifted, shadow=0.3, shadow_px=(1, 1.4))

    def _arm(self, canvas: Pixels, arm: Arm, sprite: Sprite) -> None:
        if arm.holding:
            card = self._deck.sprite(arm.holding[-1] if arm.face_up else None)
            self._moving(canvas, card, arm.card_corners(self._t), arm.path, (6, 8))
        self._moving(canvas, sprite, arm.corners(self._t), arm.path, (7, 9))

    def _moving(
        self, canvas: Pixels, sprite: Sprite, corners: Quad, path: Path, shadow_px: tuple[float, float]
    ) -> None:
        t = self._t
        start, end = project(np.array([path.at(t - self._exposure_s), path.at(t)]), self._view)
        x, y = end - start
        lay(canvas, sprite, project(corners, self._view), shadow=0.29, shadow_px=shadow_px, streak_px=(x, y))


class Painter:
    """Draws a game of Stress."""

    def __init__(self, game: Game, lens: Lens, deck: Deck) -> None:
        self._game, self._lens = game, lens
        buttons = [(side.button, _BUTTONS[seat]) for seat, side in game.sides.items()]
        self._easel = Easel(lens, deck, buttons, game.conditions.exposure_s)

    def paint(self) -> Pixels:
        t, sides = self._game.t, self._game.sides.values()
        heaps = [heap for side in sides for heap in (side.pile, side.hand, *side.row)]
        cards = [(lying, heap.face_up) for heap in heaps for lying in heap.cards[0 if heap.face_up else -4 :]]
        cards.sort(key=lambda each: each[0].laid_at)
        sliding = [lying for heap in heaps for lying in heap.cards if t < lying.path.until <= heap.cards[-1].path.until]
        still = [(lying, face_up) for lying, face_up in cards if lying not in sliding]
        arms = [(arm, arm_sprite(side.seat, right=arm.right)) for side in sides for arm in (side.left, side.right)]
        return self._lens.develop(self._easel.paint(t, still, [(lying, True) for lying in sliding], arms), t)
