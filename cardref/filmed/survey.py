"""Finds which way the rows lie in a film, before it is refereed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from hardware.frame import Frame
from referee.log import SEATS
from referee.stress.rules import ROW_PILES
from vision.eyes import Eyes
from vision.geometry import Quad, sides
from vision.tracking.layout import Layout, Side, Spot, bearings

_SIDE_OF_AXIS: tuple[Side, Side] = ("left", "top")
_CARDS_IN_A_ROW = 3  # A hand may be over the fourth.
_ROWS_APART = 2.0  # Card lengths, which leaves room for the centre piles.
_FROM_THE_MIDDLE = 1.9


@dataclass(frozen=True)
class Rows:
    """`first` is the side of the picture at which the left or upper row lies. Corners are in a picture of `size`."""

    first: Side
    size: tuple[int, ...]
    cards: tuple[Sequence[Quad], Sequence[Quad]]

    @property
    def card_px(self) -> float:
        return float(np.median([sides(card)[1] for row in self.cards for card in row]))

    def lie_at(self, side: Side) -> bool:
        return bool(bearings(side)[0] @ bearings(self.first)[0])

    def layout_if_needed(self, north: Side, width: int) -> Layout | None:
        """The watcher finds the rows by itself if they lie well to either side of the picture's middle."""
        first, second = (
            (np.mean(row, axis=(0, 1)) - np.array(self.size) / 2) @ bearings(self.first)[0] for row in self.cards
        )
        if min(-first, second) > _FROM_THE_MIDDLE * self.card_px:
            return None
        rows, scale = self.cards if north == self.first else self.cards[::-1], np.float32(width / self.size[0])
        return tuple(
            Spot(seat, place, card * scale)
            for seat, row in zip(SEATS, rows, strict=True)
            for place, card in enumerate(row[:ROW_PILES])
        )


def find_rows(frames: Iterable[Frame], eyes: Eyes) -> Rows | None:
    for frame in frames:
        if rows := rows_of([reading.corners_px for reading in eyes.read(frame.pixels)], frame.pixels.shape[1::-1]):
            return rows
    return None


def rows_of(cards: Sequence[Quad], size: tuple[int, ...]) -> Rows | None:
    """The outermost cards make a line at each end. Taken the other way, a table has only two cards at an end."""
    if len(cards) < 2 * _CARDS_IN_A_ROW:
        return None
    centres, length = np.mean(cards, axis=1), float(np.median([sides(card)[1] for card in cards]))
    found = []
    for axis, side in enumerate(_SIDE_OF_AXIS):
        order = np.argsort(centres[:, axis])
        groups = np.split(order, np.flatnonzero(np.diff(centres[order, axis]) > 0.6 * length) + 1)
        ends = groups[0], groups[-1]
        apart = centres[ends[1], axis].mean() - centres[ends[0], axis].mean()
        spreads = [np.ptp(centres[end], axis=0) for end in ends]
        in_lines = all(spread[axis] < spread[1 - axis] / 2 for spread in spreads)
        if in_lines and min(map(len, ends)) >= _CARDS_IN_A_ROW and apart > _ROWS_APART * length:
            found.append(Rows(side, size, ([cards[n] for n in ends[0]], [cards[n] for n in ends[1]])))
    return found[0] if len(found) == 1 else None
