"""Tests what the watcher believes against what it keeps seeing."""

from collections import deque

from referee.log import Trouble
from vision.geometry import overlap
from vision.naming import SURE
from vision.tracking.track import Track
from vision.tracking.tracker import Tracker

_REMEMBERED, _TOO_MANY, _FEW_ENOUGH = 12, 5, 2  # Cards, and their marks for being misread.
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
        self._misread: deque[int] = deque(maxlen=_REMEMBERED)
        self._deck, self._elsewhere = False, 0

    def note(self, track: Track, *, on_a_pile: bool) -> None:
        """Of each card that is laid."""
        self._elsewhere = 0 if on_a_pile else self._elsewhere + 1
        self._misread.append(3 if twin_of(self._tracker, track) else int(track.sureness < SURE))
        self._deck = sum(self._misread) > (_FEW_ENOUGH if self._deck else _TOO_MANY)

    def trouble(self, *, sides_fit: bool) -> Trouble | None:
        found: dict[Trouble, bool] = {
            "mirrored": self._tracker.mirrored,
            "sides": not sides_fit,
            "deck": self._deck,
            "piles": self._elsewhere > _LAID_ELSEWHERE[self._rows],
        }
        return next((trouble for trouble, present in found.items() if present), None)
