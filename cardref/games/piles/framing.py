"""What the evidence pictures of two centre piles show."""

import numpy as np

from cardref.games.piles.strip import only_the_strip
from cardref.storage.recording.recording import Framing
from cardref.storage.recording.stills import Of, crop
from referee.log import Sighting
from vision.geometry import Pixels, Quad
from vision.picture import Picture


class PileFraming(Framing):
    """`piles` are where each was last seen. With `strip_only`, all but they and the table between them is masked."""

    whole: Of = "both"

    def __init__(self, *, strip_only: bool = False) -> None:
        self.piles: dict[str, Quad] = {}
        self._strip_only = strip_only

    def subject(self, sighting: Sighting) -> Of | None:
        if sighting.place is not None or not sighting.outline_px:
            return None
        self.piles[sighting.zone] = np.array(sighting.outline_px, np.float32)
        return sighting.seat if sighting.card else None

    def crop(self, pixels: Picture, of: Of) -> Pixels:
        piles = [pile for seat, pile in self.piles.items() if of in (seat, self.whole)]
        return crop(only_the_strip(pixels, piles) if self._strip_only else pixels, piles)
