"""Tells a phone of the alerts that its player may see. Each asks for itself, since the streams are shared."""

from flask import Blueprint, Response, abort, g, jsonify, render_template, session

from dashboard.live.streams import NEVER_CACHED
from dashboard.live.table import Table
from dashboard.web.arguments import query
from referee.bridge.scene import Scene
from referee.bridge.seats import Seat
from referee.fields import Record
from referee.phrases import phrase

_SAT_AT = "bridge_seat"


class _Asking(Record):
    seat: Seat | None = None


def _keeps_its_seat(key: str, scene: Scene, seat: Seat) -> Seat | None:
    """The seat that this phone has had on this board, if changing it would show what was kept from that one."""
    board, before = session.get(_SAT_AT, (None, None))
    if board == key and scene.alerts_for(seat).keys() - scene.alerts_for(Seat(before)).keys():
        return Seat(before)
    if (board, before) != (key, seat):
        session[_SAT_AT] = key, seat.value
    return None


def blueprint(table: Table) -> Blueprint:
    pages = Blueprint("alerts", __name__)

    @pages.get("/bridge/alerts")
    def alerts() -> Response:
        if not g.may_change:
            abort(403, phrase("This device may only watch. Ask a player for a player's code."))
        seat, view, parts = query(_Asking).seat, table.view(), {"alerting": "", "alerts": ""}
        if isinstance(scene := getattr(view, "scene", None), Scene) and view.rig.state in ("playing", "paused"):
            kept = seat and _keeps_its_seat(view.key, scene, seat)
            shown = {"scene": scene, "start": view.start, "seat": kept or seat, "kept": kept}
            parts = {part: render_template(f"games/bridge/_{part}.html", **shown).strip() for part in parts}
        response = jsonify(parts)
        response.headers.update(NEVER_CACHED)
        return response

    return pages
