"""The table's cameras: the one in use, which a page can change, and those that the set-up is showing."""

import time
from collections.abc import Iterator
from functools import partial
from math import inf
from threading import Lock, Thread
from typing import Self

import cv2

from cardref.setup.runtime_settings import RuntimeSettings
from dashboard.camera.choice import NONE, PHONE, CameraError, CameraView
from hardware.cameras.address import Address, is_an_address
from hardware.cameras.feed import STARTING, Feed, ReconnectingFeed
from hardware.cameras.frame import Frame
from hardware.cameras.live import LiveCamera
from hardware.cameras.opening import attached_cameras, open_camera
from hardware.cameras.phone import Inbox, PhoneCamera
from hardware.errors import HardwareError, Message
from referee.phrases import phrase, worded

_TYPED, _IN_THE_SETTINGS, _OTHER = "typed", "settings", "other"
_KEPT_OPEN_S = 3.0
_SMALL_PX = 480


class _Open:
    """A camera's frames, which the loop and the pages may both be taking at the moment of a change."""

    def __init__(self, feed: ReconnectingFeed) -> None:
        self.feed, self.frames, self.turn = feed, feed.frames(), Lock()
        self.last: Frame | None = None
        self.wanted_at = time.monotonic()

    def take(self) -> Frame | None:
        """Raises StopIteration at the end of a video."""
        with self.turn:
            frame = next(self.frames)
        self.last = frame or self.last
        return frame


class Cameras(Feed):
    """The loop uses it as its feed, and the pages as their `CameraChoice`. `own` is the source in the user's file."""

    def __init__(self, runtime: RuntimeSettings, own: str) -> None:
        self._runtime, self._source = runtime, runtime.settings.camera.source
        self._inbox, self._lock = Inbox(), Lock()
        self._open: dict[str, _Open] = {}
        self._addresses = {
            key: source
            for key, source in ((_IN_THE_SETTINGS, own), (_TYPED, runtime.setup.camera or ""))
            if is_an_address(source)
        }
        self._wish: str | None = None
        self._changed_at, self._changing, self._dropped = -inf, False, 0

    def open_now(self) -> str | None:
        """Says why there is no picture yet. Raises HardwareError for a mistake that only the user's file can mend."""
        source, from_the_file = self._source, self._runtime.setup.camera is None
        if from_the_file and is_an_address(source):
            Address.parse(source)
        try:
            self._opened(source, self._camera(source))
        except HardwareError as error:
            if from_the_file and source not in ("auto", NONE) and not is_an_address(source):
                raise
            return str(error)
        return None

    def _camera(self, source: str) -> LiveCamera:
        if source == PHONE:
            return PhoneCamera(self._inbox)
        return open_camera(source, **self._runtime.settings.camera.model_dump(exclude={"source", "north"}))

    def _opened(self, source: str, camera: LiveCamera | None = None) -> _Open:
        with self._lock:
            if source not in self._open:
                self._open[source] = _Open(ReconnectingFeed(partial(self._camera, source), camera))
            elif camera:
                camera.close()
            self._open[source].wanted_at = time.monotonic()
            return self._open[source]

    # For the loop

    def frames(self) -> Iterator[Frame | None]:
        while True:
            if self._grant_the_wish():
                yield None  # The referee is to go blind, and not take another view for a move.
            in_use = self._opened(self._source)
            self._close_the_unwanted()
            dropped = in_use.feed.dropped
            try:
                frame = in_use.take()
            except StopIteration:
                return
            if frame and frame.t >= self._changed_at:
                self._changing = False
            yield None if self._changing else frame
            self._dropped += max(in_use.feed.dropped - dropped, 0)

    def _grant_the_wish(self) -> bool:
        with self._lock:
            wish, self._wish = self._wish, None
        if wish:
            stored = None if wish == self._addresses.get(_IN_THE_SETTINGS) else wish
            self._runtime.decide(camera=stored)
            self._source, self._changed_at, self._changing = wish, time.monotonic(), True
        return bool(wish)

    def _close_the_unwanted(self) -> None:
        with self._lock:
            for source, each in list(self._open.items()):
                if time.monotonic() - each.wanted_at > _KEPT_OPEN_S:
                    # Closing may wait for a driver or the network.
                    Thread(target=self._open.pop(source).feed.close, name="closer", daemon=True).start()

    @property
    def problem(self) -> Message | str | None:
        in_use = self._open.get(self._source)
        return (in_use and in_use.feed.problem) or (STARTING if self._changing or not in_use else None)

    @property
    def dropped(self) -> int:
        return self._dropped

    def restart(self) -> None:
        with (in_use := self._opened(self._source)).turn:
            in_use.feed.restart()

    def close(self) -> None:
        with self._lock:
            feeds = [each.feed for each in self._open.values()]
        for feed in feeds:
            feed.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # For the pages

    def _offered(self) -> dict[str, tuple[str, str]]:
        """Each one's source and name, by a key that holds no password."""
        in_use, attached = self._source, attached_cameras()
        offered = {source: (source, worded(name)) for source, name in attached.items()}
        if in_use in ("auto", "usb") and (meant := [each for each in attached if in_use == "auto" or each != "pi"]):
            offered[meant[0]] = in_use, offered[meant[0]][1]  # Under another name it would be found busy.
        offered |= {key: (source, _shown(source)) for key, source in self._addresses.items()}
        offered |= {PHONE: (PHONE, phrase("A phone")), NONE: (NONE, phrase("No camera"))}
        if in_use != "auto" and all(source != in_use for source, _ in offered.values()):
            offered = {_OTHER: (in_use, in_use)} | offered
        return offered

    def listed(self) -> list[CameraView]:
        offered, chosen = self._offered(), self._wish or self._source
        return [
            CameraView(key, name, source == chosen, self._why_dark(source)) for key, (source, name) in offered.items()
        ]

    def _why_dark(self, source: str) -> str | None:
        if source == PHONE:
            return None if self._inbox.is_live else worded(PhoneCamera.why_silent)
        problem = (each := self._open.get(source)) and each.feed.problem
        return worded(problem) if problem and problem != STARTING else None

    def picture(self, key: str) -> bytes | None:
        if not (offer := self._offered().get(key)):
            return None
        each = self._opened(offer[0])
        if offer[0] != self._source:
            each.take()
        if not (frame := each.last) or each.feed.problem:
            return None
        scale = _SMALL_PX / max(frame.pixels.shape)
        return cv2.imencode(".jpg", cv2.resize(frame.pixels, None, fx=scale, fy=scale))[1].tobytes()

    def choose(self, key: str) -> None:
        if not (offer := self._offered().get(key)):
            raise CameraError(phrase("That camera is no longer there. Plug it in, or choose another."))
        self._wish = offer[0]

    def choose_address(self, typed: str) -> None:
        try:
            source = Address.parse(typed).url
            # Some apps serve one viewer at a time.
            if not ((each := self._open.get(source)) and not each.feed.problem):
                self._opened(source, self._camera(source))
        except HardwareError as error:
            raise CameraError(worded(error)) from None
        if source != self._addresses.get(_IN_THE_SETTINGS):
            self._addresses = self._addresses | {_TYPED: source}
        self._wish = source

    def from_the_phone(self, jpeg: bytes, clock: str, captured_s: float, sent_s: float, arrived: float) -> bool:
        self._inbox.put(jpeg, clock, captured_s, sent_s, arrived)
        return (self._wish or self._source) == PHONE


def _shown(address: str) -> str:
    try:
        return Address.parse(address).shown
    except HardwareError:
        return phrase("An address with a mistake in it")
