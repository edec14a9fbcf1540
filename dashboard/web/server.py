"""The HTTP server. Each connection has a thread of its own, so a slow one delays only itself."""

import logging
import socket
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from ssl import SSLContext
from threading import Lock, Thread
from typing import Any
from wsgiref.types import WSGIApplication

from cheroot import wsgi
from cheroot.makefile import MakeFile
from cheroot.server import HTTPConnection
from cheroot.ssl import Adapter

MAX_REQUEST_BYTES = 4096
MOST_CONNECTIONS = 160
_MAX_HEADER_BYTES = 64 * 1024
_SILENCE_S, _TO_FINISH_S = 10, 2

logger = logging.getLogger(__name__)


@dataclass
class _Served:
    thread: Thread
    since: float
    answering: bool = False


class _Connections:
    """Stands in for cheroot's pool, whose few threads slow peers can all hold, and whose `stop` may wait for ever."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._open: dict[HTTPConnection, _Served] = {}

    def start(self) -> None:
        """Threads start as connections come."""

    def put(self, connection: HTTPConnection) -> None:
        thread = Thread(target=self._serve, args=(connection,), name="connection", daemon=True)
        with self._lock:
            if len(self._open) >= MOST_CONNECTIONS:
                self._make_room()
            self._open[connection] = _Served(thread, time.monotonic())
        thread.start()

    def note(self, connection: HTTPConnection, *, answering: bool) -> None:
        with self._lock:
            if served := self._open.get(connection):
                served.answering, served.since = answering, time.monotonic()

    def stop(self, timeout: float) -> None:
        """Answers that are under way get time to finish, and are then cut off."""
        for how in (socket.SHUT_RD, socket.SHUT_RDWR):
            with self._lock:
                threads = [served.thread for served in self._open.values()]
                for connection in self._open:
                    _shut(connection, how)
            until = time.monotonic() + timeout
            for thread in threads:
                thread.join(until - time.monotonic())
        if stuck := sum(thread.is_alive() for thread in threads):
            logger.warning("The server stopped with %d requests unanswered", stuck)

    def _make_room(self) -> None:
        """The device with the most connections loses the one that has been slowest to ask for anything."""
        held = Counter(each.remote_addr for each in self._open)
        slowest, _ = min(
            self._open.items(), key=lambda each: (-held[each[0].remote_addr], each[1].answering, each[1].since)
        )
        _shut(slowest, socket.SHUT_RDWR)
        del self._open[slowest]

    def _serve(self, connection: HTTPConnection) -> None:
        try:
            with suppress(OSError):  # It has gone, has been silent too long, or has failed its handshake.
                # Left to wait by itself, cheroot would answer an idle connection with a 408.
                while connection.rfile.peek(1) and connection.communicate():  # type: ignore[no-untyped-call]
                    self.note(connection, answering=False)
        finally:
            with self._lock:
                self._open.pop(connection, None)
            connection.close()


def _shut(connection: HTTPConnection, how: int) -> None:
    with suppress(OSError):
        socket.socket.shutdown(connection.socket, how)  # A TLS socket's own method would turn its encryption off.


class _Gateway(wsgi.Gateway_10):
    def get_environ(self) -> Any:
        if not self._unread():
            self.req.server.requests.note(self.req.conn, answering=True)
        return super().get_environ()  # type: ignore[no-untyped-call]

    def start_response(self, *arguments: Any, **options: Any) -> Any:
        # To keep the connection, cheroot would first read the rest of a refused upload, all of it into memory.
        if self._unread() > MAX_REQUEST_BYTES:
            self.req.close_connection = True
        return super().start_response(*arguments, **options)

    def _unread(self) -> int:
        return getattr(self.req.rfile, "remaining", 0)


class _Tls(Adapter):
    """Leaves the handshake to the connection's first read. cheroot's own would keep all who come next waiting."""

    def __init__(self, context: SSLContext) -> None:
        self.context = context

    def bind(self, sock: socket.socket) -> socket.socket:
        return sock

    def wrap(self, sock: socket.socket) -> tuple[socket.socket, dict[str, str]]:
        return self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False), self.get_environ()

    def get_environ(self) -> dict[str, str]:
        return {"wsgi.url_scheme": "https"}

    makefile = staticmethod(MakeFile)


@contextmanager
def listening(app: WSGIApplication, host: str, port: int, tls: SSLContext | None = None) -> Iterator[int]:
    """Serve in the background and give the port. Raises OSError if the address cannot be had."""
    server = wsgi.Server(
        (host, port), app, request_queue_size=MOST_CONNECTIONS, timeout=_SILENCE_S, shutdown_timeout=_TO_FINISH_S
    )
    server.requests, server.gateway, server.ssl_adapter = _Connections(), _Gateway, tls and _Tls(tls)
    server.max_request_header_size = _MAX_HEADER_BYTES
    server.prepare()
    Thread(target=server.serve, name="server", daemon=True).start()
    try:
        yield int(server.bind_addr[1])
    finally:
        server.stop()
