"""Tests what the watcher believes against what it keeps seeing."""

from collections import deque

from referee.cards import Card
from referee.log import Trouble
from vision.geometry import overlap
from vision.recognition.naming import SURE
from vision.tracking.track import Track
from vision.tracking.tracker import Tracker

_REMEMBERED, _TOO_MANY, _A_TWIN = 12, 5, 3  # Cards. A twin counts as several that were only read faintly.
_TO_BE_TRUSTED_AGAIN = 30  # Cards in a row with no twin.
_LAID_ELSEWHERE = {True: 24, False: 6}  # With rows and without: more cards than a deal lays before a flip.


def twin_of(tracker: Tracker, track: Track) -> Track | None:
    """Another card in plain view that reads the same. A deck has each card once, so one of the two is misread."""
    name = tracker.namer.name
    others = (each for each in tracker.lying if each.in_place and overlap(each.corners_px, track.corners_px) < 0.1)
    card = track.look and name(track.look).card
    return next((each for each in others if each.look and name(each.look).card == card), None)


class Doubts:
    def __init__(self, tracker: Tracker, *, rows: bool) -> None:
        self._tracker, self._rows = tracker, rows
        self._twins: deque[Card | None] = deque(maxlen=_REMEMBERED)
        self._faint: deque[bool] = deque(maxlen=_REMEMBERED)
        self._deck_doubted_for = self._elsewhere = 0

    def note(self, track: Track, *, on_a_pile: bool) -> None:
        """Of each card that is laid."""
        self._elsewhere = 0 if on_a_pile else self._elsewhere + 1
        twin = twin_of(self._tracker, track)
        self._twins.append(self._tracker.namer.name(twin.look).card if twin and twin.look else None)
        self._faint.append(track.sureness < SURE)
        if sum(self._faint) + _A_TWIN * len(set(self._twins) - {None}) > _TOO_MANY or (twin and self._deck_doubted_for):
            self._deck_doubted_for = _TO_BE_TRUSTED_AGAIN
        else:
            self._deck_doubted_for = max(self._deck_doubted_for - 1, 0)

    def trouble(self, *, sides_fit: bool) -> Trouble | None:
        found: dict[Trouble, bool] = {
            "mirrored": self._tracker.mirrored,
            "sides": not sides_fit,
            "deck": self._deck_doubted_for > 0,
            "piles": self._elsewhere > _LAID_ELSEWHERE[self._rows],
        }
        return next((trouble for trouble, present in found.items() if present), None)
