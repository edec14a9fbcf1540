"""The sound of a race."""

from flask import Blueprint, Response, abort, send_file

from dashboard.language.words import _
from dashboard.review.library import Library
from dashboard.review.stored import Subject, stored_game
from dashboard.web.arguments import query


def blueprint(library: Library) -> Blueprint:
    sounds = Blueprint("sounds", __name__)

    @sounds.get("/games/<int:game>/sound.wav")
    def race(game: int) -> Response:
        path = library.sounds(stored_game(library, game)).get(query(Subject).t)
        if not path:
            abort(404, _("That recording is not here. It may have made room for newer games."))
        return send_file(path.absolute(), "audio/wav")

    return sounds
