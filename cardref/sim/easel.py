"""Draws cards and arms on a table, as an overhead camera would see them."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import dist
from random import Random

import cv2
import numpy as np

from cardref.sim.arms import Arm, Layer
from cardref.sim.conditions import Conditions
from cardref.sim.lens import Lens
from cardref.sim.props import PROPS, button
from cardref.sim.scene import CARD_MM, Point, Scene
from cardref.sim.stamps import Look, Stamper
from cardref.sim.surfaces import FOR_TUNING, KEPT_OUT, SIZE_PX
from cardref.sim.things import Lying, Path
from referee.cards import Card
from vision.geometry import Pixels, Quad, homography, project, rectangle, turned_rectangle
from vision.synth.decks import Deck
from vision.synth.paint import Colour, Sprite, lay, rounded_mask
from vision.synth.tables import cloth, wood

_TABLE_MM, _TABLE_PX, _BORDER_PX = (975, 634), (1600, 1040), 174
_SHADOW_PX = 8
_PROP_CLEARS_MM = 135

Buttons = Iterable[tuple[Point, Colour]]


@cache
def _baize() -> Pixels:
    """On a wooden table, under a lamp."""
    rng, (width, height), edge = Random(0), _TABLE_PX, _BORDER_PX
    picture = wood(width, height, (48, 86, 138), 0.09, rng)
    size = width - 2 * edge, height - 2 * edge
    cv2.copyTo(cloth(*size, (78, 118, 40), 0.025, rng), rounded_mask(*size, 40), picture[edge:-edge, edge:-edge])
    x, y = np.meshgrid(np.linspace(-1.25, 1.25, width), np.linspace(-1.44, 1.44, height))
    lit = picture * (1.08 - 0.24 * x**2 - 0.14 * y**2)[..., None]
    return cv2.cvtColor(np.clip(lit, 0, 255).astype(np.uint8), cv2.COLOR_BGR2BGRA)


def easel_for(conditions: Conditions, lens: Lens, deck: Deck, buttons: Buttons, in_use: Sequence[Point]) -> "Easel":
    """Mugs and phones keep clear of the spots `in_use`."""
    if conditions.scene:
        return _SceneEasel(lens, deck, buttons, conditions.exposure_s, conditions.scene, in_use)
    return Easel(lens, deck, buttons, conditions.exposure_s)


class Easel:
    """Keeps a picture of everything that lies still, and draws only what moves anew for each frame."""

    def __init__(self, lens: Lens, deck: Deck, buttons: Buttons, exposure_s: float) -> None:
        self._lens, self._deck, self._buttons, self._exposure_s = lens, deck, list(buttons), exposure_s
        self._t, self._view = 0.0, np.zeros((3, 3))
        self._bare: Pixels = np.zeros((*lens.size[::-1], 4), np.uint8)
        self._still_life = self._bare
        self._at_rest: dict[tuple[Lying, Path], tuple[Card | None, Quad]] = {}

    def paint(
        self,
        t: float,
        still: list[tuple[Lying, bool]],
        sliding: list[tuple[Lying, bool]],
        arms: Sequence[Arm],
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
        self._arms(canvas, arms)
        return canvas

    def _table(self, view: Pixels) -> Pixels:
        table = project(turned_rectangle(0, 0, *_TABLE_MM, 0), view)
        matrix = homography(rectangle(*_TABLE_PX), table)
        return cv2.warpPerspective(_baize(), matrix, self._lens.size, borderMode=cv2.BORDER_REFLECT)

    def _clear(self, view: Pixels) -> None:
        self._view, self._at_rest, self._bare = view, {}, self._table(view)
        for at, colour in self._buttons:
            corners = project(turned_rectangle(*at, 56, 56, 0), view)
            lay(self._bare, button(colour), corners, shadow=0.45, shadow_px=(4, 5))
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

    def _arms(self, canvas: Pixels, arms: Sequence[Arm]) -> None:
        for arm in arms:
            for layer in arm.layers(self._t):
                sprite = layer.sprite or self._deck.sprite(layer.card)
                self._moving(canvas, sprite, layer.corners, arm.path, (7, 9) if layer.sprite else (6, 8))

    def _streak(self, path: Path) -> Point:
        start, end = project(np.array([path.at(self._t - self._exposure_s), path.at(self._t)]), self._view)
        x, y = end - start
        return x, y

    def _moving(self, canvas: Pixels, sprite: Sprite, corners: Quad, path: Path, shadow_px: Point) -> None:
        corners_px = project(corners, self._view)
        lay(canvas, sprite, corners_px, shadow=0.29, shadow_px=shadow_px, streak_px=self._streak(path))


class _SceneEasel(Easel):
    """A varied table. What is lifted is brighter, and its shadow falls further off."""

    def __init__(
        self, lens: Lens, deck: Deck, buttons: Buttons, exposure_s: float, scene: Scene, in_use: Sequence[Point]
    ) -> None:
        super().__init__(lens, deck, buttons, exposure_s)
        rng = Random(f"furniture {scene.seed}")
        self._light, self._px_per_mm, self._stamper = scene.light, scene.framing.card_px / CARD_MM[1], Stamper()
        self._surface = cv2.cvtColor((FOR_TUNING | KEPT_OUT)[scene.surface](rng), cv2.COLOR_BGR2BGRA)
        self._surface_radians = rng.choice([0, np.pi / 2, rng.uniform(0, np.pi)])
        self._props: list[tuple[Sprite, Quad]] = []
        taken = [*in_use, *(at for at, _ in self._buttons)]
        for draw, size in (PROPS[name] for name in scene.props):
            spots = ((rng.uniform(-500, 500), rng.uniform(-400, 400)) for _ in range(300))
            free = (at for at in spots if min(dist(at, other) for other in taken) > _PROP_CLEARS_MM)
            if at := next((at for at in free if scene.framing.shows(np.array([at]) * 0.9)), None):
                self._props.append((draw(rng), turned_rectangle(*at, *size, rng.uniform(0, 2 * np.pi))))
                taken.append(at)

    def _table(self, view: Pixels) -> Pixels:
        side_mm = SIZE_PX / max(self._px_per_mm, 1.1)
        outline = project(turned_rectangle(0, 0, side_mm, side_mm, self._surface_radians), view)
        matrix = homography(rectangle(SIZE_PX, SIZE_PX), outline)
        picture = cv2.warpPerspective(self._surface, matrix, self._lens.size, borderMode=cv2.BORDER_REFLECT)
        for sprite, corners in self._props:
            Stamper().lay(picture, sprite, project(corners, view), self._look(Layer(corners, sprite), (0, 0)))
        return picture

    def _arms(self, canvas: Pixels, arms: Sequence[Arm]) -> None:
        self._stamper.next_frame()
        for arm in arms:
            x, y = self._streak(arm.path)
            for layer in arm.layers(self._t):
                sprite = layer.sprite or self._deck.sprite(layer.card)
                look = self._look(layer, (round(x), round(y)))
                self._stamper.lay(canvas, sprite, project(layer.corners, self._view), look)

    def _look(self, layer: Layer, streak_px: Point) -> Look:
        light = self._light
        above = layer.height + (0.35 if layer.sprite else 0.04)  # A hand is thick, and a card is not.
        x, y = (round(shift * above * self._px_per_mm) for shift in light.shadow_mm)
        blur = round(light.shadow_blur_mm * min(above + 0.2, 1) * self._px_per_mm) + 2
        shadow = light.shadow / 2 if layer.kept else light.shadow
        return Look(round(1 + light.glow * layer.height, 2), shadow, (x, y), blur, streak_px)
