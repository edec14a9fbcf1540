"""The list of players, their ranking, each one's record over time, and renaming."""

from typing import NoReturn

from flask import Blueprint, abort, render_template, url_for

from dashboard.language.words import _
from dashboard.players import plot
from dashboard.players.ranking import Wanted, ranking
from dashboard.review.library import Library
from dashboard.web.arguments import body, query
from referee.archive.roster import NameTakenError, NobodysNameError, NoSuchPlayerError, Player, Standing
from referee.career import Career, Stretch, stretches
from referee.fields import NewName, Record
from referee.games import DEFAULT, GAMES
from referee.ratings import SETTLED_AFTER

MOST_POINTS = 20  # As many as a phone has room for.
_MATCHES_SHOWN = 5


class _Span(Wanted):
    all: bool = False


class _Renaming(Record):
    name: NewName
    merge_with: int | None = None


def blueprint(library: Library) -> Blueprint:
    pages = Blueprint("players", __name__, url_prefix="/players")

    @pages.get("")
    def page() -> str:
        with library.archive() as archive:
            standings = archive.roster.standings()
        by_player: dict[Player, list[Standing]] = {}
        for standing in standings:
            by_player.setdefault(standing.player, []).append(standing)
        return render_template("players.html", standings=by_player)

    @pages.get("/ranking")
    def ratings() -> str:
        wanted = query(Wanted)
        with library.archive() as archive:
            standings = archive.roster.standings()
            played = [each.kind for each in standings]
            ranked = ranking(archive, wanted.kind(next(iter(played), DEFAULT)), wanted.half_year())
        return render_template(
            "ratings.html",
            ranking=ranked,
            played=[name for name in GAMES if name in (ranked.kind, *played)],
            names={each.player.id: each.player.name for each in standings},
            settled_after=SETTLED_AFTER,
        )

    @pages.get("/<int:player>")
    def player(player: int) -> str:
        span = query(_Span)
        with library.archive() as archive:
            archive.tallies.catch_up()
            try:
                found = archive.roster.player(player)
            except NoSuchPlayerError:
                _gone()
            played = archive.roster.kinds_played(player)
            kind = span.kind(next(iter(played), DEFAULT))
            career = Career(archive.tallies.results(player, kind))
            names = {each.id: each.name for each in archive.roster.players()}
            all_time = ranking(archive, kind, None)
            rankings = [all_time, *(ranking(archive, kind, season) for season in all_time.seasons[:1])]
        measured = [result for result in career.results if result.measured]
        plotted = measured if span.all else measured[-MOST_POINTS:]
        points = stretches(plotted, MOST_POINTS)
        return render_template(
            "player.html",
            player=found,
            kind=kind,
            played=[name for name in GAMES if name in (kind, *played)],
            has_races=bool(GAMES[kind].buttons),
            names=names,
            career=career,
            rankings=[each for each in rankings if player in each.ratings],
            is_recorded=library.privacy.is_recorded(found.name),
            matches=career.matches[::-1][:_MATCHES_SHOWN],
            can_choose=len(measured) > MOST_POINTS,
            most_points=MOST_POINTS,
            overall=Stretch(plotted),
            points=points,
            reactions=plot.reactions(points),
            pace=plot.pace(points),
        )

    return pages


def renaming_blueprint(library: Library) -> Blueprint:
    changes = Blueprint("renaming", __name__)

    @changes.post("/players/<int:player>/name")
    def rename(player: int) -> dict[str, object]:
        wanted = body(_Renaming)
        try:
            renamed = library.rename(player, wanted.name, wanted.merge_with)
        except NoSuchPlayerError:
            _gone()
        except NobodysNameError:
            abort(409, _("%(name)s is what a player with no name is called. Choose another name.", name=wanted.name))
        except NameTakenError as taken:
            name = taken.by.name
            if taken.met:
                abort(
                    409, _("This player has played %(name)s, so they are two people. Choose another name.", name=name)
                )
            question = _(
                "There is already a player called %(name)s. If they are the same person, all their games can be put"
                " together under that name. This cannot be undone.",
                name=name,
            )
            return {"renamed": False, "merge_with": taken.by.id, "question": question}
        return {"renamed": True, "page": url_for("players.player", player=renamed.id)}

    return changes


def _gone() -> NoReturn:
    abort(404, _("There is no such player. They may have been merged with another, or their games deleted."))
