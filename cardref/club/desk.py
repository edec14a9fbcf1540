"""The tournament in hand at a table that is in charge of it. Every change is saved before it is shown."""

from collections.abc import Collection, Iterable, Mapping
from functools import reduce
from itertools import groupby

from cardref.club.store import TournamentStore
from referee.club.reports import with_report
from referee.club.schedule import Schedule
from referee.club.tables import called, with_tables_named, without_finished
from referee.club.tournament import Report, Tournament


class Desk:
    """`tables` are the cardrefs' names, and `listening` those of them that can be given a match."""

    def __init__(self, store: TournamentStore) -> None:
        self._store = store
        self.now: Schedule | None = None
        self.tables: Mapping[str, str] = {}
        self.listening: Collection[str] = ()

    def keep(self, tournament: Tournament) -> None:
        """Makes it the tournament in hand, with the free tables filled."""
        here = {key: name for key, name in self.tables.items() if key in self.listening}
        tournament = called(Schedule(with_tables_named(tournament, here)), self.listening)
        if not self.now or tournament != self.now.tournament:
            tournament = tournament.but(revision=tournament.revision + 1)
            self._store.save(tournament)
            self.now = Schedule(tournament)

    def take(self, reports: Iterable[Report]) -> None:
        """A table that was cut off may report on a tournament that has since been put away."""
        in_hand = self.now and self.now.tournament
        for key, its_own in groupby(reports, lambda report: report.tournament):
            if in_hand and key == in_hand.key:
                in_hand = reduce(with_report, its_own, in_hand)
            elif (stored := self._store.readable(key)) and (after := reduce(with_report, its_own, stored)) != stored:
                self._store.save(without_finished(Schedule(after)).but(revision=after.revision + 1))
        if in_hand:
            self.keep(in_hand)
