"""The house rules, and how to play by them."""

from flask import Blueprint, render_template

from dashboard.table import Table


def blueprint(table: Table) -> Blueprint:
    pages = Blueprint("rules", __name__)

    @pages.get("/rules")
    def page() -> str:
        view = table.view()
        return render_template("rules.html", rules=view.rig.rules, now=view)

    @pages.get("/how-to-play")
    def how_to_play() -> str:
        return render_template("how_to_play.html", rules=table.view().rig.rules)

    return pages
