"""What scripts can read. docs/api.md is the contract, so a key is never removed or given another meaning."""

import json
from functools import partial
from typing import Any

from flask import Blueprint, Response

from dashboard.announced import Bookmark, announced_since
from dashboard.archive_page import Search
from dashboard.asked import query
from dashboard.library import Library
from dashboard.stored import present_calls
from dashboard.streams import Streams
from dashboard.table import Table, View

PREFIX = "/api/v1"
_GAMES_AT_A_TIME = 100


def blueprint(table: Table, library: Library, streams: Streams) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix=PREFIX)

    @api.get("/table")
    def state() -> dict[str, Any]:
        return _table(table.view())

    @api.get("/rules")
    def rules() -> dict[str, Any]:
        return table.view().rig.rules.model_dump()

    @api.get("/games")
    def games() -> dict[str, Any]:
        search = query(Search)
        with library.archive() as archive:
            return {"games": [game.as_json() for game in archive.search(**dict(search), limit=_GAMES_AT_A_TIME)]}

    @api.get("/games/<int:game>")
    def game(game: int) -> dict[str, Any]:
        with library.archive() as archive:
            # In this order, since during play a ruling must not be read without the moves behind it.
            found, announced, moves = archive.game(game), archive.rulings(game), archive.moves(game)
        standing = [call.standing.as_json() for call in present_calls(found, moves, announced) if call.standing]
        return found.as_json() | {"rulings": standing, "announced": announced}

    @api.get("/events")
    def events() -> Response:
        def tell(view: View, heard: Bookmark) -> str:
            return streams.shared(view, ("api", heard), partial(_events, view, heard, library))

        return streams.open(tell, heartbeat=":\n\n")

    return api


def _table(view: View) -> dict[str, Any]:
    return {
        "state": view.rig.state,
        "referee": view.sight,
        "game": view.game,
        "playing": view.start.game,
        **view.as_json(),
        "controls": sorted(view.rig.controls),
        "notices": [{"title": each.title, "text": each.text, "fault": each.fault} for each in view.rig.notices],
        "simulated": view.rig.simulated,
        "last_event_id": str(Bookmark.of(view)),
    }


def _events(view: View, heard: Bookmark, library: Library) -> str:
    """The id that follows them lets a script resume even if it has heard no ruling."""
    events = (
        f"id: {each.bookmark}\ndata: {json.dumps(each.ruling.as_json() | {'game': each.game, 'seat': each.seat})}\n\n"
        for each in announced_since(heard, view, library)
    )
    return f"{''.join(events)}id: {Bookmark.of(view)}\n\n"
