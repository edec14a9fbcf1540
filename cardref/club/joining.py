"""A joined table's end of the broker: it hears the host, and says what has happened here until the host has it."""

import time
from urllib.parse import urlsplit

from cardref.club.messages import GONE, HERE, HOST, Channel, Evening, Status
from cardref.club.own_broker import TABLES_LOGIN
from cardref.mqtt import Connection
from cardref.setup.settings import MqttSettings
from referee.club.tournament import TournamentError
from referee.phrases import phrase

_ANSWER_WITHIN_S, _LOOK_EVERY_S = 5.0, 0.02


def broker_at(address: str, code: str) -> MqttSettings:
    """The host's own broker. The address may be copied from a browser, and then its port is the dashboard's."""
    typed = address.strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"//{typed}")
        port = {"port": parts.port} if parts.port and not parts.scheme.startswith("http") else {}
        return MqttSettings.model_validate({"host": parts.hostname, "username": TABLES_LOGIN, "password": code, **port})
    except ValueError:
        raise TournamentError(phrase("That is no address. Type it as the host shows it.")) from None


class Joining:
    """`evening` is the last that was heard."""

    def __init__(self, broker: MqttSettings, code: str, table: str) -> None:
        channel = self._channel = Channel(code)
        self._table, self._host_is_present = table, False
        self._told: Status | None = None
        self.evening: Evening | None = None
        listeners = {channel.evening: self._hear_evening, channel.presence(HOST): self._hear_presence}
        self.connection = Connection(broker, f"cardref-club-{table}", listeners, (channel.presence(table), GONE))
        self.connection.publish(channel.presence(table), HERE, retain=True)

    @property
    def problem(self) -> str | None:
        if self.connection.problem:
            self._host_is_present = False
            return self.connection.problem
        return None if self._host_is_present else phrase("The host is not answering.")

    def first_word(self, *, by_the_code: bool) -> Evening:
        """Waits for the host, or raises TournamentError. `by_the_code` is whether that is the broker's password."""
        until = time.monotonic() + _ANSWER_WITHIN_S
        while time.monotonic() < until and not self.connection.refused:
            if self.evening and self._host_is_present:
                return self.evening
            time.sleep(_LOOK_EVERY_S)
        if self.connection.refused and by_the_code:
            raise TournamentError(phrase("The host refused that code. Check it."))
        raise TournamentError(self.connection.problem or phrase("No host answers to that code. Check it."))

    def tell(self, status: Status) -> None:
        if status != self._told:
            self._told, topic = status, self._channel.status(self._table)
            self.connection.publish(topic, self._channel.signed(topic, status), retain=True)

    def withdraw(self) -> None:
        self.connection.publish(self._channel.status(self._table), GONE, retain=True)

    def _hear_evening(self, topic: str, message: bytes) -> None:
        if message != GONE:
            self.evening = self._channel.read(topic, message, Evening) or self.evening

    def _hear_presence(self, _topic: str, message: bytes) -> None:
        self._host_is_present = message == HERE
