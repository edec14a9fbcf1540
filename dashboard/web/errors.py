"""Says what went wrong: as a page to someone who followed a link, and as JSON to a script."""

from flask import Flask, Response, jsonify, make_response, render_template, request
from pydantic import ValidationError
from werkzeug.exceptions import (
    ClientDisconnected,
    HTTPException,
    InternalServerError,
    MethodNotAllowed,
    NotFound,
    RequestEntityTooLarge,
)

from dashboard.language.words import say
from dashboard.review.library import RefusedError
from referee.archive import ArchiveError, NoSuchGameError
from referee.fields import first_problem
from referee.moves import ImpossibleMoveError
from referee.phrases import phrase


def explain_errors(app: Flask) -> None:
    @app.errorhandler(HTTPException)
    def of_http(error: HTTPException) -> Response:
        plainer: dict[str | None, str] = {
            NotFound.description: phrase("There is no such page. Check the address."),
            MethodNotAllowed.description: phrase("That address cannot be used in that way. Go back to the table."),
            RequestEntityTooLarge.description: phrase("That is too much to send. Shorten it."),
            ClientDisconnected.description: phrase("The request was cut short or damaged. Try again."),
            InternalServerError.description: phrase("cardref hit a fault, which it has logged. Try again."),
        }
        response = _answer(error.code or 500, plainer.get(error.description, error.description))
        response.headers.extend((key, value) for key, value in error.get_headers() if key != "Content-Type")
        return response

    @app.errorhandler(ValidationError)
    def of_a_request(error: ValidationError) -> Response:
        return _answer(400, first_problem(error))

    @app.errorhandler(RefusedError)
    def of_the_library(error: RefusedError) -> Response:
        return _answer(409, str(error))

    @app.errorhandler(ImpossibleMoveError)
    def of_the_referee(error: ImpossibleMoveError) -> Response:
        return _answer(409, phrase("That cannot be: %(error)s.", error=error))

    @app.errorhandler(TimeoutError)
    def of_the_loop(_: TimeoutError) -> Response:
        return _answer(409, phrase("The referee did not answer. Try again."))

    @app.errorhandler(NoSuchGameError)
    def of_a_missing_game(_: NoSuchGameError) -> Response:
        return _answer(404, phrase("There is no such game. It may have been deleted."))

    @app.errorhandler(ArchiveError)
    def of_the_archive(error: ArchiveError) -> Response:
        return _answer(503, phrase("The stored games cannot be used just now: %(error)s", error=error))

    @app.errorhandler(OSError)
    def of_the_disk(error: OSError) -> Response:
        if isinstance(error, FileNotFoundError):  # A cap took it between its being listed and its being opened.
            return _answer(404, phrase("That recording has just made room for newer games."))
        return _answer(503, phrase("A file could not be read or written: %(error)s.", error=error.strerror or error))


def _answer(status: int, problem: str | None) -> Response:
    scripted = request.path.startswith("/api/") or request.accept_mimetypes.best == "application/json"
    if request.method in ("GET", "HEAD") and not scripted:
        return make_response(render_template("error.html", status=status, problem=problem), status)
    return make_response(jsonify(error=problem and say(problem)), status)
