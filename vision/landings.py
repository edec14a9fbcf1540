"""Cards as they come to rest anywhere in a video, with no set-up."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from referee.cards import Card
from vision.eyes import Eyes, whole_in
from vision.finder import BEST_CARD_PX
from vision.geometry import Pixels, Quad, moved, share_inside, sides
from vision.naming import SURE, Reading
from vision.reader import Look

_LOOK_EVERY_S = 0.045
_SURVEY_EVERY_S = 1.0
_LOOKS_AT_REST = 3
_STILL = 0.035  # Of the card's length.
_FORGET_S = 0.4
_GONE_S = 2.0


@dataclass(frozen=True)
class Landing:
    t: float
    card: Card
    confidence: float


@dataclass
class _Candidate:
    first: Reading
    since: float
    last_t: float
    looks: int = 0
    confidence: float = 0


class _Looker:
    """Surveys the whole picture now and then; in between, it seeks only cards of the size it has seen."""

    def __init__(self, eyes: Eyes) -> None:
        self._eyes = eyes
        self._card_px: float | None = None
        self._surveyed_at = -np.inf
        self._thumbnail = np.zeros((0, 0), np.uint8)
        self._looks: list[Look] = []

    def looks(self, pixels: Pixels, t: float) -> list[Look]:
        thumbnail = cv2.resize(pixels, (160, 120), interpolation=cv2.INTER_AREA)
        if (
            thumbnail.shape == self._thumbnail.shape
            and cv2.absdiff(thumbnail, self._thumbnail).max() < 12
            and self._looks
        ):
            return self._looks
        self._thumbnail, self._looks = thumbnail, []
        if t - self._surveyed_at >= (_SURVEY_EVERY_S if self._card_px else _SURVEY_EVERY_S / 5):
            self._surveyed_at, self._looks = t, self._eyes.survey(pixels)
            if lengths := [sides(look.corners_px)[1] for look in self._looks if look.face_up > SURE]:
                self._card_px = float(np.median(lengths))
        elif self._card_px:
            boxes = self._eyes.finder.find(pixels, BEST_CARD_PX / self._card_px, 0.2)
            self._looks = [self._eyes.close_in(pixels, box.corners_px) for box in boxes]
        return self._looks


def landings(frames: Iterable[tuple[Pixels, float]], eyes: Eyes) -> Iterator[Landing]:
    """Each card once, when several frames agree on it. It counts anew only after it has been taken off the table."""
    looker, namer = _Looker(eyes), eyes.namer()
    candidates: dict[Card, _Candidate] = {}
    lying: dict[Card, tuple[Quad, float]] = {}  # Where each reported card is, and when something last lay there.
    looked_at = -np.inf
    for pixels, t in frames:
        if t - looked_at < _LOOK_EVERY_S:
            continue
        looked_at = t
        looks = [look for look in looker.looks(pixels, t) if whole_in(pixels, look.corners_px)]
        for look in looks:
            namer.note(look)
        for card, (corners, _) in lying.items():
            if any(share_inside(corners, look.corners_px) > 0.2 for look in looks):
                lying[card] = corners, t
        for reading in (reading for reading in map(namer.name, looks) if reading.confidence >= SURE):
            card, candidate = reading.card, candidates.get(reading.card)
            if card in lying and (t - lying[card][1] < _GONE_S or moved(lying[card][0], reading.corners_px) < 0.1):
                lying[card] = reading.corners_px, t
                continue
            fresh = candidate is None or t - candidate.last_t > _FORGET_S
            if not candidate or fresh or moved(candidate.first.corners_px, reading.corners_px) > _STILL:
                candidate = candidates[card] = _Candidate(reading, t, t)
            candidate.looks, candidate.last_t = candidate.looks + 1, t
            candidate.confidence = max(candidate.confidence, reading.confidence)
            if candidate.looks >= _LOOKS_AT_REST:
                lying[card] = reading.corners_px, t
                del candidates[card]
                yield Landing(candidate.since, card, candidate.confidence)
