"""Pairing by holding both slap buttons, which shows that whoever asks is welcome at the table."""

import time
from collections.abc import Callable
from math import inf
from threading import Lock
from typing import Literal

HOLD_S = 3.0
_ASKS_AGAIN_WITHIN_S = 4.0


class ButtonPairing:
    """The buttons cannot say which device they mean, so it must have been the only one asking all through the hold."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, Lock()
        self._asker: str | None = None
        self._since = self._asked_at = self._crowded_at = -inf
        self._let_in = False

    def ask(self, asker: str) -> Literal["waiting", "crowded", "let in"]:
        with self._lock:
            now = self._clock()
            if now - self._asked_at > _ASKS_AGAIN_WITHIN_S:
                self._asker, self._since, self._let_in = asker, now, False
            if asker != self._asker:
                self._crowded_at = now
                return "crowded"
            if self._let_in:
                self._asker, self._asked_at, self._let_in = None, -inf, False
                return "let in"
            self._asked_at = now
            return "crowded" if now - self._crowded_at <= _ASKS_AGAIN_WITHIN_S else "waiting"

    def both_held(self, for_s: float) -> bool:
        """Whether that lets a device in."""
        with self._lock:
            now = self._clock()
            began = now - for_s
            alone = self._since <= began and self._crowded_at + _ASKS_AGAIN_WITHIN_S < began
            if for_s < HOLD_S or self._let_in or not alone or now - self._asked_at > _ASKS_AGAIN_WITHIN_S:
                return False
            self._let_in = True
            return True
