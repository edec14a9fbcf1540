"""What the table looks like with nothing on it, so that "gone" is never said of a card under a hand."""

from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np

from vision.geometry import Pixels
from vision.table.motion import Patch

_SAMPLE_EVERY_S = 1.5
_RELIGHT_EVERY_S = 0.4
_SAMPLES = 7
_SAME = 22  # Colour levels.


class BareTable:
    def __init__(self, small: Pixels) -> None:
        self._samples = deque([small.copy()], _SAMPLES)
        self._usual, self.picture = small.copy(), small.copy()  # The second is the first in the present light.
        self._sampled_at = self._relit_at = -np.inf

    def learn(self, small: Pixels, occupied: Iterable[Patch], t: float) -> None:
        """Hands come and go, so the median of some seconds is the table."""
        if t - self._relit_at > _RELIGHT_EVERY_S:
            self.picture, self._relit_at = _relit(self._usual, small), t
        elif t - self._sampled_at > _SAMPLE_EVERY_S:
            sample = small.copy()
            for patch in occupied:
                sample[patch.window] = self.picture[patch.window]
            self._samples.append(sample)
            self._usual, self._sampled_at = _median(list(self._samples)), t

    def accept(self, small: Pixels, patch: Patch) -> None:
        """This patch is known to be bare now."""
        for picture in (self._usual, self.picture, *self._samples):
            np.copyto(picture[patch.window], small[patch.window], where=patch.mask[..., None])

    def is_not(self, small: Pixels, card: Patch) -> None:
        """If this card has been taken for table, because it lay there from the start, paint it out."""
        if card.share(self.hidden_in(small, card)) > 0.3:
            return
        mask = np.zeros(small.shape[:2], np.uint8)
        mask[card.window] = card.mask
        mask = np.asarray(cv2.dilate(mask, np.ones((7, 7), np.uint8)), np.uint8)
        whole = Patch(np.s_[:, :], mask > 0, cv2.countNonZero(mask))
        self.accept(cv2.inpaint(self.picture, mask, 2, cv2.INPAINT_TELEA), whole)

    def follow(self, bump: Pixels) -> None:
        """The camera has moved by this affine matrix, in the small picture's pixels."""
        size = self.picture.shape[1::-1]
        self._usual = self.picture = cv2.warpAffine(self.picture, bump, size, borderMode=cv2.BORDER_REPLICATE)
        self._samples = deque([self.picture] * (_SAMPLES // 2), _SAMPLES)

    def hidden_in(self, small: Pixels, patch: Patch) -> Pixels:
        """The pixels in a patch's window where something lies on the table, or casts a deep shadow."""
        difference = cv2.absdiff(small[patch.window], self.picture[patch.window])
        return np.asarray(cv2.inRange(difference, (0, 0, 0), (_SAME,) * 3) == 0)

    def continues_in(self, small: Pixels, patch: Patch, around: Patch) -> bool:
        """For a card that lay there from the start: its place has the colours of the table round it."""
        inside = small[patch.window][patch.mask]
        ring = np.zeros(self.picture.shape[:2], bool)
        ring[around.window], ring[patch.window] = around.mask, False
        outside = self.picture[ring]
        if not len(outside) or not len(inside):
            return False
        low, middle, high = np.percentile(inside, (4, 50, 96), axis=0)
        least, usual, most = np.percentile(outside, (2, 50, 98), axis=0)
        spread = np.subtract(*np.percentile(outside, (60, 20), axis=0))
        alike = np.abs(middle - usual) < _SAME / 2 + spread / 2
        within = (low > least - _SAME / 2) & (high < most + _SAME / 2) & (high - low < 4 * spread + _SAME)
        return bool(alike.all() and within.all())


def _relit(usual: Pixels, small: Pixels) -> Pixels:
    """Light changes smoothly and in all colours alike, so the table that shows tells how the rest is lit."""
    ratio = (small[2::5, 2::5] + np.float32(8)) / (usual[2::5, 2::5] + np.float32(8))
    blue, green, red = cv2.split(ratio)
    showing = ((abs(green - 1) < 0.3) & (abs(blue - green) < 0.12) & (abs(red - green) < 0.12)).astype(np.float32)
    weights = cv2.merge([showing] * 3)
    change, weight = (cv2.blur(cv2.blur(each, (9, 9)), (9, 9)) for each in ((ratio - 1) * weights, weights))
    gain = cv2.resize(cv2.convertScaleAbs(1 + change / (weight + 0.01), alpha=128), usual.shape[1::-1])
    return cv2.multiply(usual, gain, scale=1 / 128)


def _median(pictures: list[Pixels]) -> Pixels:
    """By a sorting network, which is far faster than numpy's median across pictures."""
    for sweep in range(len(pictures)):
        for n in range(sweep % 2, len(pictures) - 1, 2):
            pictures[n : n + 2] = cv2.min(pictures[n], pictures[n + 1]), cv2.max(pictures[n], pictures[n + 1])
    return pictures[len(pictures) // 2]
