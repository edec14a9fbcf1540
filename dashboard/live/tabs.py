"""Which of a browser's tabs may hold a stream open. It has six connections to a host, and taps need some too."""

from collections.abc import Iterator
from threading import Lock

STREAMS_A_BROWSER = 3


class Tabs:
    """The newest tabs have the streams. Any thread may use it."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._streams: dict[str, list[object]] = {}

    def hold(self, browser: str, events: Iterator[str], *, displacing: bool) -> Iterator[str]:
        """At least one event, and more for as long as the tab has a place. Then it is told to ask again."""
        tab = object()
        try:
            self._enter(browser, tab, displacing)
            for event in events:
                yield event
                if tab not in self._streams.get(browser, ()):
                    yield "event: poll\ndata:\n\n"
                    return
        finally:
            self._leave(browser, tab)

    def _enter(self, browser: str, tab: object, displacing: bool) -> None:
        with self._lock:
            held = self._streams.get(browser, [])
            if displacing or len(held) < STREAMS_A_BROWSER:
                self._streams[browser] = [*held, tab][-STREAMS_A_BROWSER:]

    def _leave(self, browser: str, tab: object) -> None:
        with self._lock:
            if others := [each for each in self._streams.get(browser, ()) if each is not tab]:
                self._streams[browser] = others
            else:
                self._streams.pop(browser, None)
