"""What a table does on each turn: in charge of the tournament, alone or as the host, or joined to another's."""

from functools import reduce

from cardref.club.desk import Desk
from cardref.club.hosting import Hosting, for_the_tables
from cardref.club.joining import Joining
from cardref.club.membership import Membership
from cardref.club.messages import MOST_REQUESTS, Evening, Request, Status
from cardref.club.store import TournamentStore
from referee.club.reports import with_report
from referee.club.schedule import Schedule
from referee.club.tables import with_tables_named, without_finished
from referee.club.tournament import Tournament


class InCharge:
    unsent = 0

    def __init__(
        self, membership: Membership, store: TournamentStore, stored: Tournament | None, link: Hosting | None
    ) -> None:
        self._membership, self.link, self.desk = membership, link, Desk(store)
        self.desk.now = Schedule(stored) if stored else None
        self._heard: dict[str, int] = {}  # Forgotten at a restart, so that the tables say everything again.
        self._taken: object = None
        self._told: object = None

    @property
    def now(self) -> Schedule | None:
        return self.desk.now

    @property
    def tables(self) -> dict[str, str]:
        return dict(self.desk.tables)

    @property
    def listening(self) -> frozenset[str]:
        return frozenset(self.desk.listening)

    @property
    def problem(self) -> str | None:
        return self.link.connection.problem if self.link else None

    @property
    def requests(self) -> tuple[Request, ...]:
        return self._membership.state.requests

    def turn(self) -> None:
        state, link = self._membership.state, self.link
        own = self._membership.status(self._heard.get(state.table, 0))
        statuses, present = [own, *(link.statuses() if link else ())], link.present() if link else set()
        if (statuses, present) != self._taken:
            self.desk.tables = {each.table: each.name for each in statuses}
            self.desk.listening = {state.table, *present.intersection(self.desk.tables)}
            self.desk.take(report for each in statuses for report in each.reports)
            known = {request.id: request for each in statuses for request in each.requests}
            self._membership.update(requests=tuple(known.values())[-MOST_REQUESTS:])
            whole = (each for each in statuses if each.since <= self._heard.get(each.table, 0))
            self._heard = self._heard | {each.table: each.serial for each in whole}
            self._taken = statuses, present
        if link and link.may_tell:
            self._tell(link)

    def _tell(self, link: Hosting) -> None:
        if self._told != (told := (self.now, self.tables, self._heard, self.requests, link.roll_call)):
            tournament, self._told = for_the_tables(self.now) if self.now else None, told
            link.tell(
                Evening(
                    version=1,
                    roll_call=link.roll_call,
                    tournament=tournament,
                    tables=self.tables,
                    heard=self._heard,
                    requests=self.requests,
                )
            )


class Joined:
    """It shows the host's last word, with what has happened here since laid over it."""

    listening: frozenset[str] = frozenset()

    def __init__(
        self, membership: Membership, store: TournamentStore, stored: Tournament | None, link: Joining
    ) -> None:
        self._membership, self._store, self._copy, self.link = membership, store, stored, link
        self._evening: Evening | None = None
        self._shown: object = None
        self.now: Schedule | None = None

    @property
    def tables(self) -> dict[str, str]:
        state = self._membership.state
        return (self._evening.tables if self._evening else {}) | {state.table: state.name}

    @property
    def problem(self) -> str | None:
        return self.link.problem

    @property
    def unsent(self) -> int:
        state = self._membership.state
        return sum(any(report.games) for report in state.reports_since(state.heard))

    @property
    def requests(self) -> tuple[Request, ...]:
        return self._evening.requests if self._evening else ()

    def turn(self) -> None:
        if (evening := self.link.evening) and evening is not self._evening:
            self._hear(evening)
        state, copy = self._membership.state, self._copy
        self.link.tell(
            status := self._membership.status(state.heard, self._evening.roll_call if self._evening else None)
        )
        if self._shown != (copy, status.reports):
            self._shown, self.now = (copy, status.reports), _with_what_happened_here(copy, status) if copy else None

    def _hear(self, evening: Evening) -> None:
        state, tournament = self._membership.state, evening.tournament
        if tournament and tournament != self._copy:
            self._store.save(tournament)
        passed_on = {each.id for each in evening.requests}
        self._membership.update(
            current=tournament and tournament.key,
            heard=min(evening.heard.get(state.table, 0), state.serial),
            requests=tuple(each for each in state.requests if each.id not in passed_on),
        )
        self._evening, self._copy = evening, tournament


def _with_what_happened_here(copy: Tournament, status: Status) -> Schedule:
    own = (each for each in status.reports if each.tournament == copy.key)
    known = with_tables_named(copy, {status.table: status.name})
    return Schedule(without_finished(Schedule(reduce(with_report, own, known))))
