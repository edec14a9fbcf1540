"""Which arm holds a card, and whether its hand has let go."""

import numpy as np

from vision.geometry import Pixels, Quad, enlarged
from vision.tracking.channels import Channel
from vision.tracking.scene import ARMS, IN_HAND, Scene, Vector, ways_in

_GRASP = 1.45  # How far round a card the fingers that hold it are looked for.
_NO_TOUCH, _LOOSENED, _LEAVING = 0.025, 0.045, 0.1  # Shares of that.
_PART_OF_THE_HAND = 0.2


class Grip:
    """`way` points to the arm's shoulder, and `touch` is how much of its hand is on and round the card."""

    def __init__(self) -> None:
        self.way: Vector = np.zeros(2, np.float32)
        self.touch = self._to_leave = 0.0
        self._frames = 0

    def move_to(self, scene: Scene, corners_px: Quad) -> None:
        self.region = scene.region(enlarged(corners_px, _GRASP))
        self._firmest, self._hand, self._most = 0.0, np.zeros(len(self.region.numbers), np.float32), 0.0

    def feel(self, scene: Scene) -> None:
        cells, size = scene.under(self.region), self.region.size
        ways, hands = ways_in(cells), cells[:, Channel.HAND]
        # Other hands come to a card once it is down, so the first to be seen on it counts for most.
        self._frames += 1
        self.way = self.way + (cells[:, IN_HAND] + hands / 2) @ ways * (min(4 / self._frames, 1) ** 2 / size)
        own: Pixels = hands * (ways @ self.way >= 0)
        if (touching := sum(own.tolist())) > self._most:
            self._hand, self._most = own, touching
        elif touching > _PART_OF_THE_HAND * self._most:  # The rest of it may be under another arm.
            touching = sum(np.maximum(own, np.minimum(cells[:, ARMS], self._hand)).tolist())
        self.touch = touching / size
        self._firmest = max(self._firmest, self.touch)
        stir = scene.moved_cells(self.region) / size
        self._to_leave = (_LEAVING if self.touch > max(_LOOSENED, 0.8 * self._firmest) else self._to_leave) - stir

    @property
    def moved_off(self) -> bool:
        """The segmenter can lose sight of a hand that keeps still. One that really leaves is seen to move."""
        return self._to_leave <= 0

    @property
    def gone(self) -> bool:
        return self.touch < _NO_TOUCH

    @property
    def slight(self) -> bool:
        return self.touch < _LOOSENED

    def loosened(self, to: float) -> bool:
        """To this share of the most that it has been since the card last moved."""
        return self.touch < min(self._firmest - _LOOSENED, self._firmest * to)
