"""Who plays at which table."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import count

from referee.club.fixtures import Fixture
from referee.club.schedule import Schedule
from referee.club.tournament import MOST_TABLES, Table, Tournament, players_in


def with_table(tournament: Tournament, key: str, **changes: object) -> Tournament:
    return tournament.but(tables=tournament.tables | {key: tournament.tables[key].model_copy(update=changes)})


def with_tables_named(tournament: Tournament, names: Mapping[str, str]) -> Tournament:
    """Those that are new are added, while there is room."""
    tables = dict(tournament.tables)
    for key, name in names.items():
        if key in tables and tables[key].name != name:
            tables[key] = tables[key].model_copy(update={"name": name})
        elif key not in tables and len(tables) < MOST_TABLES:
            tables[key] = Table(name=name)
    return tournament.but(tables=tables)


def next_table_number(names: Collection[str]) -> str:
    return next(number for number in map(str, count(1)) if number not in names)


def sat_down(tournament: Tournament, key: str, match: str) -> Tournament:
    """Players who begin a match are at that table, wherever they were called to."""
    for other, table in tournament.tables.items():
        if table.match and set(players_in(table.match)) & set(players_in(match)):
            tournament = with_table(tournament, other, match=None, begun=False)
    return with_table(tournament, key, match=match, begun=True)


def waiting(now: Schedule) -> list[Fixture]:
    """The matches that could be played and have no table. Those who have played least come first."""
    called = {table.match for table in now.tournament.tables.values()}
    played = Counter(player for each in now.fixtures if each.games for player in each.pair)
    ready = [each for match, each in now.by_id.items() if each.ready and match not in called]
    return sorted(ready, key=lambda each: each.round if each.place else sum(played[player] for player in each.pair))


def without_finished(now: Schedule) -> Tournament:
    tournament = now.tournament
    for key, table in tournament.tables.items():
        if table.match and not (table.match in now.by_id and now.by_id[table.match].ready):
            tournament = with_table(tournament, key, match=None, begun=False)
    return tournament


def called(now: Schedule, listening: Collection[str]) -> Tournament:
    """Gives each free table a match, those with a camera first. A cardref must be `listening` to get one."""
    tournament = without_finished(now)
    tables = tournament.tables
    busy = {player for table in tables.values() if table.match for player in players_in(table.match)}
    empty = [key for key, table in tables.items() if not (table.match or table.closed)]
    free = [key for key in empty if key in listening] + [key for key in empty if not tables[key].camera]
    for fixture in waiting(now):
        if free and busy.isdisjoint(fixture.pair):
            busy.update(fixture.pair)
            tournament = with_table(tournament, free.pop(0), match=fixture.id)
    return tournament
