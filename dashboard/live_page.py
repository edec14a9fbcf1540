"""The live page and the set-up page, their pictures and their streams of updates."""

import json
from collections.abc import Iterator
from threading import BoundedSemaphore, Event

from flask import Blueprint, Response, abort, render_template, stream_with_context

from dashboard.table import Table, View

MAX_STREAMS = 24
_HEARTBEAT_S = 1.0  # Only a write shows that a page has gone and its thread is free.
_NEVER_CACHED = {"Cache-Control": "no-store"}
_PARTS = {
    "live": ("notices", "call", "questions", "controls", "choices", "countdown", "players", "additions", "rulings"),
    "setup": ("notices", "steps", "step", "zones", "findings", "question", "onward"),
}


def blueprint(table: Table, closing: Event) -> Blueprint:
    pages = Blueprint("live", __name__)
    streams = BoundedSemaphore(MAX_STREAMS)

    @pages.get("/")
    def page() -> str:
        return render_template("live.html", view=table.view())

    @pages.get("/setup")
    def setup_page() -> str:
        return render_template("setup.html", view=table.view())

    @pages.get("/picture.jpg")
    def picture() -> Response:
        return _jpeg(table.picture() or abort(503, "The camera is giving no picture."))

    @pages.get("/setup/card.jpg")
    def card_in_doubt() -> Response:
        return _jpeg(table.card_in_doubt() or abort(404, "No card is being asked about."))

    @pages.get("/events", defaults={"page": "live"})
    @pages.get("/setup/events", defaults={"page": "setup"})
    def events(page: str) -> Response:
        if not streams.acquire(blocking=False):
            abort(503, f"At most {MAX_STREAMS} pages can follow the table at once.")
        response = Response(
            stream_with_context(_updates(table, page, closing)), mimetype="text/event-stream", headers=_NEVER_CACHED
        )
        response.call_on_close(streams.release)
        return response

    return pages


def _jpeg(content: bytes) -> Response:
    return Response(content, mimetype="image/jpeg", headers=_NEVER_CACHED)


def _updates(table: Table, page: str, closing: Event) -> Iterator[str]:
    """Each event holds the whole state, so a page that missed some needs no catching up."""
    shown: View | None = None
    while not closing.is_set():
        view = table.view(shown, _HEARTBEAT_S)
        if view == shown:
            yield ":\n\n"
            continue
        shown = view
        parts = {
            part: render_template([f"{page}/_{part}.html", f"_{part}.html"], view=view).strip() for part in _PARTS[page]
        }
        yield f"data: {json.dumps(parts)}\n\n"
