"""What the table has made known. Nothing is shown or sounded until it is on disk, or is said not to be saved."""

from collections import deque
from threading import Condition

from cardref.live.cues import Cue
from cardref.storage.archive_writer import ArchiveWriter
from dashboard.live.view import View
from referee.rulings import Ruling

Cued = tuple[Ruling, Cue]


class Publisher:
    """Only `view` may be called from other threads than the loop's."""

    def __init__(self, writer: ArchiveWriter, view: View) -> None:
        self._writer, self._view, self._changed = writer, view, Condition()
        self._held: deque[tuple[int, list[Cued], View]] = deque()

    def hold(self, rulings: list[Cued], view: View) -> None:
        self._held.append((self._writer.ticket, rulings, view))

    def release(self, key: str) -> list[Cued]:
        """Publishes what may be, and gives its rulings. `key` is the game in hand."""
        said, view, unsaved = [], self._view, self._writer.problem(key)
        while self._held and (unsaved or self._writer.has_saved(self._held[0][0])):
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
