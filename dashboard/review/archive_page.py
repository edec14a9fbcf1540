"""The list of stored games."""

from datetime import date

from flask import Blueprint, render_template
from pydantic import Field

from dashboard.review.library import Library
from dashboard.web.arguments import query
from referee.fields import Record

GAMES_A_PAGE = 25


class Search(Record):
    player: str | None = Field(default=None, max_length=200)
    since: date | None = None
    until: date | None = None
    before: int | None = None


class _PageSearch(Search):
    """`whole` is a player's whole name. It narrows the search until another is typed for `player`."""

    whole: str | None = Field(default=None, max_length=200)


def blueprint(library: Library) -> Blueprint:
    pages = Blueprint("archive", __name__)

    @pages.get("/games")
    def page() -> str:
        search = query(_PageSearch)
        terms, whole_name = search.model_dump(exclude={"whole"}), search.whole == search.player
        with library.archive() as archive:
            games, players = archive.search(**terms, whole_name=whole_name, limit=GAMES_A_PAGE + 1), archive.players()
        return render_template(
            "archive.html",
            games=games[:GAMES_A_PAGE],
            more=len(games) > GAMES_A_PAGE,
            players=players,
            search=search.model_dump(mode="json", exclude_none=True, exclude={"before"}),
            paged=search.before is not None,
        )

    return pages
