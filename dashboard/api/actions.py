"""What a page or a script can ask of the table."""

from typing import Self

from flask import Blueprint, abort
from pydantic import Field, model_validator

from dashboard.api.reading import PREFIX
from dashboard.language.words import _
from dashboard.live.table import Table, awaited
from dashboard.live.view import Control
from dashboard.setup.view import BEGINNINGS, AnyRequest
from dashboard.web.arguments import Fields, body
from referee.fields import Record
from referee.games import DEFAULT, GAMES
from referee.phrases import phrase
from referee.piles.follower import Reply
from referee.piles.rules import HouseRules

_LONGEST_KEY_DELAY_MS = 2000


class _Control(Record):
    do: Control


class _Key(Record):
    button: str
    pressed_ms: float = Field(ge=0, le=1e13)
    sent_ms: float = Field(ge=0, le=1e13)

    @model_validator(mode="after")
    def _sent_at_once(self) -> Self:
        if not 0 <= self.sent_ms - self.pressed_ms <= _LONGEST_KEY_DELAY_MS:
            raise ValueError(
                phrase("a key is sent within %(limit)s ms after it is pressed", limit=_LONGEST_KEY_DELAY_MS)
            )
        return self


def blueprint(table: Table) -> Blueprint:
    actions = Blueprint("actions", __name__, url_prefix=PREFIX)

    @actions.post("/games")
    def new_game() -> tuple[dict[str, str], int]:
        fields = body(Fields).root
        if (game := str(fields.get("game", DEFAULT))) not in GAMES:
            abort(400, _("There is no such game. There are: %(games)s.", games=", ".join(GAMES)))
        table.new_game(GAMES[game].asked_for(fields))
        return {}, 202

    @actions.post("/replies")
    def reply() -> tuple[dict[str, str], int]:
        answer, view = body(Reply), table.view()
        if answer.seat not in view.asked:
            abort(409, _("That player has not been asked anything."))
        table.enter(view.key, answer.as_entered())
        return {}, 202

    @actions.post("/controls")
    def control() -> tuple[dict[str, str], int]:
        wanted, rig = body(_Control).do, table.view().rig
        if wanted not in rig.controls:
            possible = ", ".join(sorted(rig.controls)) or _("nothing")
            abort(409, _("That cannot be done now: the table takes %(controls)s.", controls=possible))
        table.control(wanted)
        return {}, 202

    @actions.post("/rules")
    def choose_rules() -> tuple[dict[str, str], int]:
        table.choose_rules(body(HouseRules))
        return {}, 202

    return actions


def quick_blueprint(table: Table) -> Blueprint:
    """What comes in bursts, and so has a higher limit."""
    actions = Blueprint("quick_actions", __name__)

    @actions.post(f"{PREFIX}/moves")
    def move() -> tuple[dict[str, str], int]:
        fields, view = body(Fields).root, table.view()
        if not (view.rig.state in ("playing", "paused", "won") and awaited(table.enter(view.key, fields))):
            abort(409, _("No game that takes such moves is being played."))
        return {}, 202

    @actions.post("/keys")
    def key() -> tuple[dict[str, str], int]:
        pressed, view = body(_Key), table.view()
        if not view.rig.keys:
            abort(409, _("This table has buttons, so keys do not count."))
        if pressed.button not in view.keys.values():
            abort(400, _("This game has no such button."))
        table.key(pressed.button, pressed.pressed_ms / 1000, pressed.sent_ms / 1000)
        return {}, 202

    @actions.post("/setup")
    def set_up() -> tuple[dict[str, str], int]:
        wanted = body(AnyRequest).root
        if not table.view().rig.setup and wanted not in BEGINNINGS:
            abort(409, _("The table is not being set up."))
        table.set_up(wanted)
        return {}, 202

    return actions
