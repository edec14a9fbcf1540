"""What the table has made known. Nothing is shown or sounded until it is on disk, or is said not to be saved."""

from collections import deque
from threading import Condition

from cardref.cues import Cue
from cardref.scribe import Scribe
from dashboard.table import View
from referee.game import Ruling

Cued = tuple[Ruling, Cue]


class Bulletin:
    """Only `view` may be called from other threads than the loop's."""

    def __init__(self, scribe: Scribe, view: View) -> None:
        self._scribe, self._view, self._changed = scribe, view, Condition()
        self._held: deque[tuple[int, list[Cued], View]] = deque()

    def hold(self, rulings: list[Cued], view: View) -> None:
        self._held.append((self._scribe.ticket, rulings, view))

    def release(self, key: str) -> list[Cued]:
        """Publishes what may be, and gives its rulings. `key` is the game in hand."""
        said, view, unsaved = [], self._view, self._scribe.problem(key)
        while self._held and (unsaved or self._scribe.has_saved(self._held[0][0])):
            _, rulings, view = self._held.popleft()
            said += rulings
        if view != self._view:
            with self._changed:
                self._view = view
                self._changed.notify_all()
        return said

    def drain(self) -> list[Ruling]:
        held, self._held = self._held, deque()
        return [ruling for _, rulings, _ in held for ruling, _ in rulings]

    def view(self, unlike: View | None = None, timeout: float = 0) -> View:
        with self._changed:
            self._changed.wait_for(lambda: self._view != unlike, timeout)
            return self._view
