"""What a page can change in a stored game."""

from threading import Lock

from flask import Blueprint

from dashboard.review.library import Library
from dashboard.web.arguments import Fields, body
from referee.fields import Record


class _Star(Record):
    starred: bool


def blueprint(library: Library) -> Blueprint:
    changes = Blueprint("changes", __name__, url_prefix="/games/<int:game>")
    one_at_a_time = Lock()

    @changes.post("/corrections")
    def correct(game: int) -> tuple[dict[str, str], int]:
        fields = body(Fields).root
        with one_at_a_time:
            with library.archive() as archive:
                repeated = archive.review(game).was_just_corrected_by(fields)
            if not repeated:
                library.enter(game, fields)
        return {}, 202

    @changes.post("/star")
    def star(game: int) -> tuple[dict[str, str], int]:
        with library.archive() as archive:
            archive.star(game, body(_Star).starred)
        return {}, 202

    @changes.post("/delete")
    def delete(game: int) -> tuple[dict[str, str], int]:
        body(Record)
        library.delete(game)
        return {}, 202

    return changes
