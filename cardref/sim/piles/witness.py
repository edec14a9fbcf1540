"""Records what the simulated camera could have seen. It goes by geometry, and knows nothing of the referee."""

from collections import defaultdict
from dataclasses import dataclass
from math import dist

import numpy as np

from cardref.sim.piles.stage import PileStage
from cardref.sim.things import Heap, Lying, Path
from referee.cards import Card
from vision.geometry import Pixels, Quad, homography, project, rectangle

_POINTS = np.array([(x, y) for x in np.linspace(0.04, 0.96, 7) for y in np.linspace(0.03, 0.97, 9)], np.float32)
_UNIT = rectangle(1, 1)


@dataclass(frozen=True)
class Exposure:
    """When a played card lay at rest with no part of it covered."""

    frames_on_the_pile: list[float]
    in_its_row: bool


def _within(points: Pixels, corners: Quad, mask: Pixels | None = None) -> Pixels:
    spots = project(points, homography(corners, _UNIT))
    inside = np.asarray(((spots > 0) & (spots < 1)).all(axis=1))
    if mask is not None:
        columns, rows = (spots[inside] * (np.array(mask.shape[::-1]) - 1)).astype(int).T
        inside[inside] = mask[rows, columns] > 127
    return inside


def _near(heap: Heap, heaps: list[Heap]) -> list[Heap]:
    return [other for other in heaps if dist(other.home, heap.home) < 150]


class Witness:
    def __init__(self, game: PileStage) -> None:
        self._game = game
        self._on_a_pile: defaultdict[Lying, list[float]] = defaultdict(list)
        self._in_a_row: defaultdict[Card, list[float]] = defaultdict(list)
        self._points: dict[Heap, Pixels] = {}
        self._tops: dict[Heap, Path | None] = {}
        self._overlapped: dict[Heap, Pixels] = {}

    def shares_hidden(self) -> dict[Heap, float]:
        """For each pile and row place, how much of its top card, or of the bare place, is covered now."""
        game = self._game
        heaps = [heap for side in game.sides.values() for heap in (side.pile, *side.row)]
        heaps = [heap for heap in heaps if not game.in_a_hand(heap)]
        tops = {heap: heap.cards[-1].path if heap.cards else None for heap in heaps}
        for changed in (heap for heap in heaps if heap not in self._tops or tops[heap] is not self._tops[heap]):
            for heap in _near(changed, heaps):
                self._survey(heap, _near(heap, heaps))
        self._tops = tops
        points = np.concatenate([self._points[heap] for heap in heaps])
        hidden = np.concatenate([self._overlapped[heap] for heap in heaps])
        for layer in (layer for arm in game.arms for layer in arm.layers(game.t)):
            hidden |= _within(points, layer.corners, layer.sprite.levels[0][..., 3] if layer.sprite else None)
        return dict(zip(heaps, hidden.reshape(len(heaps), -1).mean(axis=1).tolist(), strict=True))

    def _survey(self, heap: Heap, heaps: list[Heap]) -> None:
        top = heap.cards[-1] if heap.cards else None
        corners = top.corners(np.inf) if top else heap.outline
        self._points[heap] = project(_POINTS, homography(_UNIT, corners))
        self._overlapped[heap] = np.zeros(len(_POINTS), bool)
        for lying in (lying for other in heaps if other is not heap for lying in other.cards):
            if top and lying.laid_at > top.laid_at:
                self._overlapped[heap] |= _within(self._points[heap], lying.corners(np.inf))

    def note_a_frame(self) -> None:
        game, piles = self._game, [side.pile for side in self._game.sides.values()]
        for heap, hidden in self.shares_hidden().items():
            if heap.cards and not hidden and (top := heap.cards[-1]).path.until <= game.t:
                (self._on_a_pile[top] if heap in piles else self._in_a_row[top.card]).append(game.t)

    def frames_of_matches(self) -> list[int]:
        return [len(self._on_a_pile[lying]) for lying in self._game.slapped_matches]

    def exposures(self) -> list[Exposure]:
        """One for each of the game's plays."""
        return [
            Exposure(self._on_a_pile[top], any(drawn_at <= t <= top.laid_at for t in self._in_a_row[top.card]))
            for top, drawn_at in self._game.played
        ]
