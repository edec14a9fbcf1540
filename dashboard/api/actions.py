"""What a page or a script can ask of the table."""

from flask import Blueprint, abort

from dashboard.api.reading import PREFIX
from dashboard.api.taps import ACCEPTED, Accepted, Taps, version_seen
from dashboard.language.words import _
from dashboard.live.table import Table, awaited
from dashboard.live.view import Control
from dashboard.setup.view import BEGINNINGS, AnyRequest
from dashboard.web.arguments import Fields, body
from referee.fields import Json, Record, check_new_names
from referee.games import DEFAULT, GAMES
from referee.piles.follower import Reply
from referee.piles.rules import HouseRules


class _Control(Record):
    do: Control


class _Score(Record, extra="ignore"):
    keep_score: bool | None = None


def blueprint(table: Table) -> Blueprint:
    actions, taps = Blueprint("actions", __name__, url_prefix=PREFIX), Taps(table)

    @actions.post("/games")
    @taps.once
    def new_game() -> Accepted:
        fields = {key: value for key, value in body(Fields).root.items() if key not in _Score.model_fields}
        if (game := str(fields.get("game", DEFAULT))) not in GAMES:
            abort(400, _("There is no such game. There are: %(games)s.", games=", ".join(GAMES)))
        start = GAMES[game].asked_for(fields)
        check_new_names(GAMES[game](start).names)
        table.new_game(start, body(_Score).keep_score)
        return ACCEPTED

    @actions.post("/replies")
    @taps.in_its_game
    def reply() -> Accepted:
        answer, view = body(Reply), table.view()
        if answer.seat not in view.asked:
            return _out_of_date(_("That player has not been asked anything."))
        table.enter(view.key, answer.as_entered())
        return ACCEPTED

    @actions.post("/controls")
    @taps.in_its_game
    def control() -> Accepted:
        wanted, rig = body(_Control).do, table.view().rig
        if wanted not in rig.controls:
            possible = ", ".join(sorted(rig.controls)) or _("nothing")
            return _out_of_date(_("That cannot be done now: the table takes %(controls)s.", controls=possible))
        table.control(wanted)
        return ACCEPTED

    @actions.post("/rules")
    def choose_rules() -> Accepted:
        table.choose_rules(body(HouseRules))
        return ACCEPTED

    @actions.patch("/rules")
    def change_rules() -> tuple[Json, int]:
        """Only those that are named, so that what another device has saved meanwhile stands."""
        rules = HouseRules.model_validate(table.view().rig.rules.model_dump() | body(Fields).root)
        table.choose_rules(rules)
        return rules.model_dump(), 202

    return actions


def _out_of_date(cause: str) -> Accepted:
    """A script is told why. A page is about to show how things stand."""
    return ACCEPTED if version_seen() else abort(409, cause)


def quick_blueprint(table: Table) -> Blueprint:
    """What comes in bursts, and so has a higher limit."""
    actions, taps = Blueprint("quick_actions", __name__), Taps(table)

    @actions.post(f"{PREFIX}/moves")
    @taps.in_its_game
    def move() -> Accepted:
        fields, view = body(Fields).root, table.view()
        if not (view.rig.state in ("playing", "paused", "won") and awaited(table.enter(view.key, fields))):
            return _out_of_date(_("No game that takes such moves is being played."))
        return ACCEPTED

    @actions.post("/setup")
    def set_up() -> Accepted:
        wanted = body(AnyRequest).root
        if not table.view().rig.setup and wanted not in BEGINNINGS:
            return _out_of_date(_("The table is not being set up."))
        table.set_up(wanted)
        return ACCEPTED

    return actions
