"""A tournament for other programs: JSON for scripts, and CSV for spreadsheets."""

from referee.club.fixtures import Fixture, group_name
from referee.club.schedule import Schedule
from referee.fields import Json
from referee.spreadsheet import csv_of

_RESULTS = ("stage", "player", "opponent", "games_won", "games_lost", "winner", "walkover")
_STANDINGS = ("group", "position", "player", "won", "lost", "games_won", "games_lost", "parted_by", "withdrawn")


def summary(now: Schedule) -> Json:
    tournament = now.tournament
    return {
        **tournament.model_dump(mode="json", include={"key", "title", "started_at", "game", "form", "best_of"}),
        "finished": now.over,
        "champion": _name(now, now.champion),
    }


def whole(now: Schedule) -> Json:
    tournament, race = now.tournament, now.closest_race
    return {
        **summary(now),
        "players": [
            {"player": number, "name": each.name, "handicap": each.handicap.model_dump()}
            | {"withdrawn": number in tournament.withdrawn}
            for number, each in enumerate(tournament.players)
        ],
        "standings": standings(now),
        "matches": [_match(now, each) for each in now.fixtures],
        "tables": [{"table": key, **table.model_dump()} for key, table in tournament.tables.items()],
        "queries": [
            {"report": each, **tournament.reports[each].model_dump(include={"table", "match", "games"})}
            for each in tournament.queries
        ],
        "closest_race": race
        and {"winner": now.names[race.winner], "loser": now.names[race.loser], "margin_ms": race.margin_ms},
    }


def standings(now: Schedule) -> list[Json]:
    return [
        {
            **vars(row),
            "group": group_name(group) if now.qualifying else None,
            "position": position,
            "player": now.names[row.player],
            "withdrawn": row.player in now.tournament.withdrawn,
        }
        for group, rows in enumerate(now.standings)
        for position, row in enumerate(rows, 1)
    ]


def standings_csv(now: Schedule) -> bytes:
    return csv_of(_STANDINGS, ([_cell(row[column]) for column in _STANDINGS] for row in standings(now)))


def results_csv(now: Schedule) -> bytes:
    """The games have a column each, since a spreadsheet takes 2-1 for a date."""
    rows = [
        (
            each.stage,
            *(now.names[player] for player in each.pair),
            *(each.games or (None, None)),
            _name(now, each.winner),
            _cell(each.walkover),
        )
        for each in now.by_id.values()
    ]
    return csv_of(_RESULTS, rows)


def _cell(value: object) -> object:
    return ("yes" if value else "") if isinstance(value, bool) else value


def _name(now: Schedule, player: int | None) -> str | None:
    return None if player is None else now.names[player]


def _match(now: Schedule, fixture: Fixture) -> Json:
    return {
        "match": fixture.id,
        "stage": fixture.stage,
        "round": fixture.round,
        "players": [_name(now, player) for player in fixture.players],
        "games": fixture.games,
        "winner": _name(now, fixture.winner),
        "walkover": fixture.walkover,
        "bye": fixture.bye,
    }
