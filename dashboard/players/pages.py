"""The list of players, each one's record over time, and renaming."""

from typing import NoReturn

from flask import Blueprint, abort, render_template, url_for

from dashboard.language.words import _
from dashboard.players import plot
from dashboard.review.library import Library
from dashboard.web.arguments import body, query
from referee.archive.roster import NameTakenError, NobodysNameError, NoSuchPlayerError, Player, Standing
from referee.career import Career, Stretch, stretches
from referee.fields import NewName, Record
from referee.games import DEFAULT, GAMES

MOST_POINTS = 20  # As many as a phone has room for.
_MATCHES_SHOWN = 5


class _Span(Record):
    all: bool = False
    game: str | None = None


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

    @pages.get("/<int:player>")
    def player(player: int) -> str:
        span = query(_Span)
        if span.game and span.game not in GAMES:
            abort(404, _("Players' records are kept for these games: %(games)s.", games=", ".join(GAMES)))
        with library.archive() as archive:
            archive.tallies.catch_up()
            try:
                found = archive.roster.player(player)
            except NoSuchPlayerError:
                _gone()
            played = archive.roster.kinds_played(player)
            kind = span.game or next(iter(played), DEFAULT)
            career = Career(archive.tallies.results(player, kind))
            names = {each.id: each.name for each in archive.roster.players()}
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
