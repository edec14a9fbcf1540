"""Works out from the whole of a film where the piles lie and the players sit, before it is refereed."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from hardware.cameras.frame import Frame
from referee.log import SEATS
from vision.eyes import Eyes
from vision.geometry import Pixels, turned_rectangle
from vision.tracking.channels import Channel
from vision.tracking.layout import Layout, Side, Spot, bearings
from vision.tracking.piles import ArmAxis, likeliest_pair, north_along, square_to
from vision.tracking.scene import IN_HAND, Scene
from vision.tracking.size import CardSize

_PLAINLY_A_CARD, _MOST_CARDS = 0.4, 24
_SAME_PILES = 0.5  # Card lengths between the middles of two pairs.
_CARD_WIDTH = 0.7


@dataclass(frozen=True)
class Survey:
    """`piles` are their middles, in a picture `width` across."""

    piles: Pixels
    card_px: float
    width: int

    def north(self, said: Side | None = None) -> Side:
        """As it was said, if a player sits there."""
        return north_along(square_to(*self.piles), [said] if said else [])

    def layout(self, north: Side, width: int) -> Layout:
        scale, rightwards = width / self.width, bearings(north)[1]
        piles, length = sorted(self.piles * scale, key=lambda pile: -pile @ rightwards), self.card_px * scale
        return tuple(
            Spot(seat, None, turned_rectangle(x, y, _CARD_WIDTH * length, length, 0))
            for seat, (x, y) in zip(SEATS, piles, strict=True)
        )


def survey(frames: Iterable[Frame], eyes: Eyes, *, rows: bool) -> Survey | None:
    """Each frame names the two cards that look most like the piles, and the spot that is named most often wins."""
    size, arms, seen, scene, width = CardSize(eyes, None), ArmAxis(), [], None, 0
    for frame in frames:
        size.seek(frame.picture, frame.t)
        if size.px:
            scene, width = scene or Scene(eyes.segmenter, frame.picture.shape, size.px), frame.picture.shape[1]
            scene.update(frame.picture)
            arms.see(scene)
            seen.append(_lying_face_up(scene))
    if not size.px:
        return None
    pairs = [cards[list(pair.numbers)] for cards in seen if (pair := likeliest_pair(cards, size.px, arms, rows=rows))]
    if not pairs:
        return None
    middles = np.mean(pairs, axis=1)
    alike = np.linalg.norm(middles[:, None] - middles, axis=2) < _SAME_PILES * size.px
    named = np.array(pairs)[alike[alike.sum(axis=1).argmax()]]
    ends = named[0, 1] - named[0, 0]
    piles = np.median([pair if (pair[1] - pair[0]) @ ends > 0 else pair[::-1] for pair in named], axis=0)
    return Survey(piles, size.px, width)


def _lying_face_up(scene: Scene) -> Pixels:
    centres = []
    for detection in scene.detections()[:_MOST_CARDS]:
        shares = scene.shares(scene.region(detection.corners_px))
        if detection.score > _PLAINLY_A_CARD and shares[Channel.FACE] > max(0.5, 2 * shares[IN_HAND]):
            centres.append(detection.corners_px.mean(axis=0))
    return np.array(centres).reshape(-1, 2)
