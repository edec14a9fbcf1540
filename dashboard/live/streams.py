"""Event streams that follow the table, for pages and scripts alike."""

from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from threading import BoundedSemaphore, Event, Lock
from typing import Any, TypeVar

from flask import Response, abort, request, session, stream_with_context

from dashboard.language.words import _
from dashboard.live.cursor import Cursor
from dashboard.live.table import Table
from dashboard.live.tabs import Tabs
from dashboard.live.view import View

MAX_STREAMS = 24
NEVER_CACHED = {"Cache-Control": "no-store"}
_HEARTBEAT_S = 1.0  # Only a write shows that a listener has gone and its thread is free.
_MOST_SHARED = 256

T = TypeVar("T")
Teller = Callable[[View, Cursor], str]
"""Gives the events that take a listener from its cursor to the view, if there are any."""


class Streams:
    """Each stream has a thread and takes the newest view when it is ready, so a stalled one holds up no other."""

    def __init__(self, table: Table, closing: Event) -> None:
        self._table, self._closing = table, closing
        self._places, self._lock = BoundedSemaphore(MAX_STREAMS), Lock()
        self._tabs = Tabs()
        self._view: View | None = None
        self._made: dict[Hashable, Future[Any]] = {}

    def shared(self, view: View, key: Hashable, make: Callable[[], T]) -> T:
        """Of all the streams that want `key` of a view, one makes it and the others wait for that."""
        mine: Future[T] = Future()
        with self._lock:
            if view != self._view or len(self._made) > _MOST_SHARED:
                self._view, self._made = view, {}
            made: Future[T] = self._made.setdefault(key, mine)
        if made is mine:
            try:
                mine.set_result(make())
            except Exception as error:
                mine.set_exception(error)
        return made.result()

    def open(self, tell: Teller, heartbeat: str) -> Response:
        """A page adds `tab=new` to the address, or `tab=polling` when it has been told to ask again."""
        heard = None
        if last := request.headers.get("Last-Event-ID") or request.args.get("after"):
            heard = Cursor.parse(last) or abort(400, _("That is not the id of an event."))
        if not self._places.acquire(blocking=False):
            abort(503, _("At most %(most)d pages can follow the table at once.", most=MAX_STREAMS))
        events = self._events(tell, heard, heartbeat)
        if (tab := request.args.get("tab")) and (browser := session.get("csrf_token")):
            events = self._tabs.hold(browser, events, displacing=tab != "polling")
        response = Response(stream_with_context(events), mimetype="text/event-stream", headers=NEVER_CACHED)
        response.call_on_close(self._places.release)
        return response

    def _events(self, tell: Teller, heard: Cursor | None, heartbeat: str) -> Iterator[str]:
        shown: View | None = None
        while not self._closing.is_set():
            view = self._table.view(shown, _HEARTBEAT_S)
            if view == shown:
                yield heartbeat
                continue
            yield tell(view, heard or Cursor.of(view)) or heartbeat
            shown, heard = view, Cursor.of(view)
