"""Tournaments and joined tables, for scripts and for the club's pages. See docs/reference/tournaments.md."""

from typing import Annotated, Literal

from flask import Blueprint, abort, current_app, g, request
from flask.typing import ResponseReturnValue
from pydantic import Field, RootModel
from werkzeug.exceptions import Conflict

from dashboard.api.reading import PREFIX
from dashboard.club.club import Club
from dashboard.language.words import _, say
from dashboard.web.arguments import body
from referee.club import sheets
from referee.club.changes import AnyChange, UnseatsError
from referee.club.entries import Entries
from referee.club.schedule import Schedule
from referee.club.tournament import Key, MatchId, TournamentError
from referee.fields import Json, NewName, Record

_MOST_ENTRY_BYTES = 64_000


class _Start(Record):
    match: MatchId


class _Role(Record):
    do: Literal["host", "leave"]


class _Join(Record):
    do: Literal["join"]
    code: str
    address: str | None = None
    name: NewName | None = None


class _TakeUp(Record):
    do: Literal["take_up"]
    tournament: Key | None = None


_ClubAction = RootModel[Annotated[_Role | _Join | _TakeUp, Field(discriminator="do")]]


def found(club: Club, key: str) -> Schedule:
    return (club.view().now if key == "current" else club.tournament(key)) or abort(
        404, _("There is no such tournament.")
    )


def blueprint(club: Club) -> Blueprint:
    api = Blueprint("club_api", __name__, url_prefix=PREFIX)

    @api.app_errorhandler(TournamentError)
    def refuse(error: TournamentError) -> ResponseReturnValue:
        return current_app.handle_http_exception(Conflict(str(error)))

    @api.get("/tournaments")
    def tournaments() -> Json:
        return {"tournaments": [sheets.summary(Schedule(each)) for each in club.tournaments()]}

    @api.post("/tournaments")
    def begin() -> tuple[Json, int]:
        request.max_content_length = _MOST_ENTRY_BYTES
        return {"key": club.begin(body(Entries))}, 201

    @api.get("/tournaments/<key>")
    def tournament(key: str) -> Json:
        return sheets.whole(found(club, key))

    @api.delete("/tournaments/<key>")
    def delete(key: str) -> Json:
        club.delete(found(club, key).tournament.key)
        return {}

    @api.get("/tournaments/<key>/standings")
    def standings(key: str) -> Json:
        return {"standings": sheets.standings(found(club, key))}

    @api.post("/tournaments/<key>/changes")
    def change(key: str) -> Json:
        now = found(club, key)
        try:
            club.change(now.tournament.key, body(RootModel[AnyChange]).root)
        except UnseatsError as error:
            lost = {each.id: _meeting(found(club, key), each.stage, each.pair) for each in error.fixtures}
            return {"changed": False, "unseat": list(lost), "matches": list(lost.values())}
        return {"changed": True}

    @api.post("/tournaments/<key>/starts")
    def start(key: str) -> tuple[Json, int]:
        club.start(found(club, key).tournament.key, body(_Start).match)
        return {}, 202

    @api.get("/club")
    def state() -> Json:
        view = club.view()
        return {
            "role": view.role,
            "table": view.table,
            "tables": view.tables,
            "tournament": view.now and view.now.tournament.key,
            "next": view.next_here and view.next_here.id,
            "code": view.code if g.may_change else None,
            "unsent": view.unsent,
            "problem": view.problem,
        }

    @api.post("/club")
    def act() -> Json:
        match body(_ClubAction).root:
            case _Join() as asked:
                club.join(asked.code, asked.address, asked.name)
            case _TakeUp() as asked:
                club.take_up(asked.tournament)
            case _Role(do="host"):
                club.host()
            case _Role():
                club.leave()
        return state()

    return api


def _meeting(now: Schedule, stage: str, pair: tuple[int, ...]) -> str:
    first, second = (now.names[player] for player in pair)
    return _("%(stage)s: %(first)s against %(second)s", stage=say(stage), first=first, second=second)
