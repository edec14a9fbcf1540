"""Spends the reader's time: a few looks in each frame, on the cards that need them most."""

import numpy as np

from vision.eyes import Eyes
from vision.geometry import Quad, share_inside
from vision.picture import Picture
from vision.recognition.crops import Kind
from vision.recognition.finder import BEST_CARD_PX
from vision.recognition.naming import SURE
from vision.recognition.reader import Look
from vision.tracking.mirror import Mirror
from vision.tracking.scene import Detection
from vision.tracking.track import CLEAR, Track

PLAIN, MOST_TRIES = 0.93, 5

_LOOKS_A_FRAME, _RETRY_S = 5, 0.12
_LIKELY = 0.45  # A detection that is worth the finder's time as well.
_SEARCHED = 1.76  # Card lengths, which make 128 px for the finder.


class Looks:
    def __init__(self, eyes: Eyes) -> None:
        self._eyes, self.namer, self.mirror = eyes, eyes.namer(), Mirror(eyes)
        self.begin(np.zeros(0), 0, 0)

    def begin(self, pixels: Picture, t: float, card_px: float) -> None:
        self._pixels, self._t, self._card_px, self.left = pixels, t, card_px, _LOOKS_A_FRAME

    def agreement(self, one: Look | None, other: Look | None) -> float:
        """The chance that two looks are at the same card."""
        return float(self.namer.chances(one) @ self.namer.chances(other)) if one and other else 0

    def at(self, detection: Detection) -> Look:
        look = self._read(detection.corners_px, 2)
        if look.quality < 0.5 and detection.score > _LIKELY and self.left > 1:
            return max(look, self._read(self._found_again(detection.corners_px), 1), key=lambda each: each.quality)
        return look

    def wanted(self, track: Track, *, on_a_pile: bool, stirred: bool) -> bool:
        """For a track that has been seen in this frame."""
        if self.left <= 0 or track.looked_at == self._t:
            return False
        if not track.face_up:  # To the segmenter, a face that is all picture looks like a back.
            return not track.looks_here and track.rests and track.cover < CLEAR
        if track.legible_at < track.released_at <= self._t and not track.laid and track.looks_here < MOST_TRIES:
            return True  # It may have been changed for another since it was read.
        if track.let_go and track.cover < CLEAR * (0.5 if track.laid else 1) and track.first_cover > CLEAR:
            return True  # Only part of it has been seen so far.
        if len(track.looks) > 1 and track.sureness > PLAIN and track.looks_here and track.on_top:
            return False
        in_hand = on_a_pile and track.cover < 0.4 and track.looks_here < 2
        if not (track.let_go or track.rests or in_hand) or (track.laid and track.cover > CLEAR):
            return False
        wait_s = _RETRY_S * 2 ** (track.looks_here - 2) if track.looks_here > 2 else 0
        return self._t - track.looked_at > wait_s and (track.looks_here < MOST_TRIES or stirred)

    def again(self, track: Track) -> Look:
        """The other way up each time. For a card that defeats the reader, the finder may have a better outline."""
        corners = track.corners_px[[2, 3, 0, 1]]
        look = self._read(self._found_again(corners) if defeats_the_reader(track) else corners, 3)
        if track.cover < CLEAR and not track.looks_here:
            self.mirror.test(self._pixels, look)
        return look

    def _read(self, corners_px: Quad, most_looks: int) -> Look:
        for _ in range(most_looks):
            self.left -= 1
            look = self.mirror.look(self._pixels, corners_px)
            if look.settled or look.quality * look.face_up > PLAIN or look.kinds[Kind.NOT_A_CARD] > 0.98:
                break
            corners_px = look.corners_px
        self.namer.note(look)
        return look

    def _found_again(self, corners_px: Quad) -> Quad:
        self.left -= 1
        side = int(_SEARCHED * self._card_px)
        left, top = np.maximum(corners_px.mean(axis=0) - side / 2, 0).astype(int)
        part = self._pixels[top : top + side, left : left + side]
        boxes = self._eyes.finder.find(part, BEST_CARD_PX / self._card_px, 0.15) if part.size else []
        found = (box.corners_px + np.array([left, top], np.float32) for box in boxes)
        return next((box for box in found if share_inside(box, corners_px) > 0.4), corners_px)


def defeats_the_reader(track: Track) -> bool:
    return track.looks_here > 0 and track.cover < CLEAR and (track.sureness < SURE or not track.on_top)
