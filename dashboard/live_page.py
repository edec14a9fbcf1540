"""The page, its picture and its stream of updates."""

import json
from collections.abc import Iterator
from threading import BoundedSemaphore, Event

from flask import Blueprint, Response, abort, render_template, stream_with_context

from dashboard.table import Table, View
from referee.fields import MAX_NAME_LENGTH

MAX_STREAMS = 24
_HEARTBEAT_S = 1.0  # Only a write shows that a page has gone and its thread is free.
_NEVER_CACHED = {"Cache-Control": "no-store"}


def blueprint(table: Table, closing: Event) -> Blueprint:
    pages = Blueprint("live", __name__)
    streams = BoundedSemaphore(MAX_STREAMS)

    @pages.get("/")
    def page() -> str:
        return render_template("live.html", view=table.view(), longest_name=MAX_NAME_LENGTH)

    @pages.get("/picture.jpg")
    def picture() -> Response:
        if not (jpeg := table.picture()):
            abort(503, "The camera has not given a picture yet.")
        return Response(jpeg, mimetype="image/jpeg", headers=_NEVER_CACHED)

    @pages.get("/events")
    def events() -> Response:
        if not streams.acquire(blocking=False):
            abort(503, f"At most {MAX_STREAMS} pages can follow the table at once.")
        response = Response(
            stream_with_context(_updates(table, closing)), mimetype="text/event-stream", headers=_NEVER_CACHED
        )
        response.call_on_close(streams.release)
        return response

    return pages


def _updates(table: Table, closing: Event) -> Iterator[str]:
    """Each event holds the whole state, so a page that missed some needs no catching up."""
    shown: View | None = None
    while not closing.is_set():
        view = table.view(shown, _HEARTBEAT_S)
        if view == shown:
            yield ":\n\n"
            continue
        shown = view
        parts = {
            part: render_template(f"_{part}.html", view=view) for part in ("call", "questions", "players", "rulings")
        }
        yield f"data: {json.dumps(parts)}\n\n"
