"""A game's page, and the film that it plays: its video, and whatever changes with the clock, rendered beforehand."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from flask import Blueprint, get_template_attribute, render_template, url_for

from dashboard.games.families import family_of, template_for
from dashboard.games.family import Track
from dashboard.live.doubts import doubts_in
from dashboard.review.library import Library, Segment
from dashboard.review.stored import opened, stored_game
from referee.cards import Card
from referee.fields import Json
from referee.log import Entry, Sighting

_PARTS = ("result", "rulings", "marks", "corrections", "doubts")


def blueprint(library: Library) -> Blueprint:
    pages = Blueprint("game", __name__, url_prefix="/games/<int:game>")

    @pages.get("")
    def page(game: int) -> str:
        found = stored_game(library, game)
        shown = {"start": found.start, "has_video": bool(library.segments(found)), "sealed": library.is_sealed(found)}
        return render_template(template_for(found.start.game, "game.html"), game=found, **shown)

    @pages.get("/film")
    def film(game: int) -> dict[str, object]:
        stored = opened(library, game)
        name, footage = stored.game.start.game, stored.footage
        begins, ends = footage.widened(*family_of(name).span(stored))
        shown = {**stored.shown, "begins": begins, "ends": ends, "calls": stored.review.calls}
        shown |= {"doubts": doubts_in(stored.log), **family_of(name).summary(stored)}
        return {
            "segments": [_described(game, segment) for segment in footage.segments],
            "begins": begins,
            "ends": ends,
            "parts": {part: render_template(template_for(name, f"_{part}.html", "game"), **shown) for part in _PARTS},
            "tracks": {
                "sides": family_of(name).sides(stored),
                "readings": _readings(stored.log) if footage.segments else [],
            },
        }

    return pages


def _described(game: int, segment: Segment) -> Json:
    """A segment grows during play, and a browser would keep to the length that it first found at an address."""
    address = url_for("files.segment", game=game, name=segment.path.name, frames=len(segment.frames_s))
    return vars(segment) | {"path": address}


def _readings(log: Iterable[Entry]) -> list[Track]:
    """One for each zone. A spot that is hidden is marked with the card that it showed last, as on the live page."""
    draw = cache(get_template_attribute("game/_reading.html", "reading"))
    tracks: defaultdict[object, Track] = defaultdict(list)
    last: dict[object, Card | None] = {}
    for seen in (entry for entry in log if isinstance(entry, Sighting)):
        zone = seen.zone, seen.place
        last[zone] = last.get(zone) if seen.hidden else seen.card
        cards = (
            [(last[zone], seen.outline_px)]
            if seen.outline_px
            else [(each.card, each.corners_px) for each in seen.cards]
        )
        tracks[zone].append(
            (seen.t, "".join(draw(card, corners, seen.hidden) for card, corners in cards if card and corners))
        )
    return list(tracks.values())
