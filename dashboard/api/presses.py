"""Slaps from a browser or a home-made button."""

from flask import Blueprint, abort

from dashboard.api.reading import PREFIX
from dashboard.api.taps import ACCEPTED, Accepted
from dashboard.language.words import _
from dashboard.live.sources import Posted
from dashboard.live.table import Table
from dashboard.web.arguments import body


def blueprint(table: Table) -> Blueprint:
    presses = Blueprint("presses", __name__, url_prefix=PREFIX)

    @presses.post("/presses")
    def press() -> Accepted:
        posted, view = body(Posted), table.view()
        if view.rig.setup:
            table.press(None, posted)
        elif button := view.sources.get(posted.source):
            table.press(button, posted)
        elif known := sorted(source.code for source in view.sources if source.kind == posted.kind):
            abort(400, _("This game has no such button. It has: %(buttons)s.", buttons=", ".join(known)))
        elif view.kind.buttons:
            abort(409, _("This table has other buttons. To use this one, press it when the set-up asks."))
        else:
            abort(409, _("This game has no buttons."))
        return ACCEPTED

    return presses
