"""Takes in what the tables report. A report may come twice, late or after a newer one."""

from referee.club.schedule import Schedule
from referee.club.tables import sat_down, with_table
from referee.club.tournament import Report, Result, Tournament

MOST_REPORTS = 4000


def with_report(tournament: Tournament, report: Report) -> Tournament:
    """One that would unseat someone, or contradicts a result from elsewhere, becomes a query for the organiser."""
    last = tournament.reports.get(report.id)
    if last.revision >= report.revision if last else len(tournament.reports) >= MOST_REPORTS:
        return tournament
    noted = tournament.but(reports=tournament.reports | {report.id: report})
    return _seated(noted if last and last.games == report.games else _scored(noted, report), report)


def _scored(tournament: Tournament, report: Report) -> Tournament:
    tournament = tournament.but(queries=tuple(each for each in tournament.queries if each != report.id))
    standing, decided = tournament.results.get(report.match), tournament.decides(report.games)
    if not standing:
        return taken_at_its_word(tournament, report)
    if standing.report == report.id:
        corrected = taken_at_its_word(tournament, report)
        if not Schedule(tournament).unseated_by(Schedule(corrected)):
            return corrected
    elif not decided or standing.games == report.games:
        return tournament
    return tournament.but(queries=(*tournament.queries, report.id))


def taken_at_its_word(tournament: Tournament, report: Report) -> Tournament:
    results = {match: result for match, result in tournament.results.items() if match != report.match}
    if tournament.decides(report.games):
        results[report.match] = Result(games=report.games, report=report.id)
    return tournament.but(results=results)


def _seated(tournament: Tournament, report: Report) -> Tournament:
    if not (table := tournament.tables.get(report.table)):
        return tournament
    if report.at_the_table and not tournament.decides(report.games) and report.match not in tournament.results:
        return sat_down(tournament, report.table, report.match)
    if table.match == report.match and table.begun:
        return with_table(tournament, report.table, match=None, begun=False)
    return tournament
