"""Counts the high-card points in a photograph of a hand."""

from collections.abc import Iterable
from threading import Lock
from typing import Annotated

from flask import Blueprint, abort, g, render_template
from pydantic import Field

from dashboard.games.bridge.photo import MAX_MEGABYTES, decoded, sent_photo
from dashboard.games.bridge.words import FOR_TEMPLATES
from dashboard.review.library import Library
from dashboard.web.arguments import body
from referee.cards import DECK, Card
from referee.fields import CardField, Record
from referee.phrases import phrase

_WAITS_S = 20


class _Hand(Record):
    cards: Annotated[frozenset[CardField], Field(max_length=len(DECK))]


def _counted(cards: Iterable[Card]) -> dict[str, object]:
    hand = sorted(set(cards).intersection(DECK))
    return {"cards": hand, "html": render_template("games/bridge/_count.html", cards=hand)}


def blueprint() -> Blueprint:
    pages = Blueprint("hand", __name__, url_prefix="/bridge/hand")
    pages.record_once(lambda state: state.app.jinja_env.globals.update(bridge=FOR_TEMPLATES))

    @pages.get("")
    def page() -> str:
        if not g.may_change:
            abort(403, phrase("This device may only watch. Ask a player for a player's code."))
        return render_template("games/bridge/hand.html", limit_mb=MAX_MEGABYTES)

    @pages.post("/cards")
    def count() -> dict[str, object]:
        return _counted(body(_Hand).cards)

    return pages


def photo_blueprint(library: Library) -> Blueprint:
    actions = Blueprint("hand_photo", __name__, url_prefix="/bridge/hand")
    reading = Lock()  # One at a time, to leave the referee its share of the processor and the memory.

    @actions.post("/photo")
    def read() -> dict[str, object]:
        photo = sent_photo()
        if not reading.acquire(timeout=_WAITS_S):
            abort(503, phrase("Other photos are being read. Try again."))
        try:
            return _counted(each.card for each in library.eyes().read(decoded(photo)))
        finally:
            reading.release()

    return actions
