"""The choice that turns the microphone on, and what every page needs to show its sign."""

from flask import Blueprint, abort

from dashboard.api.reading import PREFIX
from dashboard.api.taps import ACCEPTED, Accepted
from dashboard.language.words import _
from dashboard.live.table import Table
from dashboard.web.arguments import body
from referee.fields import Record


class _Choice(Record):
    on: bool


def blueprint(table: Table) -> Blueprint:
    microphone = Blueprint("microphone", __name__, url_prefix=PREFIX)
    microphone.add_app_template_global(lambda: table.view().rig.listening, "listening")

    @microphone.post("/microphone")
    def choose() -> Accepted:
        on = body(_Choice).on
        if not table.view().rig.listening:
            abort(409, _("The simulated table has no microphone."))
        table.listen(on)
        return ACCEPTED

    return microphone
