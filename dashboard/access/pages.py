"""Pairing a device, and the list of those that are paired."""

import secrets
from datetime import timedelta
from typing import get_args

from flask import Blueprint, Response, abort, g, jsonify, redirect, render_template, request, session
from flask_limiter import Limiter
from pydantic import Field
from werkzeug.http import dump_cookie
from werkzeug.wrappers import Response as AnyResponse

from dashboard import clock
from dashboard.access.addresses import numeric_url
from dashboard.access.device_names import suggested
from dashboard.access.devices import Role
from dashboard.access.guard import COOKIE, SECURE_COOKIE, Access
from dashboard.access.https import secure_address
from dashboard.access.invitations import Invitation, Invitations
from dashboard.language.words import say
from dashboard.web.arguments import body
from referee.fields import NewName, Record
from referee.phrases import phrase

_TRIES_A_MINUTE, _TRIES_A_MINUTE_IN_ALL, _ASKS_A_MINUTE = 5, 60, 120
_TOO_MANY = phrase("Too many tries: wait a minute.")
_WRONG = phrase("That code is wrong, used or out of date. Ask for a new one.")
_REMEMBERED = timedelta(days=400)  # The longest that browsers allow.


class _Dated(Record):
    """`now_ms` is the Unix time by the device's own clock."""

    now_ms: float | None = Field(None, allow_inf_nan=False)

    def tell_the_time(self) -> None:
        if self.now_ms is not None:
            clock.hear(self.now_ms / 1000)


class _Named(_Dated):
    name: NewName


class _Code(_Named):
    code: str = Field(max_length=40)


class _Script(Record):
    name: NewName
    role: Role


def _let_in(token: str | None = None) -> Response:
    response = jsonify(state="let in")
    if token:  # With an age and no date, since the Pi's may be wrong.
        name, secure = SECURE_COOKIE if request.is_secure else COOKIE, request.is_secure
        cookie = dump_cookie(
            name, token, max_age=_REMEMBERED, secure=secure, httponly=True, samesite="Lax", sync_expires=False
        )
        response.headers.add("Set-Cookie", cookie)
    return response


def pairing_blueprint(access: Access, limiter: Limiter) -> Blueprint:
    """The only routes that an unpaired device can use."""
    pairing = Blueprint("pairing", __name__, url_prefix="/pair")

    @pairing.get("")
    def page(onward: str | None = None) -> str:
        return render_template("access/pair.html", name=say(suggested(request.user_agent.string)), onward=onward)

    @pairing.get("/here/", defaults={"first": ""})
    @pairing.get("/here/<any(setup):first>")
    def on_the_same_computer(first: str) -> str | AnyResponse:
        """What `run` opens. The page sends the code in its address without being asked to."""
        onward = f"{request.script_root}/{first}"
        if g.may_change:
            return redirect(f"{onward}#top")  # A browser would otherwise carry the code along.
        return render_template("access/pair.html", name=say(phrase("This computer")), onward=onward, at_once=True)

    @pairing.get("/camera")
    def for_the_camera() -> str | AnyResponse:
        """It begins on plain HTTP, since only there can the browser's warning be explained before it is met."""
        if not request.is_secure:
            return render_template("access/warning.html", secure=secure_address())
        camera = f"{request.script_root}/camera"
        return redirect(camera) if g.may_change else page(camera)

    def failed(response: Response) -> bool:
        return response.status_code == 403

    @pairing.post("")
    @limiter.limit(f"{_TRIES_A_MINUTE}/minute", deduct_when=failed, error_message=_TOO_MANY)
    @limiter.limit(
        f"{_TRIES_A_MINUTE_IN_ALL}/minute", key_func=lambda: "all", deduct_when=failed, error_message=_TOO_MANY
    )
    def by_code() -> Response:
        """A code never lowers a device, and one that would give it nothing is left for the next person."""
        typed = body(_Code)
        if g.device and g.may_change:
            return _let_in()
        offer = access.devices.offer(typed.code) or abort(403, _WRONG)
        if offer.role == "player":
            typed.tell_the_time()
        elif g.device:
            return _let_in()
        return _let_in(access.devices.redeem(typed.code, typed.name, g.device) or abort(403, _WRONG))

    @pairing.post("/buttons")
    @limiter.limit(f"{_ASKS_A_MINUTE}/minute", error_message=_TOO_MANY)
    def by_buttons() -> Response:
        asking = body(_Named)
        state = access.button_pairing.ask(session.setdefault("asker", secrets.token_hex()))
        if state != "let in":
            return jsonify(state=state)
        asking.tell_the_time()
        return _let_in(access.devices.add(asking.name, "player", g.device))

    return pairing


def devices_blueprint(access: Access) -> Blueprint:
    devices, invitations = Blueprint("devices", __name__, url_prefix="/devices"), Invitations(access.devices)

    @devices.app_template_global()
    def invitation(role: Role, page: str = "pair") -> Invitation | None:
        """Only a player's screen shows a code. None where no other device can reach the server."""
        if not access.needs_pairing:
            return None
        code = invitations.code(g.device, role) if g.get("may_change") else None
        return Invitation(numeric_url(access.host, int(request.environ["SERVER_PORT"]), request.scheme), code, page)

    @devices.get("")
    def page() -> str:
        return render_template(
            "access/devices.html", devices=access.devices.all(), roles=get_args(Role), secure=secure_address()
        )

    @devices.get("/lists")
    def lists() -> dict[str, str]:
        return {"lists": render_template("access/_lists.html", devices=access.devices.all(), roles=get_args(Role))}

    @devices.post("/clock")
    def tell_the_time() -> tuple[dict[str, str], int]:
        body(_Dated).tell_the_time()
        return {}, 202

    @devices.post("/tokens")
    def new_token() -> dict[str, str]:
        script = body(_Script)
        return {"token": access.devices.add(script.name, script.role)}

    @devices.post("/<int:device>/revoke")
    def revoke(device: int) -> tuple[dict[str, str], int]:
        access.devices.revoke(device)
        return {}, 202

    return devices
