"""The pages that follow the table, their pictures and their streams of updates."""

import json
from functools import partial
from typing import Any

from flask import Blueprint, Response, abort, g, render_template

from dashboard.announced import Bookmark, announced_since
from dashboard.language.words import _, language
from dashboard.library import Library
from dashboard.ruling_rows import RulingRows
from dashboard.streams import NEVER_CACHED, Streams
from dashboard.stress_view import StressView
from dashboard.table import Table, View, is_routine
from dashboard.zoned.pages import series_of
from dashboard.zoned.view import ZonedView
from referee.archive import ArchiveError
from referee.games import GAMES

_HEARTBEAT = "data: {}\n\n"  # A page is not told of a comment, and takes silence for a lost connection.
_MOST_MISSED = 20
_ALWAYS = ("notices", "sight", "signals")
_PARTS = {
    "live": (*_ALWAYS, "call", "questions", "controls", "choices", "countdown", "players", "additions", "rulings"),
    "table": (*_ALWAYS, *(f"{part}-{seat}" for part in ("glance", "score", "asks") for seat in ("north", "south"))),
    "screen": (*_ALWAYS, "call", "countdown", "players"),
    "setup": ("notices", "steps", "step", "zones", "findings", "question", "onward"),
}
_AT_A_ZONED_TABLE = (*_ALWAYS, "call", "scene", "actions", "questions", "labels", "controls", "choices", "series")
_ZONED_PARTS = _PARTS | {
    "live": (*_AT_A_ZONED_TABLE, "additions", "rulings"),
    "table": _AT_A_ZONED_TABLE,
    "screen": (*_ALWAYS, "call", "scene", "labels"),
}


def blueprint(table: Table, library: Library, streams: Streams) -> Blueprint:
    pages = Blueprint("live", __name__)
    setup = Blueprint("setup", __name__)  # One of its own, by which the guard keeps spectators out.
    pages.register_blueprint(setup)
    pages.add_app_template_global(RulingRows().newest_first, "ruling_rows")
    pages.add_app_template_global(partial(series_of, library), "series_of")

    def show(page: str) -> str:
        view, template = table.view(), f"{page}.html"
        zoned = isinstance(view, ZonedView) and page != "setup"
        return render_template(f"zoned/{template}" if zoned else template, heard=Bookmark.of(view), **_context(view))

    @pages.get("/")
    def page() -> str:
        return show("live")

    @pages.get("/table")
    def table_page() -> str:
        return show("table")

    @pages.get("/screen")
    def screen_page() -> str:
        return show("screen")

    @pages.get("/screen/invitation")
    def invitation() -> dict[str, str]:
        """Each screen has a code of its own, so this is no part of the stream that they share."""
        return {"html": render_template("screen/_invitation.html")}

    @pages.get("/new-game")
    def new_game() -> dict[str, str]:
        start = table.view().start
        starts = {name: game.start() for name, game in GAMES.items()} | {start.game: start}
        known = _known_players(library)
        return {"html": render_template("live/_starts.html", starts=starts, playing=start.game, known=known)}

    @setup.get("/setup", endpoint="page")
    def setup_page() -> str:
        return show("setup")

    @pages.get("/picture.jpg")
    def picture() -> Response:
        return _jpeg(table.picture() or abort(503, _("The camera is giving no picture.")))

    @pages.get("/setup/card.jpg")
    def card_in_doubt() -> Response:
        return _jpeg(table.card_in_doubt() or abort(404, _("No card is being asked about.")))

    @pages.get("/events", defaults={"page": "live"})
    @pages.get("/table/events", defaults={"page": "table"})
    @pages.get("/screen/events", defaults={"page": "screen"})
    @pages.get("/setup/events", defaults={"page": "setup"})
    def events(page: str) -> Response:
        shown: dict[str, str] = {}

        def tell(view: View, heard: Bookmark) -> str:
            """The first event holds every part, and what was missed. Later ones hold what has changed."""
            parts = streams.shared(view, (page, language(), g.may_change), partial(_parts, page, view))
            news = partial(_news, view, heard, library, missed=not shown)
            told = {
                "playing": view.start.game,
                "parts": {part: html for part, html in parts.items() if shown.get(part) != html},
                "news" if shown else "missed": streams.shared(view, (heard, language(), not shown), news),
            }
            shown.update(parts)
            return f"id: {Bookmark.of(view)}\ndata: {json.dumps(told)}\n\n"

        return streams.open(tell, _HEARTBEAT)

    return pages


def _known_players(library: Library) -> list[str]:
    try:
        with library.archive() as archive:
            return archive.players()
    except ArchiveError:  # This page is where a failing disk is reported.
        return []


def _jpeg(content: bytes) -> Response:
    return Response(content, mimetype="image/jpeg", headers=NEVER_CACHED)


def _context(view: View) -> dict[str, Any]:
    return {"view": view, "start": view.start, "scene": view.scene if isinstance(view, ZonedView) else None}


def _parts(page: str, view: View) -> dict[str, str]:
    """A part that each player has is named after the seat too."""
    players = {str(player.seat): player for player in view.players} if isinstance(view, StressView) else {}
    folders = [page, "live"] if players or page == "setup" else ["zoned", view.start.game, page, "live"]

    def render(part: str) -> str:
        name, _dash, seat = part.partition("-")
        templates = [*(f"{folder}/_{name}.html" for folder in folders), f"_{name}.html"]
        return render_template([*templates], player=players.get(seat), **_context(view)).strip()

    return {part: render(part) for part in (_PARTS if players else _ZONED_PARTS)[page]}


def _news(view: View, heard: Bookmark, library: Library, *, missed: bool) -> str:
    news = announced_since(heard, view, library)
    if missed:
        news = [each for each in news if not is_routine(each.ruling)][-_MOST_MISSED:]
    # Even with no news, so that the first ruling need not wait for the template to be compiled.
    return render_template("live/_news.html", view=view, news=news).strip()
