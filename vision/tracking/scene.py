"""What the segmenter makes of the table. It looks again only where the picture has changed."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import atan2, exp, pi

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, turned_rectangle
from vision.onnx_model import OnnxModel
from vision.picture import Picture, green_and_half
from vision.tracking.changes import changed, lit_like
from vision.tracking.channels import CARD_PX, STRIDE, Channel

Window = tuple[slice, slice]
Vector = Pixels
"""(x, y) in the picture."""

DETAIL = 2
"""`Scene.relief` gives so many pixels across for each of the segmenter's."""

_BLOCK = 32 // STRIDE  # The network takes whole blocks of so many cells.
_CONTEXT, _RIM = 4, 2  # Cells that it is shown round a change, and of those the outermost, which are not believed.
_MOVED, _DRIFTED = 9, 22  # A cell's mean change in colour levels: since the last frame, and since it was looked at.
_LEAST_SCORE = 0.3
_RELIEF_PX, _PAPER = 9, 128
_COLOURS = 60
_DRIFT_EVERY = 4  # Frames.
_NEIGHBOURS, _NEAR, _A_BLOCK = (np.ones((side, side), np.uint8) for side in (3, 5, _BLOCK + 1))

ARMS, CARDS, IN_HAND = range(len(Channel), len(Channel) + 3)
"""Channels that are worked out from the segmenter's: the shares of arm, of card, and of card that is held."""


