"""What a page or a script can ask of the table."""

from typing import Self

from flask import Blueprint, abort
from pydantic import Field, model_validator

from dashboard.api import PREFIX
from dashboard.asked import body
from dashboard.language.words import _
from dashboard.setup import Act, AnyRequest
from dashboard.table import Control, Table
from referee.fields import Name, Record
from referee.log import Seat
from referee.phrases import phrase
from referee.stress.moves import Start
from referee.stress.rules import Rules

_LONGEST_KEY_DELAY_MS = 2000


class _NewGame(Record):
    north: Name
    south: Name


class _Reply(Record):
    seat: Seat
    out_of_cards: bool


class _Control(Record):
    do: Control


class _Key(Record):
    seat: Seat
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
        names = body(_NewGame)
        table.new_game(Start(players=(names.north, names.south)).players)
        return {}, 202

    @actions.post("/replies")
    def reply() -> tuple[dict[str, str], int]:
        answer = body(_Reply)
        if not any(player.asked for player in table.view().players if player.seat == answer.seat):
            abort(409, _("That player has not been asked anything."))
        table.reply(answer.seat, answer.out_of_cards)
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
        table.choose_rules(body(Rules))
        return {}, 202

    return actions


def quick_blueprint(table: Table) -> Blueprint:
    """What comes in bursts, and so has a higher limit. These are the pages' own."""
    actions = Blueprint("quick_actions", __name__)

    @actions.post("/keys")
    def key() -> tuple[dict[str, str], int]:
        pressed = body(_Key)
        if not table.view().rig.keys:
            abort(409, _("This table has buttons, so keys do not count."))
        table.key(pressed.seat, pressed.pressed_ms / 1000, pressed.sent_ms / 1000)
        return {}, 202

    @actions.post("/setup")
    def set_up() -> tuple[dict[str, str], int]:
        wanted = body(AnyRequest).root
        if not table.view().rig.setup and wanted != Act(do="begin"):
            abort(409, _("The table is not being set up."))
        table.set_up(wanted)
        return {}, 202

    return actions
