"""Where a game's zones lie in the picture, and the picture with all else masked."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from referee.zoned.zones import Zone
from vision.geometry import Pixels, sides
from vision.picture import Picture, masked
from vision.tracking.layout import Layout, Side, bearings

_CARDS_ACROSS = 5  # Lengths, over the short side of a picture from the height that the manual asks for.


@dataclass(frozen=True)
class Plan:
    """`middle_px` is the middle of the table, and `card_px` a card's length there."""

    middle_px: tuple[float, float]
    card_px: float
    north: Side

    @classmethod
    def of(cls, pixels: Picture, north: Side, layout: Layout | None) -> Self:
        """The set-up page has measured the table, if its ten cards were laid out."""
        height, width = pixels.shape[:2]
        if not (piles := [spot.corners_px for spot in layout or () if spot.place is None]):
            return cls((width / 2, height / 2), min(width, height) / _CARDS_ACROSS, north)
        x, y = np.mean(piles, axis=(0, 1)).tolist()
        return cls((x, y), float(np.mean([sides(pile)[1] for pile in piles])), north)

    def outline_px(self, zone: Zone) -> Pixels:
        return np.asarray(np.array(zone.outline) @ bearings(self.north) * self.card_px + self.middle_px, np.float32)

    def masked(self, pixels: Picture, zones: Iterable[Zone]) -> Pixels:
        return masked(pixels, map(self.outline_px, zones))
