"""What the players have chosen that no stored game tells: who sits where, which match goes on, and a pause."""

import logging
import time
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AwareDatetime, BeforeValidator, Field, SerializeAsAny, ValidationError

from cardref.storage.json_files import save_json
from cardref.storage.text_files import InputError
from dashboard import clock
from dashboard.live.view import State
from referee.fields import Record
from referee.games import START
from referee.moves import Start

_FILE_NAME = "table.json"
_ONE_EVENING = timedelta(hours=8)
_log = logging.getLogger(__name__)


class TableState(Record):
    """`key` is the current game's, which may never have been stored. `date` is None if the clock was not set."""

    version: Literal[1] = 1
    start: Annotated[SerializeAsAny[Start], BeforeValidator(START.validate_python)]
    key: str
    match: str
    state: State
    boot: str = Field(default_factory=lambda: clock.boot_id())
    uptime_s: float = Field(default_factory=lambda: time.monotonic())
    date: AwareDatetime | None = Field(default_factory=lambda: clock.now() if clock.is_set() else None)

    @property
    def from_this_evening(self) -> bool:
        """False where nothing can tell, as on an offline Pi that has been switched off."""
        if self.boot == clock.boot_id():
            return 0 <= time.monotonic() - self.uptime_s < _ONE_EVENING.total_seconds()
        return self.date is not None and clock.is_set() and abs(clock.now() - self.date) < _ONE_EVENING

    def save(self, folder: Path) -> None:
        try:
            save_json(self, folder / _FILE_NAME)
        except InputError as error:  # The archive is on the same disk, and the page reports its failure.
            _log.warning("Could not save %s", error)


def load_table_state(folder: Path) -> TableState | None:
    """Without it, the table goes on from its last stored game."""
    try:
        return TableState.model_validate_json((folder / _FILE_NAME).read_bytes())
    except (OSError, ValidationError):
        return None
