"""The list of families of games, and where a game's templates are."""

from functools import cache
from pathlib import Path

from flask import Blueprint

from dashboard.games.bridge import alerts, hand_page
from dashboard.games.family import Family
from dashboard.games.piles.review import Piles
from dashboard.games.zoned.review import Zoned
from dashboard.live.table import Table
from dashboard.review.library import Library
from referee.games import GAMES

FAMILIES: dict[str, Family] = {"piles": Piles(), "zoned": Zoned()}
_TEMPLATES = Path(__file__).parents[1] / "templates"


def family_of(game: str) -> Family:
    return FAMILIES[GAMES[game].family]


@cache  # Jinja would look on the disk each time for those that do not exist.
def template_for(game: str, name: str, page: str | None = None) -> str:
    """The first that exists: the family's, the game's own, or that of every game."""
    family, folders = f"games/{GAMES[game].family}/", [f"{page}/", "live/"] if page else []
    places = (*(family + each for each in folders[:1]), family, f"games/{game}/", *folders)
    return next((each + name for each in places if (_TEMPLATES / each / name).exists()), name)


def own_blueprints(table: Table, library: Library) -> tuple[list[Blueprint], list[Blueprint]]:
    """The routes that only one game has: its pages, and what costs as much as a video."""
    return [hand_page.blueprint(), alerts.blueprint(table)], [hand_page.photo_blueprint(library)]