@dataclass(frozen=True)
class Region:
    """The cells under an outline. Their `numbers` count along the rows of the whole scene."""

    window: Window
    mask: Pixels
    numbers: Pixels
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
    """`cells` has each `Channel`, and three more. `small` is the frame as the segmenter gets it.

    `moved` marks the cells that differ from the last frame, and `stirred` those renewed.
    """

    def __init__(self, model: OnnxModel, shape: tuple[int, ...], card_px: float) -> None:
        self._model, self.card_px = model, card_px
        rows, columns = (max(round(side * CARD_PX / card_px / STRIDE), _BLOCK) for side in shape[:2])
        self._cells_per_px = np.array([columns / shape[1], rows / shape[0]], np.float32)
        self.cells = np.zeros((rows, columns, IN_HAND + 1), np.float32)
        self._numbers, self._in_a_line = (
            np.arange(rows * columns).reshape(rows, -1),
            self.cells.reshape(-1, IN_HAND + 1),
        )
        self.stirred = np.ones((rows, columns), np.uint8)
        self.moved = np.zeros_like(self.stirred)
        self._green: Pixels = np.zeros((0, 0), np.uint8)
        self._frames = 0
        self.small: Pixels | None = None
        self._looked_at = np.zeros((rows * STRIDE, columns * STRIDE, 3), np.uint8)
        self._due = np.ones((rows, columns), np.uint8)

    def update(self, pixels: Picture, focus: Quad | None = None) -> None:
        """Changes outside `focus` wait for a frame without one."""
        rows, columns = self.stirred.shape
        self._green, small = green_and_half(pixels, columns * STRIDE * DETAIL, rows * STRIDE * DETAIL)
        self._frames += 1
        if self.small is not None:
            self.moved = changed(lit_like(small, self.small), self.small, _MOVED)
            self._due |= self.moved
            if self._frames % _DRIFT_EVERY == 0:
                self._due |= changed(lit_like(small, self._looked_at), self._looked_at, _DRIFTED)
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
        seen = self._model(cv2.copyMakeBorder(part, 0, down, 0, across, cv2.BORDER_REPLICATE)[None])[0][0]
        rows, columns = (
            slice(max(span.start - _CONTEXT + _RIM, 0), min(span.stop + _CONTEXT - _RIM, most))
            for span, most in zip(window, self.stirred.shape, strict=True)
        )
        cells = self.cells[rows, columns]
        cells[..., :ARMS] = seen[rows.start - top : rows.stop - top, columns.start - left : columns.stop - left]
        np.add(cells[..., Channel.FOREARM], cells[..., Channel.HAND], cells[..., ARMS])
        np.add(cells[..., Channel.FACE], cells[..., Channel.BACK], cells[..., CARDS])
        np.multiply(cells[..., CARDS], cells[..., Channel.HELD], cells[..., IN_HAND])
        in_px = np.s_[rows.start * STRIDE : rows.stop * STRIDE, columns.start * STRIDE : columns.stop * STRIDE]
        self._looked_at[in_px] = small[in_px]

    def in_cells(self, points_px: Pixels) -> Pixels:
        return np.asarray(points_px * self._cells_per_px)

    def relief(self, window: Window) -> Pixels:
        """The print in those cells, whatever the light. Blank paper is 0, and red pips are as dark as black ones."""
        (top, bottom), (left, right) = ((span.start * STRIDE * DETAIL, span.stop * STRIDE * DETAIL) for span in window)
        y, x = max(top - _RELIEF_PX // 2, 0), max(left - _RELIEF_PX // 2, 0)
        green = self._green[y : bottom + _RELIEF_PX // 2, x : right + _RELIEF_PX // 2]
        relief = cv2.divide(green, cv2.blur(green, (_RELIEF_PX, _RELIEF_PX)), scale=_PAPER)
        return np.asarray(relief[top - y : bottom - y, left - x : right - x] - np.float32(_PAPER))

    def region(self, outline_px: Pixels) -> Region:
        rows, columns = self.stirred.shape
        xs, ys = self.in_cells(outline_px).T.tolist()  # Four numbers are quicker without numpy.
        left, top = int(min(max(min(xs), 0), columns - 1)), int(min(max(min(ys), 0), rows - 1))
        right, bottom = int(min(max(max(xs) + 1, left + 1), columns)), int(min(max(max(ys) + 1, top + 1), rows))
        inset = np.array([*zip(_inset(xs, left), _inset(ys, top), strict=True)], np.int32)
        mask = cv2.fillConvexPoly(np.zeros((bottom - top, right - left), np.uint8), inset, 1, shift=4).view(bool)
        numbers = self._numbers[top:bottom, left:right][mask]
        return Region(np.s_[top:bottom, left:right], mask, numbers, max(len(numbers), 1))

    def under(self, region: Region) -> Pixels:
        """A row of channels for each cell."""
        return self._in_a_line.take(region.numbers, axis=0)

    def shares(self, region: Region) -> list[float]:
        """The mean of each channel."""
        shares: list[float] = (_weights(len(region.numbers)) @ self.under(region)).tolist()
        return shares

    def stirred_cells(self) -> Pixels:
        return self._in_a_line.take(np.flatnonzero(self.stirred.view(bool)), axis=0)

    def moved_cells(self, region: Region) -> int:
        return int(np.count_nonzero(self.moved.take(region.numbers)))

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
        return b"\1" in self.stirred[region.window].tobytes()  # For so few cells, several times faster than `any`.

    def detections(self) -> list[Detection]:
        centres = cv2.extractChannel(self.cells, Channel.CENTRE)
        peaks = np.flatnonzero(centres >= np.maximum(cv2.dilate(centres, _NEIGHBOURS), _LEAST_SCORE))
        found, (across, down) = [], (1 / self._cells_per_px).tolist()
        boxes, fresh = self._in_a_line[peaks, Channel.CENTRE : ARMS], cv2.dilate(self.stirred, _NEAR).take(peaks)
        for peak, told, stirred in zip(peaks.tolist(), boxes.tolist(), fresh.tolist(), strict=True):
            (row, column), (score, dx, dy, cos_2, sin_2, length, width) = divmod(peak, centres.shape[1]), told
            x, y, unit = (column + 0.5 + dx) * across, (row + 0.5 + dy) * down, CARD_PX / STRIDE * across
            box = exp(width) * unit, exp(length) * unit, atan2(sin_2, cos_2) / 2 + pi / 2
            found.append(Detection((x, y), box, score, bool(stirred)))
        return sorted(found, key=lambda detection: -detection.score)


def _inset(along: list[float], start: int) -> list[int]:
    """In sixteenths of a cell, and a little inwards, since OpenCV draws a polygon's edge too."""
    middle = sum(along) / len(along)
    return [int((each - 0.35 * ((each > middle) - (each < middle)) - start - 0.5) * 16) for each in along]


@lru_cache(maxsize=256)
def _weights(cells: int) -> Pixels:
    return np.full(cells, 1 / max(cells, 1), np.float32)


def ways_in(cells: Pixels) -> Pixels:
    return cells[..., Channel.ARM_X : Channel.CENTRE]


def _windows(stirred: Pixels) -> list[Window]:
    """Round each group of changes, or round them all if that is less to look at."""
    grown = cv2.dilate(stirred, _A_BLOCK)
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
