"""Checks every request before any view sees it, so that a new route is closed unless it is opened here."""

import secrets
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, abort, g, redirect, request, url_for
from flask_wtf.csrf import generate_csrf, validate_csrf
from werkzeug.exceptions import Unauthorized
from werkzeug.wrappers import Response as AnyResponse
from werkzeug.wsgi import ClosingIterator
from wtforms import ValidationError

from dashboard.access.addresses import is_loopback, is_own, short_name
from dashboard.access.button_pairing import ButtonPairing
from dashboard.access.devices import Device, Devices
from dashboard.access.sessions import AgelessSessions
from referee.archive import ArchiveError, NewerArchiveError
from referee.phrases import phrase

COOKIE = "cardref_device"
# Given over HTTPS, and never sent without it. Under the other's name it would keep plain HTTP from pairing.
SECURE_COOKIE = f"__Host-{COOKIE}"
_RECHECK_S = 0.9
_READS = ("GET", "HEAD", "OPTIONS")
# A spectator may not even read an address that begins with one.
_PLAYERS_AREAS = ("camera", "devices", "setup", "upload")


@dataclass(frozen=True)
class Access:
    """`host` is where the server listens."""

    devices: Devices
    host: str
    button_pairing: ButtonPairing = field(default_factory=ButtonPairing)

    @property
    def needs_pairing(self) -> bool:
        return not is_loopback(self.host)


def guard(app: Flask, access: Access) -> None:
    """Sets `g.device`, and `g.may_change` for the templates."""
    try:
        app.secret_key = access.devices.secret()
    except NewerArchiveError:
        raise
    except ArchiveError:  # A full disk stops no game.
        app.secret_key = secrets.token_hex()
    app.config.update(SESSION_COOKIE_NAME="cardref_session", SESSION_COOKIE_SAMESITE="Lax", WTF_CSRF_TIME_LIMIT=None)
    app.session_interface = AgelessSessions()
    app.jinja_env.globals["csrf_token"] = generate_csrf

    @app.before_request
    def admit() -> AnyResponse | None:
        _check_the_host(access.host)
        bearer = _bearer()
        tokens = [bearer] if bearer else filter(None, map(request.cookies.get, (SECURE_COOKIE, COOKIE)))
        open_to_all = not (access.needs_pairing or bearer)
        looked_up = not open_to_all and request.endpoint != "static"
        device = g.device = next(filter(None, map(access.devices.holder, tokens)), None) if looked_up else None
        g.may_change = device.role == "player" if device else open_to_all
        if request.endpoint not in ("static", None) and request.blueprint != "pairing":
            if not (device or g.may_change):
                return _send_to_be_paired()
            if not g.may_change and (request.method not in _READS or _area() in _PLAYERS_AREAS):
                abort(403, phrase("This device may only watch. Ask a player for a player's code."))
        if request.method not in _READS and not (device and bearer):
            try:
                validate_csrf(request.headers.get("X-CSRFToken"))
            except ValidationError:
                abort(400, phrase("This page is out of date, or lacks its CSRF token. Load it again."))
        return None

    @app.after_request
    def cut_off_when_revoked(response: Response) -> Response:
        if response.mimetype == "text/event-stream" and (device := g.get("device")):
            events = response.response
            response.response = ClosingIterator(_while_paired(events, device, access), getattr(events, "close", None))
        return response


def _area() -> str:
    return str(request.url_rule).split("/")[1]


def _bearer() -> str | None:
    return request.authorization.token if request.authorization and request.authorization.type == "bearer" else None


def _check_the_host(host: str) -> None:
    """Otherwise a site could have its own name point here, and read the camera through a visitor's browser."""
    try:
        name = urlsplit(f"//{request.host}").hostname
    except ValueError:
        name = None
    if not (name and is_own(name, host)):
        abort(
            Response(f"Open cardref as {short_name()}.local, or by its numeric address.\n", 400, mimetype="text/plain")
        )


def _send_to_be_paired() -> AnyResponse:
    if request.method == "GET" and "text/html" in request.accept_mimetypes.values():
        return redirect(url_for("pairing.page"))
    raise Unauthorized(phrase("This device is not paired with the table."))


def _while_paired(events: Iterable[Any], device: Device, access: Access) -> Iterator[Any]:
    checked_at = time.monotonic()
    for event in events:
        if time.monotonic() - checked_at > _RECHECK_S:
            if device not in access.devices.all():
                return
            checked_at = time.monotonic()
        yield event
