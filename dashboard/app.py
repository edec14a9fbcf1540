"""The Flask application and its server."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from cheroot import wsgi
from flask import Flask, Response, jsonify
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from dashboard import actions, live_page
from dashboard.library import Library
from dashboard.table import Table
from referee.fields import first_problem

_ACTIONS_A_MINUTE, _QUICK_ACTIONS_A_MINUTE = 60, 600
_MAX_REQUEST_BYTES = 4096


def create_app(table: Table, library: Library, closing: Event | None = None) -> Flask:
    """Setting `closing` ends the event streams."""
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = _MAX_REQUEST_BYTES
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    limiter = app.extensions["rate"] = Limiter(get_remote_address, app=app, storage_uri="memory://")
    for asking, most in (
        (actions.blueprint(table), _ACTIONS_A_MINUTE),
        (actions.quick_blueprint(table), _QUICK_ACTIONS_A_MINUTE),
    ):
        limiter.limit(f"{most}/minute", error_message="Too many requests: wait a minute.")(asking)
        app.register_blueprint(asking)
    app.register_blueprint(live_page.blueprint(table, closing or Event()))

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[Response, int]:
        return jsonify(error=error.description), error.code or 500

    @app.errorhandler(ValidationError)
    def refuse(error: ValidationError) -> tuple[Response, int]:
        return jsonify(error=first_problem(error)), 400

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = "default-src 'self'; frame-ancestors 'none'"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    return app


@contextmanager
def serving(table: Table, library: Library, host: str, port: int) -> Iterator[int]:
    """Serve in the background and give the port. Raises OSError if the address cannot be had."""
    closing = Event()
    # Each event stream holds a thread for as long as its page is open.
    server = wsgi.Server(
        (host, port), create_app(table, library, closing), numthreads=live_page.MAX_STREAMS + 8, shutdown_timeout=1
    )
    server.prepare()
    Thread(target=server.serve, daemon=True).start()
    try:
        yield int(server.bind_addr[1])
    finally:
        closing.set()
        server.stop()
