"""Collects the cards that a player shows, and works out which of them need the player's word."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import cv2
import numpy as np

from referee.cards import DECK, Card
from vision.eyes import Eyes
from vision.geometry import Pixels, Quad
from vision.teaching.faces import face_of, same_card
from vision.teaching.store import DeckStore, Shown
from vision.teaching.taught import TaughtDeck

_BEYOND_DOUBT = 0.93
_MOST_CORRECTED = 0.25  # A deck may have twelve odd courts and be ordinary otherwise.
_MAY_BE_A_CARD = 0.03
_STILL_FOR_S = 0.4


class Lesson:
    def __init__(self, store: DeckStore, eyes: Eyes) -> None:
        self.store, self._eyes, self._namer = store, eyes, eyes.namer()

    def show(self, pixels: Pixels) -> list[tuple[Shown, Quad]]:
        """Keep a picture of each card in view, and say where it lies. None is kept twice."""
        looks = self._eyes.survey(pixels, least_face_up=_MAY_BE_A_CARD)
        for look in looks:
            self._namer.note(look)
        in_view = []
        for look in sorted(looks, key=lambda look: float(look.corners_px[:, 0].mean())):
            face, reading = face_of(pixels, look.corners_px), self._namer.name(look)
            twin = next(
                (shown for shown in self.store.pictures.values() if same_card(self.store.face(shown), face)), None
            )
            in_view.append((twin or self.store.add(face, reading.card, reading.confidence), look.corners_px))
        return in_view

    @property
    def _reader_is_trusted(self) -> bool:
        """On a deck that it gets wrong so often, it is wrong with confidence too."""
        kept = [shown for shown in self.store.pictures.values() if not shown.discarded]
        corrected = sum(shown.card not in (None, shown.guess) for shown in kept)
        return corrected <= max(1, _MOST_CORRECTED * len(kept))

    @property
    def named(self) -> dict[Card, list[Shown]]:
        """The player's word stands. The reader's does if it is beyond doubt and no other picture claims that card."""
        claims, trusted = defaultdict(list), self._reader_is_trusted
        for shown in self.store.pictures.values():
            if not shown.discarded and (shown.card or (trusted and shown.confidence >= _BEYOND_DOUBT)):
                claims[shown.card or shown.guess].append(shown)
        named = {card: [shown for shown in rivals if shown.card or len(rivals) == 1] for card, rivals in claims.items()}
        return {card: pictures for card, pictures in named.items() if pictures}

    @property
    def doubtful(self) -> list[Shown]:
        settled = {shown.number for pictures in self.named.values() for shown in pictures}
        return [shown for shown in self.store.pictures.values() if not shown.discarded and shown.number not in settled]

    @property
    def missing(self) -> list[Card]:
        named = self.named
        return [card for card in DECK if card not in named]

    def learnt(self, track: Callable[[range], Iterable[int]] = iter) -> TaughtDeck:
        return self.store.learnt(self.named, self._eyes.reader, track)


def stills(frames: Iterable[tuple[Pixels, float]]) -> Iterator[Pixels | None]:
    """For each frame: the frame, if the table has just come to rest after a change, and otherwise None."""
    steady: Pixels | None = None
    since, taken = 0.0, False
    for pixels, t in frames:
        small = cv2.resize(pixels, (160, 90), interpolation=cv2.INTER_AREA)
        if steady is None or np.count_nonzero(cv2.absdiff(small, steady) > 25) > 30:
            steady, since, taken = small, t, False
        due = not taken and t - since >= _STILL_FOR_S
        taken |= due
        yield pixels if due else None
