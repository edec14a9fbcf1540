"""A phone whose browser sends its camera's pictures."""

import threading
import time
from collections.abc import Iterator
from functools import partial

from hardware.cameras.foreign_clock import ForeignClock
from hardware.cameras.live import LiveCamera, Packed
from hardware.cameras.mjpg import MjpgDecoder
from hardware.errors import message

_DRIFT = 1e-4  # Twice what a crystal may be out.
_TOO_OLD_S, _LOOK_UP_S = 1.0, 0.1


class Inbox:
    """Holds the newest picture, still as a JPEG. Any thread may use it."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._clock_name, self._clock = "", ForeignClock(_DRIFT)
        self._newest: tuple[bytes, float] | None = None

    def put(self, jpeg: bytes, clock: str, captured_s: float, sent_s: float, arrived: float) -> None:
        """Only `arrived` is on our clock. `clock` names the phone's, which starts afresh after a sleep."""
        with self._changed:
            if clock != self._clock_name:
                self._clock_name, self._clock = clock, ForeignClock(_DRIFT)
            self._clock.hear(sent_s, arrived)
            t = self._clock.ours(captured_s)
            # Several are under way at once, and one may overtake another.
            if not self._newest or t > self._newest[1]:
                self._newest = jpeg, t
                self._changed.notify_all()

    def after(self, t: float, within_s: float) -> tuple[bytes, float] | None:
        """The newest picture and its time, once that is later than `t`."""
        with self._changed:
            return self._changed.wait_for(
                lambda: self._newest if self._newest and self._newest[1] > t else None, within_s
            )

    @property
    def is_live(self) -> bool:
        return self.after(time.monotonic() - _TOO_OLD_S, 0) is not None


class PhoneCamera(LiveCamera):
    """It stays open through a silence, so that the first picture afterwards is seen at once."""

    why_silent = message(
        "The phone is sending no pictures: wake it, bring its camera page to the front, and check its Wi-Fi."
    )

    def __init__(self, inbox: Inbox) -> None:
        super().__init__(message("The phone"), may_pause=True)
        self._inbox, self._decoder = inbox, MjpgDecoder()

    def _capture(self) -> Iterator[Packed]:
        t = 0.0
        while not self._closing.is_set():
            if picture := self._inbox.after(t, _LOOK_UP_S):
                jpeg, t = picture
                if time.monotonic() - t < _TOO_OLD_S:
                    yield Packed(partial(self._decoder.picture, jpeg), t)

    def _release(self) -> None:
        """The phone's own page holds its camera."""
