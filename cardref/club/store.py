"""The stored tournaments, a JSON file each."""

import logging
import re
from pathlib import Path

from pydantic import BaseModel, ValidationError

from cardref.storage.json_files import save_json
from cardref.storage.text_files import InputError
from referee.club.tournament import Tournament, TournamentError
from referee.fields import first_problem
from referee.phrases import phrase

FOLDER = "tournaments"
_log = logging.getLogger(__name__)


def save(record: BaseModel, path: Path) -> None:
    try:
        save_json(record, path)
    except InputError as error:
        raise TournamentError(phrase("The tournament cannot be saved: %(error)s", error=error)) from None


class TournamentStore:
    def __init__(self, data: Path) -> None:
        self._folder = data / FOLDER

    def load(self, key: str) -> Tournament | None:
        """Raises TournamentError if it is there but cannot be read. The file is then left as it is."""
        path = self._folder / f"{key}.json"
        if not (re.fullmatch("[0-9a-f]{8,32}", key) and path.exists()):
            return None
        try:
            return Tournament.model_validate_json(path.read_bytes())
        except (OSError, ValidationError) as error:
            cause = first_problem(error) if isinstance(error, ValidationError) else error.strerror
            problem = phrase("%(file)s is damaged, or from a newer cardref: %(cause)s", file=path, cause=cause)
            raise TournamentError(problem) from None

    def readable(self, key: str) -> Tournament | None:
        try:
            return self.load(key)
        except TournamentError as error:
            _log.warning("%s", error)
            return None

    def all(self) -> list[Tournament]:
        """Those that can be read, newest first."""
        found = filter(None, (self.readable(path.stem) for path in self._folder.glob("*.json")))
        return sorted(found, key=lambda each: each.started_at, reverse=True)

    def save(self, tournament: Tournament) -> None:
        save(tournament, self._folder / f"{tournament.key}.json")

    def delete(self, key: str) -> None:
        (self._folder / f"{key}.json").unlink(missing_ok=True)
