"""A game's page, and the film that it plays: reels, and whatever changes with the clock, rendered beforehand."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

from flask import Blueprint, get_template_attribute, render_template, url_for

from dashboard.doubts import doubts_in
from dashboard.footage import Footage
from dashboard.library import Library, Reel
from dashboard.stored import Stored, opened, stored_game
from dashboard.zoned import pages as zoned
from dashboard.zoned.pages import Track
from referee.cards import Card
from referee.log import SEATS, Entry, Sighting
from referee.stress.positions import sides

_PARTS = ("result", "rulings", "marks", "corrections", "doubts")


def blueprint(library: Library) -> Blueprint:
    pages = Blueprint("game", __name__, url_prefix="/games/<int:game>")

    @pages.get("")
    def page(game: int) -> str:
        found = stored_game(library, game)
        template, has_video = "zoned/game.html" if found.zoned else "game.html", bool(library.reels(found))
        return render_template(template, game=found, has_video=has_video, sealed=library.is_sealed(found))

    @pages.get("/film")
    def film(game: int) -> dict[str, Any]:
        found = stored_game(library, game)
        footage = Footage(library.reels(found), ())
        reels = [vars(reel) | {"path": _address(game, reel)} for reel in footage.reels]
        return {"reels": reels} | (zoned.film if found.zoned else _film)(library, game, footage)

    return pages


def _film(library: Library, game: int, footage: Footage) -> dict[str, Any]:
    stored = opened(library, game)
    begins, ends = footage.widened(*stored.span)
    shown = {"game": stored.game, "stored": stored, "footage": footage, "begins": begins, "ends": ends}
    shown["doubts"] = doubts_in(stored.log)
    return {
        "begins": begins,
        "ends": ends,
        "parts": {part: render_template(f"game/_{part}.html", calls=stored.review.calls, **shown) for part in _PARTS},
        "tracks": {"sides": _sides(stored), "readings": _readings(stored.log) if footage.reels else []},
    }


def _address(game: int, reel: Reel) -> str:
    """A reel grows during play, and a browser would keep to the length that it first found at an address."""
    return url_for("files.reel", game=game, name=reel.path.name, frames=len(reel.frames_s))


def _sides(stored: Stored) -> list[Track]:
    draw, game = get_template_attribute("game/_tracks.html", "side"), stored.game
    return [
        [
            (t, draw(game.id, seat, name, side, game.start.has_rows))
            for t, side in sides(game.start, stored.log, stored.review.moves, seat)
        ]
        for seat, name in zip(SEATS, game.start.players, strict=True)
    ]


def _readings(log: Iterable[Entry]) -> list[Track]:
    """One for each zone. A hidden zone is marked with the card that it showed last, as on the live page."""
    draw = cache(get_template_attribute("game/_tracks.html", "reading"))
    tracks: defaultdict[object, Track] = defaultdict(list)
    cards: dict[object, Card | None] = {}
    for seen in (entry for entry in log if isinstance(entry, Sighting)):
        zone, hidden = (seen.seat, seen.place), seen.shows == "hidden"
        card = cards[zone] = cards.get(zone) if hidden else seen.card
        tracks[zone].append((seen.t, draw(card, seen.corners_px, hidden) if card and seen.corners_px else ""))
    return list(tracks.values())
