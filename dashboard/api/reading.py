"""What scripts can read. docs/reference/api.md is the contract: no key is removed or given another meaning."""

import json
from functools import partial

from flask import Blueprint, Response

from dashboard.live.cursor import Cursor, announced_since
from dashboard.live.streams import Streams
from dashboard.live.table import Table
from dashboard.live.view import View
from dashboard.review.archive_page import Search
from dashboard.review.library import Library
from dashboard.web.arguments import query

PREFIX = "/api/v1"
_GAMES_AT_A_TIME = 100


def blueprint(table: Table, library: Library, streams: Streams) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix=PREFIX)

    @api.get("/table")
    def state() -> dict[str, object]:
        return _table(table.view())

    @api.get("/rules")
    def rules() -> dict[str, object]:
        return table.view().rig.rules.model_dump()

    @api.get("/games")
    def games() -> dict[str, object]:
        search = query(Search)
        with library.archive() as archive:
            return {"games": [game.as_json() for game in archive.search(**dict(search), limit=_GAMES_AT_A_TIME)]}

    @api.get("/games/<int:game>")
    def game(game: int) -> dict[str, object]:
        with library.archive() as archive:
            found, announced, calls = archive.game(game), archive.rulings(game), archive.review(game).calls
        standing = [call.standing.as_json() for call in calls if call.standing]
        return {**found.as_json(), "rulings": standing, "announced": announced}

    @api.get("/events")
    def events() -> Response:
        def tell(view: View, heard: Cursor) -> str:
            return streams.shared(view, ("api", heard), partial(_events, view, heard, library))

        return streams.open(tell, heartbeat=":\n\n")

    return api


def _table(view: View) -> dict[str, object]:
    return {
        "state": view.rig.state,
        "referee": view.sight,
        "game": view.game,
        "playing": view.start.game,
        "winner": view.winner,
        "match_winner": view.match_winner,
        "doubt": view.doubt,
        **view.as_json(),
        "controls": sorted(view.rig.controls),
        "notices": [{"title": each.title, "text": each.text, "fault": each.fault} for each in view.rig.notices],
        "simulated": view.rig.simulated,
        "last_event_id": str(Cursor.of(view)),
    }


def _events(view: View, heard: Cursor, library: Library) -> str:
    """The id that follows them lets a script resume even if it has heard no ruling."""
    events = (
        f"id: {each.cursor}\ndata: {json.dumps({**each.ruling.as_json(), 'game': each.game, 'seat': each.seat})}\n\n"
        for each in announced_since(heard, view, library)
    )
    return f"{''.join(events)}id: {Cursor.of(view)}\n\n"
