"""Starts a tournament's matches at this table, and keeps their reports up with its games."""

from collections.abc import Callable

from cardref.club.membership import Membership
from cardref.club.messages import MOST_SITTINGS, new_key
from cardref.club.sittings import Sitting, last_game_in, read_again, with_new_games
from dashboard.live.table import Table
from referee.archive import Archive
from referee.club.fixtures import Fixture
from referee.club.schedule import Schedule
from referee.club.tournament import PLAYABLE, Report, TournamentError
from referee.fields import Json
from referee.moves import Start
from referee.phrases import phrase


class Matches:
    def __init__(self, table: Table, archive: Callable[[], Archive], membership: Membership) -> None:
        self._table, self._archive, self._membership = table, archive, membership
        self._seen: object = None
        self._archive_revision: int | None = None

    def follow(self, now: Schedule | None) -> None:
        """Reads the archive when the table shows that there is something new in it."""
        view, state = self._table.view(), self._membership.state
        seen = view.key, view.game, view.result, [each for each in view.standing if each.tone == "race"]
        corrected = view.rig.archive_revision != self._archive_revision
        if state.sittings and (corrected or seen != self._seen):
            sittings = list(state.sittings)
            with self._archive() as archive:
                for index in range(len(sittings))[0 if corrected else -2 :]:
                    sittings[index] = read_again(sittings[index], archive, state.serial)
                if now and now.tournament.key == sittings[-1].report.tournament:
                    sittings[-1] = with_new_games(sittings[-1], now.tournament, archive, state.serial)
            self._membership.update(sittings=tuple(sittings))
        self._seen, self._archive_revision = seen, view.rig.archive_revision

    def start(self, now: Schedule, match: str) -> None:
        tournament, fixture = now.tournament, now.fixture(match)
        if not fixture.ready:
            raise TournamentError(phrase("That match is over."))
        for key, table in tournament.tables.items():
            elsewhere = table.begun and key != self._membership.state.table and now.by_id.get(table.match or "")
            if elsewhere and elsewhere != fixture and set(elsewhere.pair) & set(fixture.pair):
                raise TournamentError(phrase("One of them is playing at another table."))
        start, state, view = _start_line(now, fixture), self._membership.state, self._table.view()
        last = state.sittings[-1] if state.sittings else None
        here = tournament.tables.get(state.table)
        if last and last.goes_on and (last.report.tournament, last.report.match) == (tournament.key, match):
            if not (here and here.begun and here.match == match):  # It was taken from this table meanwhile.
                report = last.report.model_copy(update={"revision": state.serial + 1})
                self._membership.update(sittings=(*state.sittings[:-1], last.model_copy(update={"report": report})))
            seated = set(view.sides) == {now.names[player] for player in fixture.pair}
            if not (seated and view.rig.state in ("playing", "paused") and view.start.game == tournament.game):
                self._table.new_game(start, seated)
            return
        with self._archive() as archive:
            after = last_game_in(archive)
        report = Report(
            id=new_key(), tournament=tournament.key, table=state.table, match=match, revision=state.serial + 1
        )
        earlier = [each.reporting(state.serial, at_the_table=False) for each in state.sittings[1 - MOST_SITTINGS :]]
        self._membership.update(sittings=(*earlier, Sitting(report=report, best_of=tournament.best_of, after=after)))
        self._table.new_game(start, False)


def _start_line(now: Schedule, fixture: Fixture) -> Start:
    game = PLAYABLE[now.tournament.game]
    asked: Json = {seat: now.names[player] for seat, player in zip(game.seats, fixture.pair, strict=True)}
    if handicap := now.handicap(fixture):
        asked = {**asked, "handicap": {"player": now.names[handicap[0]], **handicap[1].model_dump()}}
    return game.asked_for({**asked, "best_of": now.tournament.best_of})
