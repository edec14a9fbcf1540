"""The host's end of the broker: it hears the tables, and tells them all how the evening stands."""

import time
from math import inf

from cardref.club.messages import GONE, HERE, HOST, Channel, Evening, Status, new_key
from cardref.mqtt import Connection
from cardref.setup.settings import MqttSettings
from referee.club.schedule import Schedule
from referee.club.tournament import MOST_TABLES, Tournament

_BETWEEN_TELLINGS_S = 0.3  # Every table gets the whole evening each time.


class Hosting:
    def __init__(self, broker: MqttSettings, code: str, table: str) -> None:
        channel = self._channel = Channel(code)
        self._statuses: dict[str, Status] = {}
        self._present: set[str] = set()
        self.roll_call, self._was_connected = new_key(), False
        self._told: Evening | None = None
        self._told_at = -inf
        listeners = {channel.status("+"): self._hear_status, channel.presence("+"): self._hear_presence}
        self.connection = Connection(broker, f"cardref-club-{table}", listeners, (channel.presence(HOST), GONE))
        self.connection.publish(channel.presence(HOST), HERE, retain=True)

    def statuses(self) -> list[Status]:
        """The latest of each table."""
        return list(self._statuses.values())

    def present(self) -> set[str]:
        """Those that have answered since the broker was last lost, and have not gone."""
        connected = not self.connection.problem
        if self._was_connected and not connected:
            self.roll_call = new_key()
        self._was_connected = connected
        return {
            each.table for each in self.statuses() if each.roll_call == self.roll_call and each.table in self._present
        }

    @property
    def may_tell(self) -> bool:
        return time.monotonic() - self._told_at >= _BETWEEN_TELLINGS_S

    def tell(self, evening: Evening) -> None:
        if evening != self._told:
            self._told, self._told_at, topic = evening, time.monotonic(), self._channel.evening
            self.connection.publish(topic, self._channel.signed(topic, evening), retain=True)

    def withdraw(self) -> None:
        """Takes the players' names off the broker."""
        self.connection.publish(self._channel.evening, GONE, retain=True)

    def _hear_status(self, topic: str, message: bytes) -> None:
        table = topic.rpartition("/")[2]
        has_room = table in self._statuses or len(self._statuses) < MOST_TABLES - 1
        if message == GONE:
            self._statuses.pop(table, None)
        elif has_room and (status := self._channel.read(topic, message, Status)) and status.table == table:
            self._statuses[table] = status

    def _hear_presence(self, topic: str, message: bytes) -> None:
        table = topic.rpartition("/")[2]
        if message != HERE:
            self._present.discard(table)
        elif len(self._present) < 4 * MOST_TABLES:
            self._present.add(table)


def for_the_tables(now: Schedule) -> Tournament:
    """Without the reports that no page shows, which are most of its bulk."""
    tournament, race = now.tournament, now.closest_race
    shown = {
        key: report
        for key, report in tournament.reports.items()
        if key in tournament.queries
        or (report.at_the_table and not tournament.decides(report.games))
        or (race and report.closest and report.closest.margin_ms == race.margin_ms)
    }
    return tournament.but(reports=shown)
