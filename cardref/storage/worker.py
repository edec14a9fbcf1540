"""A thread for slow work that the loop must not wait for."""

import logging
from collections import deque
from collections.abc import Callable
from math import inf
from threading import Condition, Thread
from typing import Self

_log = logging.getLogger(__name__)


class Worker:
    """Jobs run in order, and mind their own failures. If `patient`, the caller waits where a job would be dropped."""

    def __init__(self, name: str, *, patient: bool) -> None:
        self._patient, self._closing = patient, False
        self._jobs: deque[Callable[[], None]] = deque()
        self._changed = Condition()
        self._thread = Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    def offer(self, job: Callable[[], None], room: float = inf) -> None:
        """The job is dropped if `room` others are unfinished."""
        with self._changed:
            if self._changed.wait_for(lambda: len(self._jobs) < room, None if self._patient else 0):
                self._jobs.append(job)
                self._changed.notify_all()

    def close(self, within_s: float = 5.0) -> None:
        """Finish what has been offered. Only the patient wait for ever on a disk that hangs."""
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        self._thread.join(None if self._patient else within_s)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._jobs or self._closing)
                if not self._jobs:
                    return
            try:
                self._jobs[0]()
            except Exception:  # One job's fault must not end all later ones.
                _log.exception("A job failed")
            with self._changed:
                self._jobs.popleft()
                self._changed.notify_all()
