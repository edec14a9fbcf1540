"""The pages that follow the table, their pictures and their streams of updates."""

import json
from functools import partial

from flask import Blueprint, Response, abort, g, render_template, request

from dashboard.games.families import family_of, template_for
from dashboard.language.words import _, language, say
from dashboard.live.cursor import Cursor, announced_since
from dashboard.live.ruling_rows import RulingRows
from dashboard.live.streams import NEVER_CACHED, Streams
from dashboard.live.table import Table
from dashboard.live.view import View
from dashboard.review.library import Library
from referee.archive import ArchiveError, StoredGame
from referee.card_words import rank_label
from referee.cards import RANKS
from referee.games import GAMES

_HEARTBEAT = "data: {}\n\n"  # A page is not told of a comment, and takes silence for a lost connection.
_MOST_MISSED = 20
_ALWAYS = ("notices", "sight", "signals", "club")
_SETUP = ("notices", "steps", "step", "zones", "findings", "question", "onward")


def blueprint(table: Table, library: Library, streams: Streams) -> Blueprint:
    pages = Blueprint("live", __name__)
    setup = Blueprint("setup", __name__, url_prefix="/setup")
    pages.register_blueprint(setup)
    pages.add_app_template_global(RulingRows().newest_first, "ruling_rows")
    pages.add_app_template_global(partial(_series, library), "series_of")

    def show(page: str) -> str:
        view = table.view()
        return render_template(template_for(view.start.game, f"{page}.html"), heard=Cursor.of(view), **_context(view))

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
        view = table.view()
        start = view.start
        starts = {name: game().start for name, game in GAMES.items()} | {start.game: start}
        known = _known_players(library)
        html = render_template("live/_starts.html", view=view, starts=starts, playing=start.game, known=known)
        return {"html": html}

    @setup.get("", endpoint="page")
    def setup_page() -> str:
        return show("setup")

    @pages.get("/picture.jpg")
    def picture() -> Response:
        if "next" in request.args:
            table.await_a_picture()
        ranks = {rank: say(rank_label(rank)) for rank in RANKS}
        return _jpeg(table.picture(ranks) or abort(503, _("The camera is giving no picture.")))

    @setup.get("/card.jpg")
    def card_in_doubt() -> Response:
        return _jpeg(table.card_in_doubt() or abort(404, _("No card is being asked about.")))

    @pages.get("/events", defaults={"page": "live"})
    @pages.get("/table/events", defaults={"page": "table"})
    @pages.get("/screen/events", defaults={"page": "screen"})
    @setup.get("/events", defaults={"page": "setup"})
    def events(page: str) -> Response:
        shown: dict[str, str] = {}
        kept_up = request.args.get("tab") == "polling"

        def tell(view: View, heard: Cursor) -> str:
            """The first event holds every part, and what was missed. Later ones hold what has changed."""
            parts = streams.shared(view, (page, language(), g.may_change), partial(_parts, page, view))
            missed = not (shown or kept_up)
            news = partial(_news, view, heard, library, missed=missed)
            told = {
                "playing": view.start.game,
                "parts": {part: html for part, html in parts.items() if shown.get(part) != html},
                "missed" if missed else "news": streams.shared(view, (heard, language(), missed), news),
            }
            shown.update(parts)
            return f"id: {Cursor.of(view)}\ndata: {json.dumps(told)}\n\n"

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


def _series(library: Library, key: str | None) -> list[StoredGame]:
    try:
        with library.archive() as archive:
            return archive.series(key)
    except ArchiveError:
        return []


def _context(view: View) -> dict[str, object]:
    return {"view": view, "start": view.start, "scene": getattr(view, "scene", None)}


def _parts(page: str, view: View) -> dict[str, str]:
    """A part that each player has is named after the seat too."""

    def render(part: str) -> str:
        name, _dash, seat = part.partition("-")
        return render_template(
            template_for(view.start.game, f"_{name}.html", page), seat=seat, **_context(view)
        ).strip()

    parts = _SETUP if page == "setup" else (*_ALWAYS, *family_of(view.start.game).parts[page])
    return {part: render(part) for part in parts}


def _news(view: View, heard: Cursor, library: Library, *, missed: bool) -> str:
    news = announced_since(heard, view, library)
    if missed:
        news = [each for each in news if each.ruling.tone != "plain"][-_MOST_MISSED:]
    # Even with no news, so that the first ruling need not wait for the template to be compiled.
    return render_template("live/_news.html", view=view, news=news).strip()
