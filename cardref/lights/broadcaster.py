"""Follows the table on a thread of its own, so the live loop never waits for a broker. It listens to nothing."""

import hashlib
import json
import logging
import socket
from pathlib import Path
from threading import Event, Thread
from typing import Self

from cardref.lights.discovery import OFFLINE, ONLINE, Topics, discovery
from cardref.mqtt import Connection
from cardref.setup.settings import MqttSettings
from dashboard.live.happenings import happenings, state_of
from dashboard.live.table import Table
from dashboard.live.view import View
from dashboard.review.library import Library
from referee.fields import Json

_LOOKS_UP_S = 0.2
_log = logging.getLogger(__name__)


def default_name(data: Path) -> str:
    """The same after a restart, and another for a second table on one computer."""
    return hashlib.sha256(bytes(data.resolve() / socket.gethostname())).hexdigest()[:8]


class Broadcaster:
    """An event that finds no broker is dropped, since a lamp that flashed late would mislead."""

    def __init__(self, broker: MqttSettings, table: Table, library: Library, data: Path) -> None:
        self._table, self._library, self._closing = table, library, Event()
        topics = self.topics = Topics(broker.name or default_name(data))
        self._connection = Connection(broker, f"cardref-events-{topics.name}", will=(topics.availability, OFFLINE))
        view = table.view()
        for topic, message in (*discovery(topics, broker.discovery_prefix).items(), (topics.state, state_of(view))):
            self._send(topic, message, retain=True)
        self._connection.publish(topics.availability, ONLINE, retain=True)
        self._thread = Thread(target=self._follow, args=(view,), name="lights", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.join()
        self._connection.close()

    def _send(self, topic: str, message: Json, *, retain: bool = False) -> None:
        self._connection.publish(topic, json.dumps(message).encode(), retain=retain)

    def _follow(self, told: View) -> None:
        is_last = False
        while not is_last:
            is_last = self._closing.is_set()
            before, told = told, self._table.view(told, 0 if is_last else _LOOKS_UP_S)
            try:
                if state_of(told) != state_of(before):
                    self._send(self.topics.state, state_of(told), retain=True)
                for event in happenings(before, told, self._library):
                    self._send(self.topics.event, event)
            except Exception:  # One fault must not leave the lights dark for the evening.
                _log.exception("An event could not be published")
