"""A connection to an MQTT broker that comes back by itself."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from threading import Lock
from typing import Self

from paho.mqtt.client import Client, ConnectFlags, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from cardref.setup.settings import MqttSettings
from referee.phrases import phrase

_KEEPALIVE_S, _LONGEST_WAIT_S, _GOODBYE_S = 10, 2, 1
_MOST_IN_FLIGHT = 200
_log = logging.getLogger(__name__)

Listener = Callable[[str, bytes], None]
"""Is given a topic and a message, on the connection's thread."""


class Connection:
    """Any thread may use it, and nothing but `close` waits. Everything goes at QoS 1.

    `listeners` are by topic filter. `will` is a topic and a message, which are retained when the connection ends.
    `client_id` should outlast a restart, or the dead connection's will may come after the new one has begun.
    `problem` is None while it is connected.
    """

    def __init__(
        self,
        broker: MqttSettings,
        client_id: str,
        listeners: Mapping[str, Listener] | None = None,
        will: tuple[str, bytes] | None = None,
    ) -> None:
        self._where, self._listeners, self._will = f"{broker.host}:{broker.port}", listeners or {}, will
        self.problem: str | None = self._unreachable
        self.refused = False
        self._retained: dict[str, bytes] = {}
        self._sending = Lock()
        client = self._client = Client(CallbackAPIVersion.VERSION2, client_id)
        client.on_connect, client.on_disconnect = self._connected, self._disconnected
        client.reconnect_delay_set(1, _LONGEST_WAIT_S)
        client.max_queued_messages_set(_MOST_IN_FLIGHT)
        for topic, listener in self._listeners.items():
            client.message_callback_add(topic, _calling(listener))
        if broker.username:
            client.username_pw_set(broker.username, broker.password)
        if broker.tls:
            client.tls_set()
        if will:
            client.will_set(*will, qos=1, retain=True)
        client.connect_async(broker.host, broker.port, _KEEPALIVE_S)
        client.loop_start()

    def publish(self, topic: str, message: bytes, *, retain: bool = False) -> None:
        """A topic's last retained message is sent again on every connection. Others are dropped while there is none."""
        with self._sending:
            if retain:
                self._retained[topic] = message
            if not self.problem:
                self._client.publish(topic, message, qos=1, retain=retain)

    def close(self) -> None:
        if self._will and not self.problem:  # A broker drops the will of a client that leaves in good order.
            with suppress(RuntimeError, ValueError):
                self._client.publish(*self._will, qos=1, retain=True).wait_for_publish(_GOODBYE_S)
        self._client.disconnect()
        self._client.loop_stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _unreachable(self) -> str:
        return phrase("The broker at %(where)s cannot be reached.", where=self._where)

    def _connected(self, client: Client, _: object, __: ConnectFlags, why: ReasonCode, ___: Properties | None) -> None:
        self.refused = why.is_failure
        if self.refused:
            self.problem = phrase("The broker at %(where)s refused the name or the password.", where=self._where)
            return
        _log.info("Connected to the broker at %s", self._where)
        client.drop_out_messages()  # They would be sent after the newer ones below, and be retained in their place.
        for topic in self._listeners:
            client.subscribe(topic, qos=1)
        with self._sending:
            self.problem = None
            for topic, message in self._retained.items():
                client.publish(topic, message, qos=1, retain=True)

    def _disconnected(self, *_: object) -> None:
        if not self.problem:
            _log.info("Lost the broker at %s", self._where)
            self.problem = self._unreachable


def _calling(listener: Listener) -> Callable[[Client, object, MQTTMessage], None]:
    def call(_client: Client, _data: object, message: MQTTMessage) -> None:
        try:
            listener(message.topic, bytes(message.payload))
        except Exception:  # One message must not end the connection's thread.
            _log.exception("A listener failed")

    return call
