"""Stand-in tables play a tournament through a real broker and a real host, whose big screen is watched."""

import json
import time
from contextlib import ExitStack, suppress
from functools import lru_cache
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from random import Random
from threading import Thread

import numpy as np

from cardref.bench.mosquitto import Mosquitto
from cardref.bench.table_process import TableProcess
from cardref.club.messages import GONE, HERE, Channel, Evening, Status, new_key
from cardref.mqtt import Connection
from cardref.setup.settings import MqttSettings
from referee.club.tournament import Race, Report, Tournament, players_in

_TURN_S, _GIVES_UP_S = 0.01, 30


class _Screen:
    """A result is on it from the first event in which its match has left its table. That event has the standings."""

    def __init__(self, events: HTTPResponse) -> None:
        self.tables, self.has_a_champion = "", False
        self.sent_at: dict[str, float] = {}
        self.delays_ms: list[float] = []
        Thread(target=self._watch, args=(events,), daemon=True).start()

    def _watch(self, events: HTTPResponse) -> None:
        with suppress(OSError, HTTPException):
            for line in events:
                parts = json.loads(line[5:]).get("parts", {}) if line.startswith(b"data:") else {}
                self.tables = parts.get("club-tables", self.tables)
                for meeting in [each for each in list(self.sent_at) if each not in self.tables]:
                    self.delays_ms.append((time.monotonic() - self.sent_at.pop(meeting)) * 1000)
                self.has_a_champion |= "champion" in parts.get("club-status", "")


def _drain(events: HTTPResponse) -> None:
    """The organiser's phone, whose page costs the host more than the screen does."""
    with suppress(OSError, HTTPException):
        while events.readline():
            pass


@lru_cache(maxsize=8)
def _read(channel: Channel, message: bytes) -> Evening | None:
    """Once for all the tables, which in life have a processor each."""
    return channel.read(channel.evening, message, Evening)


class _StandIn:
    """It has its own connection, gets all that a table gets, and reports each match as it begins and as it ends."""

    def __init__(self, number: int, broker: MqttSettings, channel: Channel, dice: Random, match_s: float) -> None:
        self._key, self._name, self._channel, self._dice, self._match_s = new_key(), str(number), channel, dice, match_s
        self._message, self._ends_at, self._serial = GONE, 0.0, 0
        self._reports: dict[str, Report] = {}
        self._playing: Report | None = None
        presence = channel.presence(self._key)
        self.connection = Connection(broker, self._key, {channel.evening: self._hear}, (presence, GONE))
        self.connection.publish(presence, HERE, retain=True)
        self._roll_call: str | None = None

    def turn(self, screen: _Screen) -> None:
        evening = _read(self._channel, self._message) if self._message else None
        if evening and evening.roll_call != self._roll_call:
            self._roll_call = evening.roll_call
            self._tell(0)
        if not (evening and (tournament := evening.tournament) and (table := tournament.tables.get(self._key))):
            return
        if self._playing:
            meeting = _meeting(tournament, self._playing.match)
            if time.monotonic() < self._ends_at or meeting not in screen.tables:
                return
            race = Race(winner=0, margin_ms=round(self._dice.uniform(3, 300), 1))
            report = self._playing.model_copy(update={"games": self._dice.choice([(1, 0), (0, 1)]), "closest": race})
            self._playing, screen.sent_at[meeting] = None, time.monotonic()
        elif table.match and table.match not in self._reports:
            self._ends_at = time.monotonic() + self._match_s * self._dice.uniform(0.5, 1.5)
            report = Report(id=new_key(), tournament=tournament.key, table=self._key, match=table.match, revision=0)
            self._playing = report
        else:
            return
        self._serial += 1
        self._reports[report.match] = report.model_copy(update={"revision": self._serial})
        self._tell(evening.heard.get(self._key, 0))

    def _tell(self, heard: int) -> None:
        reports, topic = (
            [each for each in self._reports.values() if each.revision > heard],
            self._channel.status(self._key),
        )
        status = Status(
            version=1,
            table=self._key,
            name=self._name,
            since=heard,
            serial=self._serial,
            roll_call=self._roll_call,
            reports=tuple(reports),
        )
        self.connection.publish(topic, self._channel.signed(topic, status), retain=True)

    def _hear(self, _topic: str, message: bytes) -> None:
        self._message = message


def _meeting(tournament: Tournament, match: str) -> str:
    return "<b>{} against {}</b>".format(*(tournament.players[player].name for player in players_in(match)))


def time_results(tables: int, players: int, match_s: float, seed: int, folder: Path) -> dict[str, float]:
    with ExitStack() as stack:
        broker = MqttSettings(host="127.0.0.1", port=stack.enter_context(Mosquitto(folder)).port)
        host = stack.enter_context(
            TableProcess(folder / "host", f'[mqtt]\nhost = "{broker.host}"\nport = {broker.port}')
        )
        club, dice = host.api("club", {"do": "host"}), Random(seed)
        channel = Channel(str(club["code"]))
        stand_ins = [_StandIn(2 + number, broker, channel, dice, match_s) for number in range(tables)]
        for each in stand_ins:
            stack.callback(each.connection.close)
        stack.callback(host.kill)
        names = [f"Player {number}" for number in range(1, players + 1)]
        host.api("tournaments", {"title": "Benchmark", "names": names, "form": "groups", "by_lot": False})
        host.api("tournaments/current/changes", {"do": "table", "table": club["table"], "closed": True})
        Thread(target=_drain, args=(host.open("/club/events/page"),), daemon=True).start()
        screen = _Screen(host.open("/club/events/screen"))
        began = moved_at = time.monotonic()
        shown = 0
        while not screen.has_a_champion:
            for each in stand_ins:
                each.turn(screen)
            time.sleep(_TURN_S)
            if len(screen.delays_ms) > shown:
                shown, moved_at = len(screen.delays_ms), time.monotonic()
            elif time.monotonic() - moved_at > _GIVES_UP_S + 2 * match_s:
                raise OSError(f"The host's screen stood still after {shown} results.")
        median, p99, most = (round(float(each), 1) for each in np.percentile(screen.delays_ms, [50, 99, 100]))
        return {
            "tables": tables,
            "players": players,
            "results": len(screen.delays_ms),
            "seconds": round(time.monotonic() - began),
            "delay_ms_median": median,
            "delay_ms_p99": p99,
            "delay_ms_most": most,
        }
