"""The tournament's pages, which follow it as it goes, and its results to print or save."""

import json
from functools import lru_cache
from io import BytesIO
from urllib.parse import urlsplit

from flask import Blueprint, Response, g, render_template, send_file

from dashboard.access.addresses import numeric_url
from dashboard.club.api import found
from dashboard.club.club import Club, ClubView
from dashboard.club.pieces import pieces_of
from dashboard.language.words import language
from dashboard.live.cursor import Cursor
from dashboard.live.streams import Streams
from dashboard.live.view import View
from referee.club import fixtures, sheets
from referee.club.schedule import Schedule
from referee.club.tables import waiting
from referee.club.tournament import PLAYABLE, Handicap

_HEARTBEAT = "data: {}\n\n"
_PARTS = {
    "page": ("status", "queries", "tables", "board", "matches", "entrants"),
    "screen": ("status", "tables", "board"),
    "tables": ("status", "linked"),
}
_SHEETS = {"results": sheets.results_csv, "standings": sheets.standings_csv}


def blueprint(club: Club, streams: Streams) -> Blueprint:
    pages = Blueprint("club", __name__, url_prefix="/club")
    pages.add_app_template_global(club.view, "club_view")
    for helper in (fixtures.group_name, fixtures.round_name, waiting):
        pages.add_app_template_global(helper)

    def context(page: str, evening: ClubView, other: Schedule | None = None) -> dict[str, object]:
        playing, now = g.may_change and page == "page", other or evening.now
        return {
            "shown": page,
            "club": evening,
            "now": now,
            "piece": now and pieces_of(now.tournament, page, playing, evening.role, evening.table, language()),
            "may_start": playing,
            "may_edit": playing and evening.role != "joined",
        }

    @lru_cache(maxsize=16)
    def parts(page: str, *_what_else_they_depend_on: object) -> dict[str, str]:
        """The table's view changes with every card, and the club's seldom."""
        known = context(page, club.view())
        return {f"club-{part}": render_template(f"club/_{part}.html", **known).strip() for part in _PARTS[page]}

    @pages.get("")
    def page() -> str:
        evening = club.view()
        earlier = [Schedule(each) for each in club.tournaments() if each.key != _key(evening)]
        limits = Handicap.model_json_schema()["properties"]
        return render_template("club/page.html", earlier=earlier, limits=limits, **context("page", evening))

    @pages.get("/screen")
    def screen() -> str:
        return render_template("club/screen.html", **context("screen", club.view()))

    @pages.get("/new")
    def new() -> str:
        return render_template("club/new.html", playable=PLAYABLE, **context("new", club.view()))

    @pages.get("/tables")
    def tables() -> str:
        address = urlsplit(numeric_url("0.0.0.0", 80)).netloc
        return render_template("club/tables.html", address=address, **context("tables", club.view()))

    @pages.get("/events/<any(page, screen, tables):page>")
    def events(page: str) -> Response:
        shown: dict[str, str] = {}

        def tell(view: View, _heard: Cursor) -> str:
            evening = club.view()
            depends_on = page, evening.revision, language(), g.may_change
            now = streams.shared(view, ("club", *depends_on), lambda: parts(*depends_on))
            changed = {part: html for part, html in now.items() if shown.get(part) != html}
            shown.update(now)
            told = {"parts": changed, "tournament": _key(evening), "role": evening.role}
            return f"data: {json.dumps(told)}\n\n" if changed else ""

        return streams.open(tell, _HEARTBEAT)

    @pages.get("/tournaments/<key>")
    def results(key: str) -> str:
        return render_template("club/results.html", **context("results", club.view(), found(club, key)))

    @pages.get("/tournaments/<key>/<any(results, standings):sheet>.csv")
    def spreadsheet(key: str, sheet: str) -> Response:
        now = found(club, key)
        name = f"tournament-{now.tournament.started_at:%Y-%m-%d}-{sheet}.csv"
        return send_file(BytesIO(_SHEETS[sheet](now)), "text/csv", as_attachment=True, download_name=name)

    return pages


def _key(evening: ClubView) -> str:
    return evening.now.tournament.key if evening.now else ""
