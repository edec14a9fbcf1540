"""The house rules, and how to play each game."""

from flask import Blueprint, abort, render_template, request

from dashboard.live.table import Table
from referee.games import GAMES


def blueprint(table: Table) -> Blueprint:
    pages = Blueprint("rules", __name__)

    @pages.get("/rules")
    def page() -> str:
        view = table.view()
        return render_template("games/piles/rules.html", rules=view.rig.rules, now=view)

    @pages.get("/how-to-play")
    def how_to_play() -> str:
        view = table.view()
        if (game := request.args.get("game", view.start.game)) not in GAMES:
            abort(404)
        return render_template(f"games/{game}/how_to_play.html", rules=view.rig.rules, taught=game)

    return pages
