"""How long the cards are in the picture, which the segmenter has to know before it can look."""

from collections import deque
from math import inf
from statistics import median

import cv2

from vision.eyes import Eyes, whole_in
from vision.geometry import Pixels, sides
from vision.picture import Picture, resized
from vision.recognition.crops import Kind
from vision.recognition.finder import BEST_CARD_PX

_CARDS_ACROSS = (11, 5, 11, 16, 11, 2.5)  # Guesses at the picture's long side. The finder bears being well off.
_EVERY_S, _BOXES, _REMEMBERED = 0.15, 3, 15
_CHANGED = 30  # Colour levels.


class CardSize:
    """`px` is None until a card has been seen."""

    def __init__(self, eyes: Eyes, guess_px: float | None) -> None:
        self.px, self._eyes = guess_px, eyes
        self._lengths_px: deque[float] = deque(maxlen=_REMEMBERED)
        self._tries, self._tries_left, self._tried_at = 0, 0, -inf
        self._tried_on: Pixels | None = None

    def note(self, length_px: float) -> None:
        self._lengths_px.append(length_px)
        self.px = median(self._lengths_px)

    def seek(self, pixels: Picture, t: float) -> None:
        """Until a card has been read, the finder looks for one now and then, in case a guess was wrong."""
        if self._lengths_px or t - self._tried_at < _EVERY_S * (1 if self.px is None else 6):
            return
        thumbnail = resized(pixels, 64, 36)
        if self._tried_on is None or cv2.absdiff(thumbnail, self._tried_on).max() > _CHANGED:
            self._tried_on, self._tries_left = thumbnail, len(_CARDS_ACROSS)
        if not self._tries_left:
            self._tried_at = t
            return
        self._tries_left -= 1
        guess_px = max(pixels.shape) / _CARDS_ACROSS[self._tries % len(_CARDS_ACROSS)]
        self._tries, self._tried_at = self._tries + 1, t
        for box in self._eyes.finder.find(pixels, min(BEST_CARD_PX / guess_px, 1.7), 0.3)[:_BOXES]:
            look = self._eyes.close_in(pixels, box.corners_px)
            if look.face_up + look.kinds[Kind.BACK] > 0.7 and look.settled and whole_in(pixels, look.corners_px):
                self.note(sides(look.corners_px)[1])
