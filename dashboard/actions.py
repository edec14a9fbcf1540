"""What a page can ask for. Only JSON is taken, which a browser will not send from another site."""

from typing import TypeVar

from flask import Blueprint, abort, request
from pydantic import ValidationError

from dashboard.table import Table
from referee.fields import Name, Record, first_problem
from referee.log import Seat
from referee.stress.moves import Start

R = TypeVar("R", bound=Record)


class _NewGame(Record):
    north: Name
    south: Name


class _Reply(Record):
    seat: Seat
    out_of_cards: bool


def _body(shape: type[R]) -> R:
    if not request.is_json:
        abort(415, "Send JSON.")
    return shape.model_validate_json(request.get_data())


def blueprint(table: Table) -> Blueprint:
    actions = Blueprint("actions", __name__)

    @actions.errorhandler(ValidationError)
    def refuse(error: ValidationError) -> tuple[dict[str, str], int]:
        return {"error": first_problem(error)}, 400

    @actions.post("/games")
    def new_game() -> tuple[dict[str, str], int]:
        names = _body(_NewGame)
        table.new_game(Start(players=(names.north, names.south)).players)
        return {}, 202

    @actions.post("/replies")
    def reply() -> tuple[dict[str, str], int]:
        answer = _body(_Reply)
        if not any(player.asked for player in table.view().players if player.seat == answer.seat):
            abort(409, "That player has not been asked anything.")
        table.reply(answer.seat, answer.out_of_cards)
        return {}, 202

    return actions
