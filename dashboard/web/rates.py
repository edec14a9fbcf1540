"""Counts requests on the monotonic clock. The library's own store would keep a limit shut after the date went back."""

import time
from threading import Lock

from flask import Flask
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from limits.storage import Storage


class _Counts(Storage):
    STORAGE_SCHEME = ["monotonic"]  # noqa: RUF012

    def __init__(self, uri: str) -> None:
        super().__init__(uri)
        self._lock = Lock()
        self._windows: dict[str, tuple[int, float]] = {}

    @property
    def base_exceptions(self) -> type[Exception]:
        return ValueError

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        with self._lock:
            now = time.monotonic()
            self._windows = {each: window for each, window in self._windows.items() if window[1] > now}
            count, ends = self._windows.get(key, (0, now + expiry))
            self._windows[key] = count + amount, ends
            return count + amount

    def get(self, key: str) -> int:
        count, ends = self._windows.get(key, (0, 0))
        return count if ends > time.monotonic() else 0

    def get_expiry(self, key: str) -> float:
        """The library wants it as a date."""
        _count, ends = self._windows.get(key, (0, 0))
        return time.time() + max(ends - time.monotonic(), 0)

    def check(self) -> bool:
        return True

    def reset(self) -> None:
        with self._lock:
            self._windows.clear()

    def clear(self, key: str) -> None:
        with self._lock:
            self._windows.pop(key, None)


def limiter_for(app: Flask) -> Limiter:
    limiter = app.extensions["rate"] = Limiter(get_remote_address, app=app, storage_uri="monotonic://")
    return limiter
