"""Tells, with no network, what hides the table: an arm, paper, or something else."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from vision.geometry import Pixels, Quad, enlarged
from vision.table.bare import BareTable
from vision.table.motion import Motion, Patch

_THINNER_THAN_A_WRIST = 0.27  # Card lengths. Print is thinner too, and so is what a bump uncovers.
_LONGER_THAN_A_CARD, _FINGERS, _A_RIM = 1.6, 1.1, 0.5
_SAME_TINT, _SHADED, _SPECKS = 0.11, 0.62, 0.01
_SOFT_EDGE, _PLAINLY = 9, 1.6  # Colour levels across an outline, and a ratio between two contrasts.
_BAND = 9  # Pixels across, along an outline.
_WITH_ITS_SHADOW, _SURROUNDINGS = 1.12, 1.5


@dataclass(frozen=True)
class Covered:
    """Masks of the small picture. `arms` are those `things` that are long or reach in from its border."""

    paper: Pixels
    things: Pixels
    arms: Pixels


class Cover:
    """Whatever lies still for some seconds becomes part of the table, unless it is a card or an arm in a zone."""

    def __init__(self, motion: Motion) -> None:
        self._motion, self._bare = motion, BareTable(motion.small)
        self._whole = Patch(np.s_[:, :], np.ones(motion.grey.shape, bool), motion.grey.size)
        self._paper = np.full(3, 200, np.float32)

    def note_a_card(self, corners_px: Quad, *, named: bool) -> None:
        small, patch = self._motion.small, self._motion.patch(corners_px)
        self._bare.is_not(small, patch)
        if named:
            self._paper = np.percentile(small[patch.window][patch.mask], 75, axis=0).astype(np.float32) + 1

    def learn(self, zones: Iterable[Patch], cards: Iterable[Quad], card_px: float, t: float) -> None:
        round_cards = (self._motion.patch(enlarged(corners, _SURROUNDINGS)) for corners in cards)
        self._bare.learn(self._motion.small, chain(round_cards, self._arms_in(zones, card_px)), t)

    def _arms_in(self, zones: Iterable[Patch], card_px: float) -> Iterator[Patch]:
        arms = self.apart_from((), card_px).arms
        in_zones = np.zeros_like(arms)
        for zone in zones:
            in_zones[zone.window] |= zone.mask
        for arm in _blobs(arms):
            if arm.share(in_zones[arm.window]):
                yield arm

    def apart_from(self, cards: Iterable[Quad], card_px: float) -> Covered:
        motion = self._motion
        foreign = self._bare.hidden_in(motion.small, self._whole)
        table = ~foreign
        for corners in cards:
            card = motion.patch(enlarged(corners, _WITH_ITS_SHADOW))
            foreign[card.window] &= ~card.mask
        paper = foreign & self._like_paper(motion.small)
        length, other = card_px / motion.shrink, foreign & ~paper
        things = _shaped(other, cv2.MORPH_OPEN, _THINNER_THAN_A_WRIST * length)
        arms = np.zeros_like(things)
        for thing in _blobs(things):
            pictures = motion.small, self._bare.picture
            contrast, old_contrast = (_contrast(picture, thing, table) for picture in pictures)
            edge, old_edge = (_edge(picture, thing) for picture in pictures)
            stands_out = contrast > old_contrast * _PLAINLY or (contrast > old_contrast and edge > old_edge * _PLAINLY)
            long = max(thing.mask.shape) > _LONGER_THAN_A_CARD * length
            # A shadow has no edge, and where something has gone it is the remembered table that stands out.
            if edge < _SOFT_EDGE or contrast * _PLAINLY ** (1 if edge < old_edge else 2) < old_contrast:
                self._bare.accept(motion.small, thing)
                things[thing.window] &= ~thing.mask
            elif stands_out and (long or _at_the_border(thing, things, _A_RIM * length)):
                arms[thing.window] |= thing.mask
        arms = _with_fingers(arms, other, length)
        return Covered(_shaped(paper, cv2.MORPH_CLOSE, _THINNER_THAN_A_WRIST * length) & foreign, things | arms, arms)

    def is_pale(self, corners_px: Quad) -> bool:
        """Whether the table itself has something like paper round there."""
        patch = self._motion.patch(enlarged(corners_px, _SURROUNDINGS))
        return patch.share(self._like_paper(self._bare.picture[patch.window])) > _SPECKS

    def _like_paper(self, picture: Pixels) -> Pixels:
        blue, green, red = cv2.split(cv2.transform(picture, np.diag(128 / self._paper)))
        least, most = cv2.min(cv2.min(blue, green), red), cv2.max(cv2.max(blue, green), red)
        return np.asarray((least > 128 * _SHADED) & (least > cv2.convertScaleAbs(most, alpha=1 - _SAME_TINT)))


def _shaped(mask: Pixels, operation: int, across: float) -> Pixels:
    return np.asarray(cv2.morphologyEx(mask.astype(np.uint8), operation, np.ones((int(across) | 1,) * 2, np.uint8)) > 0)


def _with_fingers(arms: Pixels, other: Pixels, length: float) -> Pixels:
    if not arms.any():
        return arms
    near = _shaped(arms, cv2.MORPH_DILATE, 2 * _FINGERS * length) & _shaped(other, cv2.MORPH_OPEN, 3)
    parts = cv2.connectedComponents((near | arms).astype(np.uint8))[1]
    return np.isin(parts, np.unique(parts[arms]))


def _blobs(mask: Pixels) -> Iterator[Patch]:
    pad = _BAND // 2
    for outline in cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, across, down = cv2.boundingRect(outline)
        window = np.s_[max(top - pad, 0) : top + down + pad, max(left - pad, 0) : left + across + pad]
        filled = np.zeros(mask[window].shape, np.uint8)
        cv2.drawContours(filled, [outline], 0, 1, -1, offset=(-window[1].start, -window[0].start))
        yield Patch(window, (filled > 0) & mask[window], cv2.countNonZero(filled))


def _contrast(picture: Pixels, blob: Patch, table: Pixels) -> float:
    """How unlike a blob is to the table round it. A pattern averages out."""
    part, around = picture[blob.window], _shaped(blob.mask, cv2.MORPH_DILATE, _BAND) & table[blob.window]
    if not around.any():
        return 0
    inside, outside = (np.percentile(part[mask], (25, 50, 75), axis=0) for mask in (blob.mask, around))
    return float(np.abs(inside - outside).mean())


def _edge(picture: Pixels, blob: Patch) -> float:
    """How sharply the picture changes along a blob's outline."""
    outline = blob.mask & (cv2.erode(blob.mask.astype(np.uint8), np.ones((3, 3), np.uint8)) == 0)
    steps = cv2.morphologyEx(picture[blob.window], cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    return float(np.median(steps[outline].max(axis=1))) if outline.any() else 0


def _at_the_border(blob: Patch, picture: Pixels, rim: float) -> bool:
    """On a wooden rim, an arm may not show."""
    return any(
        span.start < rim or span.stop > side - rim for span, side in zip(blob.window, picture.shape, strict=True)
    )
