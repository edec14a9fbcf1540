"""The table's events as a stream. It has a route of its own, since the rulings' clients take each line for a ruling."""

import json

from flask import Blueprint, Response

from dashboard.api.reading import PREFIX
from dashboard.live.cursor import Cursor
from dashboard.live.happenings import happenings, state_of
from dashboard.live.streams import Streams
from dashboard.live.view import View
from dashboard.review.library import Library


def blueprint(library: Library, streams: Streams) -> Blueprint:
    api = Blueprint("happenings", __name__, url_prefix=PREFIX)

    @api.get("/table/events")
    def events() -> Response:
        told: View | None = None

        def tell(view: View, _: Cursor) -> str:
            nonlocal told
            before, told = told, view
            news = happenings(before, view, library) if before else [{"event_type": "state", **state_of(view)}]
            return "".join(f"data: {json.dumps(each)}\n\n" for each in news)

        return streams.open(tell, heartbeat=":\n\n")

    return api
