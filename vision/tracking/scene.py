"""What the segmenter makes of the table. It looks again only where the picture has changed."""

from dataclasses import dataclass
from functools import cached_property
from math import atan2, exp, pi

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, turned_rectangle
from vision.onnx_model import OnnxModel
from vision.recognition.finder import resized
from vision.tracking.changes import changed, lit_like
from vision.tracking.channels import CARD_PX, STRIDE, Channel

Window = tuple[slice, slice]
Vector = Pixels
"""(x, y) in the picture."""

DETAIL = 2
"""`Scene.relief` has so many pixels across for each of the segmenter's."""

_BLOCK = 32 // STRIDE  # The network takes whole blocks of so many cells.
_CONTEXT, _RIM = 4, 2  # Cells that it is shown round a change, and of those the outermost, which are not believed.
_MOVED, _DRIFTED = 9, 22  # A cell's mean change in colour levels: since the last frame, and since it was looked at.
_LEAST_SCORE = 0.3
_RELIEF_PX = 9
_COLOURS = 60


@dataclass(frozen=True)
class Region:
    """The cells under an outline."""

    window: Window
    mask: Pixels
    size: int


@dataclass(frozen=True, eq=False)
class Detection:
    centre: tuple[float, float]
    box: tuple[float, float, float]  # Its width, length and angle.
    score: float
    fresh: bool  # The picture has changed there.

    @cached_property
    def corners_px(self) -> Quad:
        """Most detections are of cards that have not moved, and nobody asks for theirs."""
        return turned_rectangle(*self.centre, *self.box)


