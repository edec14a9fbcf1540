"""What a zoned game's page and its evidence dialog hold."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from flask import get_template_attribute, render_template

from dashboard.footage import Footage
from dashboard.library import Library
from dashboard.zoned.review import reviewed
from referee.archive import ArchiveError, StoredGame
from referee.log import Entry, Shown

Track = list[tuple[float, str]]
"""From each time on, a part of the page holds this."""

_PARTS = {
    "result": "zoned/_result.html",
    "rulings": "game/_rulings.html",
    "marks": "game/_marks.html",
    "corrections": "zoned/_lines.html",
}


def series_of(library: Library, key: str | None) -> list[StoredGame]:
    try:
        with library.archive() as archive:
            return archive.series(key)
    except ArchiveError:  # The live page is where a failing disk is reported.
        return []


def film(library: Library, game: int, footage: Footage) -> dict[str, Any]:
    found = reviewed(library, game)
    start, (begins, ends) = found.game.start, footage.widened(*found.span)
    shown = {
        "game": found.game,
        "start": start,
        "scene": found.book.judge.scene(),
        "sealed": library.is_sealed(found.game),
        "series": series_of(library, found.game.match),
        "calls": found.calls,
        "lines": found.lines,
        "footage": footage,
        "begins": begins,
        "ends": ends,
    }
    # While the game is under way, an earlier moment could show a card that has since been turned over.
    moments = [(0.0, shown["scene"])] if shown["sealed"] else found.scenes()
    scenes = [(t, render_template(f"{start.game}/_scene.html", scene=scene, start=start)) for t, scene in moments]
    return {
        "begins": begins,
        "ends": ends,
        "parts": {part: render_template(template, **shown) for part, template in _PARTS.items()},
        "tracks": {"sides": [scenes], "readings": _readings(found.log) if footage.reels else []},
    }


def _readings(log: Iterable[Entry]) -> list[Track]:
    """One for each zone."""
    draw = get_template_attribute("game/_tracks.html", "reading")
    tracks: defaultdict[str, Track] = defaultdict(list)
    for shown in (entry for entry in log if isinstance(entry, Shown)):
        drawn = (draw(each.card, each.corners_px, False) for each in shown.cards if each.card)
        tracks[shown.zone].append((shown.t, "".join(drawn)))
    return list(tracks.values())


def exhibit(library: Library, game: int, t: float) -> dict[str, Any]:
    """The rulings at `t`, and the moves that they rest on."""
    found = reviewed(library, game)
    calls = [call for call in found.calls if call.t == t]
    rulings = [ruling for call in calls for ruling in (call.announced, call.standing) if ruling]
    times = {t, *(each for ruling in rulings for each in ruling.evidence)}
    lines = [line for line in found.lines if times & {line.move.t, (line.made or line.move).t}]
    footage, moves = Footage(library.reels(found.game), library.stills(found.game)), [line.move for line in lines]
    return {
        "game": found.game,
        "start": found.game.start,
        "calls": calls,
        "lines": lines,
        "seen": found.seen,
        "standing": [line.stands for line in lines if line.stands and not line.misfit],
        "frames": found.beside_the_pushes(moves, footage),
        "footage": footage,
        "video_open": not library.is_sealed(found.game),
    }
