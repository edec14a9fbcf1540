"""What the dashboard needs of the club."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from referee.club.changes import Change
from referee.club.entries import Entries
from referee.club.fixtures import Fixture
from referee.club.schedule import Schedule
from referee.club.tournament import Table, Tournament

Role = Literal["alone", "host", "joined"]


@dataclass(frozen=True)
class ClubView:
    """`table` is this table's key. `tables` are the cardrefs' names, and `listening` the keys of those within reach.

    `code` is a host's. `broker` says where this table can host: on a broker of its own, or on the one in its settings.
    `unsent` counts the matches of which the host has not heard the latest.
    """

    table: str
    role: Role = "alone"
    now: Schedule | None = None
    tables: Mapping[str, str] = field(default_factory=dict)
    listening: frozenset[str] = frozenset()
    code: str | None = None
    broker: Literal["own", "named"] | None = None
    problem: str | None = None
    unsent: int = 0
    revision: int = 0

    @property
    def here(self) -> Table | None:
        return self.now.tournament.tables.get(self.table) if self.now else None

    @property
    def next_here(self) -> Fixture | None:
        return self.now.by_id.get(self.here.match) if self.now and self.here and self.here.match else None


class Club(Protocol):
    """Any thread may call these. They raise TournamentError."""

    def view(self) -> ClubView: ...

    def tournaments(self) -> list[Tournament]:
        """Newest first."""

    def tournament(self, key: str) -> Schedule | None: ...

    def begin(self, entries: Entries) -> str:
        """Gives its key. The tournament in hand is put away."""

    def take_up(self, key: str | None) -> None:
        """Go on with a stored tournament, or with none."""

    def delete(self, key: str) -> None: ...

    def change(self, key: str, change: Change) -> None:
        """Raises UnseatsError too."""

    def start(self, key: str, match: str) -> None:
        """At this table. If it was begun here last, it goes on."""

    def host(self) -> None: ...

    def join(self, code: str, address: str | None, name: str | None) -> None:
        """Without an address, on the broker in the settings. It returns once the host has been heard."""

    def leave(self) -> None:
        """Stop hosting, or stop being joined."""