class Scene:
    """`cells` has each `Channel`. `moved` marks those that differ from the last frame, and `stirred` those renewed.

    `small` is the frame as the segmenter gets it.
    """

    def __init__(self, model: OnnxModel, shape: tuple[int, ...], card_px: float) -> None:
        self._model, self.card_px = model, card_px
        rows, columns = (max(round(side * CARD_PX / card_px / STRIDE), _BLOCK) for side in shape[:2])
        self._cells_per_px = np.array([columns / shape[1], rows / shape[0]], np.float32)
        self.cells = np.zeros((rows, columns, len(Channel)), np.float32)
        self.stirred = np.ones((rows, columns), np.uint8)
        self.moved = np.zeros_like(self.stirred)
        self.relief: Pixels = np.zeros((0, 0), np.uint8)
        self.small: Pixels | None = None
        self._looked_at = np.zeros((rows * STRIDE, columns * STRIDE, 3), np.uint8)
        self._due = np.ones((rows, columns), np.uint8)

    def update(self, pixels: Pixels, focus: Quad | None = None) -> None:
        """Changes outside `focus` wait for a frame without one."""
        rows, columns = self.stirred.shape
        detailed = resized(pixels, columns * STRIDE * DETAIL, rows * STRIDE * DETAIL)
        grey = cv2.extractChannel(detailed, 1)  # In green, red pips are as dark as black ones.
        self.relief = cv2.divide(grey, cv2.blur(grey, (_RELIEF_PX, _RELIEF_PX)), scale=128)
        small = cv2.resize(detailed, None, fx=1 / DETAIL, fy=1 / DETAIL, interpolation=cv2.INTER_AREA)
        if self.small is not None:
            self.moved = changed(lit_like(small, self.small), self.small, _MOVED)
            self._due |= self.moved | changed(lit_like(small, self._looked_at), self._looked_at, _DRIFTED)
        self.small, self.stirred = small, np.zeros_like(self._due)
        in_focus = np.s_[:, :] if focus is None else self.region(focus).window
        self.stirred[in_focus] = self._due[in_focus]
        self._due[in_focus] = 0
        for window in _windows(self.stirred):
            self._look(small, window)

    def _look(self, small: Pixels, window: Window) -> None:
        (top, bottom), (left, right) = (
            _in_blocks(span, most) for span, most in zip(window, self.stirred.shape, strict=True)
        )
        part = small[top * STRIDE : bottom * STRIDE, left * STRIDE : right * STRIDE]
        down, across = (bottom - top) * STRIDE - part.shape[0], (right - left) * STRIDE - part.shape[1]
        cells = self._model(cv2.copyMakeBorder(part, 0, down, 0, across, cv2.BORDER_REPLICATE)[None])[0][0]
        rows, columns = (
            slice(max(span.start - _CONTEXT + _RIM, 0), min(span.stop + _CONTEXT - _RIM, most))
            for span, most in zip(window, self.stirred.shape, strict=True)
        )
        self.cells[rows, columns] = cells[
            rows.start - top : rows.stop - top, columns.start - left : columns.stop - left
        ]
        in_px = np.s_[rows.start * STRIDE : rows.stop * STRIDE, columns.start * STRIDE : columns.stop * STRIDE]
        self._looked_at[in_px] = small[in_px]

    def in_cells(self, points_px: Pixels) -> Pixels:
        return np.asarray(points_px * self._cells_per_px)

    def region(self, outline_px: Pixels) -> Region:
        rows, columns = self.stirred.shape
        corners = self.in_cells(outline_px)
        xs, ys = corners.T.tolist()  # Four numbers are quicker without numpy.
        left, top = int(min(max(min(xs), 0), columns - 1)), int(min(max(min(ys), 0), rows - 1))
        right, bottom = int(min(max(max(xs) + 1, left + 1), columns)), int(min(max(max(ys) + 1, top + 1), rows))
        middle = np.add.reduce(corners) / len(corners)
        inset = corners - np.sign(corners - middle) * 0.35 - (left + 0.5, top + 0.5)  # It draws the edge.
        mask = cv2.fillConvexPoly(
            np.zeros((bottom - top, right - left), np.uint8), (inset * 16).astype(np.int32), 1, shift=4
        )
        return Region(np.s_[top:bottom, left:right], mask.astype(bool), max(cv2.countNonZero(mask), 1))

    def under(self, region: Region) -> Pixels:
        """A row of channels for each cell."""
        return np.asarray(self.cells[region.window][region.mask])

    def renew(self, region: Region) -> None:
        """Look there again in the next frame. In another window, the network may see it better."""
        self._due[region.window] = 1

    def table_share(self, region: Region) -> float:
        """The share that shows table. A blurred arm can pass for a patterned cloth, but it does not keep still."""
        table = self.cells[region.window][..., Channel.TABLE]
        return float(table[region.mask & (self.moved[region.window] == 0)].sum()) / region.size

    def table_colours(self, region: Region) -> Pixels:
        """Of a few of the cells that show table, as logarithms, in which a shadow moves all three alike."""
        colours = self._looked_at[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE][region.window]
        colours = colours[region.mask & (self.cells[region.window][..., Channel.TABLE] > 0.9)]
        return np.asarray(np.log(colours[:: len(colours) // _COLOURS + 1] + np.float32(12)))

    def stirs(self, region: Region) -> bool:
        return bool(np.count_nonzero(self.stirred[region.window]))

    def detections(self) -> list[Detection]:
        centres = np.ascontiguousarray(self.cells[..., Channel.CENTRE])
        peaks = (centres >= np.maximum(cv2.dilate(centres, np.ones((3, 3), np.uint8)), _LEAST_SCORE)).nonzero()
        found, (across, down) = [], (1 / self._cells_per_px).tolist()
        for row, column in zip(peaks[0].tolist(), peaks[1].tolist(), strict=True):
            score, dx, dy, cos_2, sin_2, length, width = self.cells[row, column, Channel.CENTRE :].tolist()
            x, y, unit = (column + 0.5 + dx) * across, (row + 0.5 + dy) * down, CARD_PX / STRIDE * across
            box = exp(width) * unit, exp(length) * unit, atan2(sin_2, cos_2) / 2 + pi / 2
            fresh = np.count_nonzero(self.stirred[max(row - 2, 0) : row + 3, max(column - 2, 0) : column + 3])
            found.append(Detection((x, y), box, score, bool(fresh)))
        return sorted(found, key=lambda detection: -detection.score)


def arms_in(cells: Pixels) -> Pixels:
    return np.asarray(cells[..., Channel.FOREARM] + cells[..., Channel.HAND])


def held_in(cells: Pixels) -> Pixels:
    return np.asarray((cells[..., Channel.FACE] + cells[..., Channel.BACK]) * cells[..., Channel.HELD])


def ways_in(cells: Pixels) -> Pixels:
    return cells[..., Channel.ARM_X : Channel.CENTRE]


def _windows(stirred: Pixels) -> list[Window]:
    """Round each group of changes, or round them all if that is less to look at."""
    grown = cv2.dilate(stirred, np.ones((_BLOCK + 1, _BLOCK + 1), np.uint8))
    boxes = []
    for outline in cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, across, down = cv2.boundingRect(outline)
        x, y, across, down = cv2.boundingRect(stirred[top : top + down, left : left + across])
        boxes.append((left + x, top + y, across, down))

    def cost(box: tuple[int, ...]) -> int:
        return (box[2] + 3 * _CONTEXT) * (box[3] + 3 * _CONTEXT)

    whole = tuple(cv2.boundingRect(stirred))
    return [
        np.s_[y : y + down, x : x + across]
        for x, y, across, down in ([whole] if cost(whole) < sum(map(cost, boxes)) else boxes)
    ]


def _in_blocks(span: slice, most: int) -> tuple[int, int]:
    """Widened by its context, to whole blocks. Only a span as wide as the picture reaches beyond it."""
    start, stop = max(span.start - _CONTEXT, 0), min(span.stop + _CONTEXT, most)
    length = max(-((start - stop) // _BLOCK), 2) * _BLOCK
    start = max(min(start - (length - stop + start) // 2, most - length), 0)
    return start, start + length
