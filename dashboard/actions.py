"""What a page or a script can ask of the table."""

from typing import Self

from flask import Blueprint, abort
from pydantic import Field, model_validator

from dashboard.api import PREFIX
from dashboard.asked import Fields, body
from dashboard.language.words import _
from dashboard.setup import BEGINNINGS, AnyRequest
from dashboard.stress_view import StressView
from dashboard.table import Control, Table
from referee.fields import Name, Record
from referee.games import GAMES, PILE_GAMES, ZONED
from referee.log import Seat
from referee.phrases import phrase
from referee.speed.rules import Rules

_LONGEST_KEY_DELAY_MS = 2000
_WITHIN_S = 10.0


class _NewGame(Record):
    game: str = "stress"
    north: Name
    south: Name


class _Reply(Record):
    seat: Seat
    out_of_cards: bool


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
        game = str(body(Fields).root.get("game", "stress"))
        if game not in GAMES:
            abort(400, _("There is no such game. There are: %(games)s.", games=", ".join(GAMES)))
        if game in ZONED:
            table.new_game(body(ZONED[game].start))
        else:
            names = body(_NewGame)
            table.new_game(PILE_GAMES[game].start(players=(names.north, names.south)))
        return {}, 202

    @actions.post("/replies")
    def reply() -> tuple[dict[str, str], int]:
        answer, view = body(_Reply), table.view()
        players = view.players if isinstance(view, StressView) else ()
        if not any(player.asked for player in players if player.seat == answer.seat):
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
    """What comes in bursts, and so has a higher limit."""
    actions = Blueprint("quick_actions", __name__)

    @actions.post(f"{PREFIX}/moves")
    def move() -> tuple[dict[str, str], int]:
        fields, view = body(Fields).root, table.view()
        taken = view.start.game in ZONED and view.rig.state in ("playing", "paused", "won")
        if not (taken and table.correct(view.key, fields, _WITHIN_S)):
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
