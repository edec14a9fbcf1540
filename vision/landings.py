"""Cards as they come to rest anywhere in a video, with no set-up."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from referee.cards import Card
from vision.eyes import Eyes, whole_in
from vision.finder import BEST_CARD_PX
from vision.geometry import Pixels, Quad, moved, share_inside, sides
from vision.naming import SURE
from vision.reader import Look, averaged

_LOOK_EVERY_S = 0.045
_SURVEY_EVERY_S = 1.0
_LOOKS_AT_REST = 3
_STILL = 0.035  # Of the card's length.
_UNCHANGED = 12  # Colour levels.
_FORGET_S = 0.4
_GONE_S = 2.0


@dataclass(frozen=True)
class Landing:
    t: float
    card: Card
    confidence: float


@dataclass
class _Spot:
    """The looks at a card that has kept still."""

    since: float
    last_t: float
    looks: deque[Look]


class _Looker:
    """Surveys the whole picture now and then; in between, it seeks only cards of the size it has seen."""

    def __init__(self, eyes: Eyes) -> None:
        self._eyes = eyes
        self._card_px: float | None = None
        self._surveyed_at = -np.inf
        self._thumbnail: Pixels = np.zeros((0, 0), np.uint8)
        self._looks: list[Look] = []

    def looks(self, pixels: Pixels, t: float) -> list[Look]:
        thumbnail = cv2.resize(pixels, (160, 120), interpolation=cv2.INTER_AREA)
        if self._looks and cv2.absdiff(thumbnail, self._thumbnail).max() < _UNCHANGED:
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


def _at_rest(spots: list[_Spot], look: Look, t: float) -> _Spot:
    """The spot that this look adds to. A card that has moved, or has another rank, begins a new one."""
    spots[:] = [spot for spot in spots if t - spot.last_t <= _FORGET_S]
    for spot in spots:
        last = spot.looks[-1]
        if moved(last.corners_px, look.corners_px) < _STILL and last.indices.argmax() == look.indices.argmax():
            spot.looks.append(look)
            spot.last_t = t
            return spot
    spots.append(_Spot(t, t, deque([look], _LOOKS_AT_REST)))
    return spots[-1]


def landings(frames: Iterable[tuple[Pixels, float]], eyes: Eyes) -> Iterator[Landing]:
    """Each card once, when several frames together are sure of it. It counts anew only after it has left the table."""
    looker, namer = _Looker(eyes), eyes.namer()
    spots: list[_Spot] = []
    lying: dict[Card, tuple[Quad, float]] = {}  # Where each reported card is, and when a card last lay there.
    looked_at = -np.inf
    for pixels, t in frames:
        if t - looked_at < _LOOK_EVERY_S:
            continue
        looked_at = t
        for look in looker.looks(pixels, t):
            if look.face_up < 0.5 or not whole_in(pixels, look.corners_px):
                continue
            namer.note(look)
            for card, (corners, _) in lying.items():
                if share_inside(corners, look.corners_px) > 0.2:
                    lying[card] = corners, t
            spot = _at_rest(spots, look, t)
            reading = namer.name(averaged(spot.looks))
            if len(spot.looks) < _LOOKS_AT_REST or reading.confidence < SURE:
                continue
            if reading.card not in lying or t - lying[reading.card][1] > _GONE_S:
                yield Landing(spot.since, reading.card, reading.confidence)
            lying[reading.card] = reading.corners_px, t
