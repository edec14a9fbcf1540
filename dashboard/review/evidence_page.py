"""The contents of the evidence dialog, which the live page and a game's page share."""

from flask import Blueprint, get_template_attribute, render_template

from dashboard.games.families import family_of, template_for
from dashboard.review.library import Library
from dashboard.review.stored import Moment, Stored, Subject, opened
from dashboard.web.arguments import query


def blueprint(library: Library) -> Blueprint:
    pages = Blueprint("evidence", __name__, url_prefix="/games/<int:game>")

    @pages.get("/evidence")
    def evidence(game: int) -> dict[str, str]:
        subject, stored = query(Subject), opened(library, game)
        exhibit = family_of(stored.game.start.game).exhibit(stored, subject)
        return _dialog("exhibit.html", stored, dict(subject) | exhibit)

    @pages.get("/missed")
    def missed(game: int) -> dict[str, str]:
        t, stored = query(Moment).t, opened(library, game)
        return _dialog(
            "missed.html", stored, {"t": family_of(stored.game.start.game).span(stored)[1] if t is None else t}
        )

    return pages


def _dialog(template: str, stored: Stored, shown: dict[str, object]) -> dict[str, str]:
    title = get_template_attribute("evidence/_title.html", "title")(template, shown["t"])
    html = render_template(template_for(stored.game.start.game, template), **stored.shown | shown)
    return {"title": title, "html": html}
