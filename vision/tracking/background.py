"""The background model. The segmenter can take an odd cloth or stone for arms or cards."""

import cv2
import numpy as np

from vision.geometry import Pixels
from vision.tracking.changes import changed, lit_like
from vision.tracking.channels import STRIDE, Channel
from vision.tracking.scene import ARMS, CARDS, Region, Scene

_SAME = 7  # A cell's mean difference in colour levels.
_SETTLED_S, _NO_ARM_RESTS_S = 1.0, 10.0
_EVERY_S = 0.5
_SOME = 0.3  # Of a cell.
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Background:
    """An arm has to arrive. What has lain still since it was first seen, and is no card, is table.

    It suits games whose hands come and go. In Speed they stay in view, and it made that game's figures worse.
    """

    def __init__(self, scene: Scene, t: float) -> None:
        self.scene, shape = scene, scene.moved.shape
        self._picture, self._learnt_at, self._moved_at = np.array(scene.small), t, np.full(shape, t)
        self._known, self._like_an_arm, self._showing, self._had_a_card = np.zeros((4, *shape), bool)

    def share_of(self, region: Region) -> float:
        """How much of it looks as the bare table did, whatever the segmenter says."""
        return float(self._showing[region.window][region.mask].sum()) / region.size

    def correct(self, t: float) -> None:
        """Makes table of the arms that look as the bare table did."""
        scene, cells = self.scene, self.scene.cells
        self._moved_at[scene.moved > 0] = t
        small = lit_like(np.asarray(scene.small), self._picture)
        self._showing = self._known & (changed(small, self._picture, _SAME) == 0)
        if t - self._learnt_at >= _EVERY_S:
            self._learn(cells, small, t)
        # A few cells of a real arm can match the table by chance, but not those round them too.
        no_arm = (self._showing & self._like_an_arm) | (cv2.erode(self._showing.view(np.uint8), _NEIGHBOURS) > 0)
        arms = cells[..., ARMS]
        wrong = no_arm & (arms > _SOME)
        cells[wrong, Channel.TABLE] += arms[wrong]
        cells[wrong, Channel.FOREARM : Channel.FACE] = arms[wrong] = 0
        scene.stirred |= wrong

    def _learn(self, cells: Pixels, small: Pixels, t: float) -> None:
        same, cards = self._showing, cells[..., CARDS]
        still_s, table = t - self._moved_at, cells[..., Channel.TABLE] > 1 - _SOME
        by_a_card = cv2.dilate((cards > _SOME).view(np.uint8), _NEIGHBOURS) > 0
        self._had_a_card = by_a_card | (self._had_a_card & ~table & ~same)
        new_table = (still_s >= _NO_ARM_RESTS_S) & ~self._had_a_card  # As after a knock to the camera.
        bare = (still_s >= _SETTLED_S) & ~by_a_card & (table | same | ~self._known | new_table)
        self._like_an_arm[bare] = (~table | (same & self._like_an_arm))[bare]
        mask = cv2.resize(bare.view(np.uint8), None, fx=STRIDE, fy=STRIDE, interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(small, mask, self._picture)
        self._known |= bare
        self._learnt_at = t
