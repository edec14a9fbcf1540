"""This table's own part in the club. The file holds the club's code, so it stays out of backups."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from cardref.club.messages import Code, Request, Status, new_key
from cardref.club.sittings import Sitting
from cardref.club.store import save
from cardref.setup.settings import MqttSettings
from dashboard.club.club import Role
from referee.club.tournament import Key, Report
from referee.fields import Name, Record

FILE_NAME = "club.json"
_log = logging.getLogger(__name__)


class State(Record):
    """`broker` is the host's own, for a table that joined by its address. `current` is the tournament in hand.

    `heard` is how far the host has confirmed the sittings' revisions. `requests` are all that a host knows, or those
    that a joined table has yet to pass on. `done` are the ids of those that this table has carried out, and
    `before_joining` of those that the club had already when this table first joined it.
    """

    version: Literal[1] = 1
    table: Key = Field(default_factory=new_key)
    name: Name = "1"
    role: Role = "alone"
    code: Code | None = None
    broker: MqttSettings | None = None
    current: Key | None = None
    sittings: tuple[Sitting, ...] = ()
    heard: int = 0
    requests: tuple[Request, ...] = ()
    done: tuple[Key, ...] = ()
    before_joining: tuple[Key, ...] = ()

    @property
    def serial(self) -> int:
        return max((each.report.revision for each in self.sittings), default=0)

    def reports_since(self, serial: int) -> tuple[Report, ...]:
        return tuple(each.report for each in self.sittings if each.report.revision > serial)


class Membership:
    """Nothing is written until there is something to keep."""

    def __init__(self, data: Path) -> None:
        self._path, self.state = data / FILE_NAME, State()
        try:
            self.state = State.model_validate_json(self._path.read_bytes())
        except FileNotFoundError:
            pass
        except (OSError, ValidationError):
            _log.warning("%s cannot be read, so it is set aside and this table is in no club", self._path)
            with suppress(OSError):
                self._path.replace(self._path.with_suffix(".damaged"))

    def status(self, since: int, roll_call: str | None = None) -> Status:
        state = self.state
        reports = state.reports_since(since)
        told = {"table": state.table, "name": state.name, "serial": state.serial, "requests": state.requests}
        return Status.model_validate({"version": 1, "since": since, "roll_call": roll_call, "reports": reports, **told})

    def update(self, **changes: object) -> None:
        """Raises TournamentError, and then nothing has changed."""
        if (state := self.state.model_copy(update=changes)) != self.state:
            save(state, self._path)
            self.state = state
            with suppress(OSError):  # Not every file system has modes.
                self._path.chmod(0o600)
