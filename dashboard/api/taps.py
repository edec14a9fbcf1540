"""A tap does one thing, to the table as the person saw it. A page says what that was, and a script need not."""

from collections import deque
from collections.abc import Callable
from functools import wraps
from threading import Lock

from flask import request

from dashboard.live.table import Table

Accepted = tuple[dict[str, str], int]
ACCEPTED: Accepted = {}, 202
_REMEMBERED = 64


def version_seen() -> str | None:
    return request.headers.get("X-Seen")


class Taps:
    def __init__(self, table: Table) -> None:
        self._table, self._lock = table, Lock()
        self._taken: deque[tuple[str, str, bytes]] = deque(maxlen=_REMEMBERED)

    def once(self, action: Callable[[], Accepted]) -> Callable[[], Accepted]:
        """The same request, made on the same version of the table, does nothing more."""

        @wraps(action)
        def unless_repeated() -> Accepted:
            if not (seen := version_seen()):
                return action()
            tap = seen, request.path, request.get_data()
            with self._lock:
                if tap not in self._taken:
                    action()
                    self._taken.append(tap)
            return ACCEPTED

        return unless_repeated

    def in_its_game(self, action: Callable[[], Accepted]) -> Callable[[], Accepted]:
        """As `once`, and nothing at all if another game has begun since."""

        @wraps(action)
        def unless_too_late() -> Accepted:
            seen = version_seen()
            return ACCEPTED if seen and seen.partition(" ")[0] != self._table.view().key else action()

        return self.once(unless_too_late)
