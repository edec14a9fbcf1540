"""What has been chosen for each player. It is apart from the archive, and so outlasts a damaged one."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from threading import RLock
from typing import Annotated, Literal, Self

from filelock import FileLock
from pydantic import AwareDatetime, Field, ValidationError

from cardref.storage.json_files import save_json
from cardref.storage.text_files import InputError
from dashboard.data.keepers import Do
from referee.archive.copies import KEY
from referee.fields import Name, Record, first_problem
from referee.names import folded
from referee.phrases import phrase

FILE_NAME = "privacy.json"

_in_use = RLock()  # Windows cannot replace a file that another thread is reading.
_Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]


def digest(name: str) -> str:
    """Stands for a name wherever that must not be kept."""
    return hashlib.sha256(f"cardref player {folded(name)}".encode()).hexdigest()[:32]


class Choice(Record):
    id: Annotated[str, Field(pattern=r"^[0-9a-f]{12}$")]
    do: Do
    who: _Digest
    at: AwareDatetime

    def is_for(self, name: str) -> bool:
        return digest(name) == self.who

    @property
    def stand_in(self) -> str:
        """For a forgotten player in a tournament, where no two may share a name. Every table comes to the same."""
        return f"Anon. {self.id[:4]}"


class Ledger(Record):
    """`names` are of those who are never recorded, where this table has been told them.

    `due` has the ids of the choices that are yet to be carried out, each with the last start of a game that it covers.
    `withheld` are the keys of the games that are to have no recordings.
    """

    version: Literal[1] = 1
    choices: tuple[Choice, ...] = ()
    names: dict[_Digest, Name] = Field(default_factory=dict)
    due: dict[str, AwareDatetime | None] = Field(default_factory=dict)
    withheld: frozenset[Annotated[str, Field(pattern=f"^{KEY}$")]] = frozenset()

    @property
    def unrecorded(self) -> frozenset[str]:
        """By digest. The latest word counts, in whichever order they came."""
        in_order = sorted(self.choices, key=lambda each: each.at)
        last = {each.who: each.do for each in in_order if each.do in ("never_record", "record")}
        return frozenset(who for who, do in last.items() if do == "never_record")

    def with_choices(self, choices: Iterable[Choice], names: dict[str, str]) -> Self:
        known = {each.id: each for each in (*self.choices, *choices)}
        ledger = self.model_copy(update={"choices": tuple(known.values())})
        nameable = ledger.unrecorded - {each.who for each in ledger.choices if each.do == "forget"}
        kept = {who: name for who, name in (names | self.names).items() if who in nameable}
        return ledger.model_copy(update={"names": kept})

    def withholding(self, keys: Iterable[str]) -> Self:
        return self.model_copy(update={"withheld": self.withheld.union(keys)})


def read_ledger(data: Path) -> Ledger:
    """Raises InputError."""
    path = data / FILE_NAME
    try:
        with _in_use:
            return Ledger.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return Ledger()
    except (OSError, ValidationError) as error:
        cause = first_problem(error) if isinstance(error, ValidationError) else error.strerror
        problem = phrase("%(file)s is damaged, or from a newer cardref: %(cause)s", file=path, cause=cause)
        raise InputError(problem) from None


def change_ledger(data: Path, change: Callable[[Ledger], Ledger]) -> Ledger:
    """`cardref restore` may be changing it too."""
    with FileLock(data / "privacy.lock"), _in_use:
        if (ledger := change(before := read_ledger(data))) != before:
            save_json(ledger, data / FILE_NAME)
        return ledger
