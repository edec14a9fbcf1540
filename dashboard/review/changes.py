"""What a page can change in a stored game."""

from flask import Blueprint

from dashboard.review.library import Library
from dashboard.web.arguments import Fields, body
from referee.fields import Record


class _Star(Record):
    starred: bool


def blueprint(library: Library) -> Blueprint:
    changes = Blueprint("changes", __name__, url_prefix="/games/<int:game>")

    @changes.post("/corrections")
    def correct(game: int) -> tuple[dict[str, str], int]:
        library.enter(game, body(Fields).root)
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
