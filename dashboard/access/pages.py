"""Pairing a device, and the list of those that are paired."""

import secrets
from datetime import timedelta
from typing import get_args

from flask import Blueprint, Response, abort, g, jsonify, render_template, request, session
from flask_limiter import Limiter
from pydantic import Field

from dashboard.access.addresses import numeric_url
from dashboard.access.devices import Role
from dashboard.access.guard import COOKIE, Access
from dashboard.access.invitations import Invitation, Invitations
from dashboard.web.arguments import body
from referee.fields import Name, Record
from referee.phrases import phrase

_TRIES_A_MINUTE, _TRIES_A_MINUTE_IN_ALL, _ASKS_A_MINUTE = 5, 60, 120
_TOO_MANY = phrase("Too many tries: wait a minute.")
_REMEMBERED = timedelta(days=400)  # The longest that browsers allow.


class _Named(Record):
    name: Name


class _Code(_Named):
    code: str = Field(max_length=40)


class _Script(_Named):
    role: Role


def _paired(token: str) -> Response:
    response = jsonify(state="let in")
    response.set_cookie(COOKIE, token, max_age=_REMEMBERED, httponly=True, samesite="Lax")
    return response


def pairing_blueprint(access: Access, limiter: Limiter) -> Blueprint:
    """The only routes that an unpaired device can use."""
    pairing = Blueprint("pairing", __name__, url_prefix="/pair")

    @pairing.get("")
    def page() -> str:
        return render_template("access/pair.html")

    def failed(response: Response) -> bool:
        return response.status_code == 403

    @pairing.post("")
    @limiter.limit(f"{_TRIES_A_MINUTE}/minute", deduct_when=failed, error_message=_TOO_MANY)
    @limiter.limit(
        f"{_TRIES_A_MINUTE_IN_ALL}/minute", key_func=lambda: "all", deduct_when=failed, error_message=_TOO_MANY
    )
    def by_code() -> Response:
        typed = body(_Code)
        token = access.devices.redeem(typed.code, typed.name)
        return _paired(token or abort(403, phrase("That code is wrong, used or out of date. Ask for a new one.")))

    @pairing.post("/buttons")
    @limiter.limit(f"{_ASKS_A_MINUTE}/minute", error_message=_TOO_MANY)
    def by_buttons() -> Response:
        name = body(_Named).name
        state = access.button_pairing.ask(session.setdefault("asker", secrets.token_hex()))
        return _paired(access.devices.add(name, "player")) if state == "let in" else jsonify(state=state)

    return pairing


def devices_blueprint(access: Access) -> Blueprint:
    devices, invitations = Blueprint("devices", __name__, url_prefix="/devices"), Invitations(access.devices)

    @devices.app_template_global()
    def invitation(role: Role) -> Invitation | None:
        """Only a player's screen shows a code. None where no other device can reach the server."""
        if not access.needs_pairing:
            return None
        code = invitations.code(g.device, role) if g.get("may_change") else None
        return Invitation(numeric_url(access.host, int(request.environ["SERVER_PORT"])), code)

    @devices.get("")
    def page() -> str:
        return render_template("access/devices.html", devices=access.devices.all(), roles=get_args(Role))

    @devices.get("/lists")
    def lists() -> dict[str, str]:
        return {"lists": render_template("access/_lists.html", devices=access.devices.all(), roles=get_args(Role))}

    @devices.post("/tokens")
    def new_token() -> dict[str, str]:
        script = body(_Script)
        return {"token": access.devices.add(script.name, script.role)}

    @devices.post("/<int:device>/revoke")
    def revoke(device: int) -> tuple[dict[str, str], int]:
        access.devices.revoke(device)
        return {}, 202

    return devices
