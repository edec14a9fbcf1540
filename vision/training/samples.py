"""Scenes turned into what each model is shown and should answer."""

from dataclasses import dataclass
from math import pi
from random import Random

import cv2
import numpy as np

from referee.cards import JOKER, SUITS
from vision.geometry import Pixels, Quad, homography, project, share_inside, sides, turned_rectangle
from vision.recognition.crops import CARD_IN_CROP, Kind, straighten
from vision.recognition.letters import INDICES
from vision.training.props import Props
from vision.training.scenes import Laid, Scene, make_scene

FINDER_PX = 192
UNKNOWN = -100  # PyTorch's losses skip this label.

# Between these shares a person could not say whether a card is covered, so neither answer is taught.
_CLEAR_OF_CARDS, _UNDER_CARDS = 0.003, 0.012
_CLEAR_OF_HAND, _UNDER_HAND = 0.16, 0.32


def finder_scene(props: Props, rng: Random) -> Scene:
    card_px = 42 * 3.5 ** rng.random()
    room = FINDER_PX / card_px
    groups = 0 if rng.random() < 0.04 else rng.randint(1, max(round(room * room / 4), 1))
    return make_scene(props, FINDER_PX, card_px, rng, groups=groups, stray=max(room / 2 - 0.55, 0.1))


def finder_sample(scene: Scene, rng: Random) -> tuple[Pixels, list[tuple[float, ...]]]:
    """The picture turned at random, and a box (x, y, width, height, radians) round each uncovered card."""
    pixels = scene.pixels
    outlines = [
        laid.corners_px
        for laid in scene.cards
        if laid.card and laid.under_cards < 0.02 and laid.under_hand < 0.24 and laid.outside < 0.1
    ]
    for _ in range(rng.randrange(4)):
        pixels = cv2.rotate(pixels, cv2.ROTATE_90_CLOCKWISE)
        outlines = [np.stack([FINDER_PX - 1 - quad[:, 1], quad[:, 0]], axis=1) for quad in outlines]
    return pixels, [(*(np.array(box[:4]) / FINDER_PX), box[4]) for box in map(_box, outlines)]


def _box(quad: Quad) -> tuple[float, ...]:
    along = quad[2] + quad[3] - quad[0] - quad[1]
    width, length = sides(quad)
    return (*quad.mean(axis=0), length, width, (np.arctan2(along[1], along[0]) + pi / 4) % pi - pi / 4)


def reader_scene(props: Props, rng: Random) -> Scene:
    card_px = rng.uniform(52, 100) if rng.random() < 0.4 else rng.uniform(100, 175)
    groups = 0 if rng.random() < 0.06 else 1
    return make_scene(props, int(card_px * rng.uniform(1.35, 1.8)), card_px, rng, groups=groups)


@dataclass
class ReaderSample:
    crop: Pixels
    kind: int = Kind.NOT_A_CARD
    index: int = UNKNOWN
    suit: int = UNKNOWN
    figure: int = UNKNOWN
    corners_in_crop: Quad | None = None


def kind_of(laid: Laid) -> int:
    if laid.under_cards > _UNDER_CARDS or laid.under_hand > _UNDER_HAND:
        return Kind.COVERED if laid.card else UNKNOWN
    if laid.under_cards > _CLEAR_OF_CARDS or laid.under_hand > _CLEAR_OF_HAND:
        return UNKNOWN
    return Kind.BACK if laid.card is None else Kind.JOKER if laid.card == JOKER else Kind.FACE


def roughly(corners: Quad, rng: Random) -> Quad:
    """The corners as the finder gives them, or as the reader does after a look."""
    length = sides(corners)[1]
    if rng.random() < 0.66:
        error = length * rng.uniform(0.004, 0.022)
        return np.asarray(corners + np.array([rng.gauss(0, error) for _ in range(8)]).reshape(4, 2), np.float32)
    x, y, length, width, angle = _box(corners)
    loose = rng.uniform(0.3, 1.3)
    x, y = (at + rng.gauss(0, length * 0.04 * loose) for at in (x, y))
    width, length = (side * (1 + rng.gauss(0.01, 0.07 * loose)) for side in (width, length))
    box = turned_rectangle(x, y, width, length, angle + pi / 2 + rng.gauss(0, 0.12 * loose))
    return min(box, box[[2, 3, 0, 1]], key=lambda quad: float(np.abs(quad - corners).sum()))


def _no_card(scene: Scene, rng: Random) -> ReaderSample:
    """Clutter, bare table, a gap between cards, or a card taken sideways."""
    size = len(scene.pixels)
    for _ in range(6):
        if scene.cards and rng.random() < 0.3:
            sideways = roughly(scene.cards[-1].corners_px, rng)[[1, 2, 3, 0]]
            return ReaderSample(straighten(scene.pixels, sideways))
        length = size * rng.uniform(0.25, 0.9)
        x, y = (size * rng.uniform(0.25, 0.75) for _ in range(2))
        box = turned_rectangle(x, y, length / 1.45, length, rng.uniform(0, pi))
        if scene.clutter and rng.random() < 0.7:
            box = roughly(scene.clutter[-1], rng)
        fits = (min(share_inside(box, laid.corners_px), share_inside(laid.corners_px, box)) for laid in scene.cards)
        if max(fits, default=0) < 0.55:
            return ReaderSample(straighten(scene.pixels, box))
    return ReaderSample(straighten(scene.pixels, box), kind=UNKNOWN)


def reader_sample(scene: Scene, rng: Random) -> ReaderSample:
    candidates = [laid for laid in scene.cards if laid.outside < 0.12 and laid.under_cards < 0.6]
    if not candidates or rng.random() < 0.05:
        return _no_card(scene, rng)
    laid = rng.choice(candidates)
    corners = laid.corners_px[[2, 3, 0, 1]] if rng.random() < 0.5 else laid.corners_px
    box = roughly(corners, rng)
    sample = ReaderSample(straighten(scene.pixels, box), kind_of(laid))
    if laid.under_hand < 0.5:
        sample.corners_in_crop = project(corners, homography(box, CARD_IN_CROP))
    if laid.card and laid.index and laid.under_cards + laid.under_hand < 0.33:
        sample.index, sample.suit = INDICES.index(laid.index), SUITS.index(laid.card.suit)
        sample.figure = "JQK".index(laid.card.rank) if laid.card.rank in "JQK" else UNKNOWN
    return sample
