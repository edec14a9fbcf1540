"""The contents of the evidence dialog, which the live page and a game's page share."""

from collections.abc import Iterable
from typing import Any, Literal

from flask import Blueprint, get_template_attribute, render_template

from dashboard import axis
from dashboard.asked import query
from dashboard.footage import Footage
from dashboard.library import Library
from dashboard.stored import Moment, Stored, opened, stored_game
from dashboard.zoned.pages import exhibit as zoned_exhibit
from dashboard.zoned.review import reviewed
from referee.fields import Record, Seconds
from referee.stress.corrections import Undo
from referee.stress.evidence import card_evidence, photo_finish
from referee.stress.moves import Flip, Play
from referee.stress.review import Call, Made
from referee.stress.rules import RACE_S

_ONE_FRAME_S = 1e-4  # The moves of one frame are microseconds apart.


class _Subject(Record):
    """A film's race with no slaps has the time of the card that made the match, so `t` alone will not do."""

    t: Seconds
    about: Literal["play", "race", "game", "other"] = "play"
    fixing: bool = False


def blueprint(library: Library) -> Blueprint:
    pages = Blueprint("evidence", __name__, url_prefix="/games/<int:game>")

    @pages.get("/evidence")
    def evidence(game: int) -> dict[str, str]:
        subject = query(_Subject)
        if stored_game(library, game).zoned:
            return _dialog("zoned/exhibit.html", t=subject.t, **zoned_exhibit(library, game, subject.t))
        stored = opened(library, game)
        calls = _calls_on(subject, stored.review.calls)
        exhibit = _race(stored, subject, calls) if subject.about == "race" else _card(stored, subject, calls)
        footage = Footage(library.reels(stored.game), library.stills(stored.game))
        elsewhere = [call for call in stored.review.calls if call.changed and call not in calls]
        shown = {"game": stored.game, "calls": calls, "elsewhere": elsewhere, "footage": footage, **dict(subject)}
        return _dialog("evidence/exhibit.html", **shown | exhibit)

    @pages.get("/missed")
    def missed(game: int) -> dict[str, str]:
        t, found = query(Moment).t, stored_game(library, game)
        if t is None:
            t = (reviewed if found.zoned else opened)(library, game).span[1]
        return _dialog(
            "zoned/missed.html" if found.zoned else "evidence/missed.html", game=found, start=found.start, t=t
        )

    return pages


def _dialog(template: str, **shown: Any) -> dict[str, str]:
    title = get_template_attribute("evidence/_title.html", "title")(template, shown["t"])
    return {"title": title, "html": render_template(template, **shown)}


def _times(calls: Iterable[Call]) -> list[float]:
    return [ruling.t for call in calls for ruling in (call.announced, call.standing) if ruling]


def _calls_on(subject: _Subject, calls: Iterable[Call]) -> list[Call]:
    """A correction can move a ruling a little, and a link to where it was must still find it."""
    if subject.about == "race":
        races = [call for call in calls if call.ruling.about == "race"]
        exact = [call for call in races if subject.t in _times([call])]
        return exact or [call for call in races if abs(call.t - subject.t) <= RACE_S]
    return [call for call in calls if call.ruling.about != "race" and subject.t in _times([call])]


def _made_between(stored: Stored, spans: Iterable[tuple[float, float]]) -> list[Made]:
    spans = [(since - _ONE_FRAME_S, until + _ONE_FRAME_S) for since, until in spans]
    return [
        made
        for made in stored.review.corrections
        if not isinstance(correction := made.correction, Undo)
        if any(since <= correction.at <= until for since, until in spans)
    ]


def _race(stored: Stored, subject: _Subject, calls: list[Call]) -> dict[str, Any]:
    since = min(_times(calls), default=subject.t)
    race = photo_finish(stored.game.start, stored.log, stored.review.moves, since)
    made = _made_between(stored, [(since, race.t + RACE_S)])
    return {"race": race, "overview": axis.overview(race), "close_up": axis.close_up(race), "made": made}


def _card(stored: Stored, subject: _Subject, calls: list[Call]) -> dict[str, Any]:
    times = [*(call.t for call in calls), subject.t]
    standing, first_made = (
        next((move for t in times for move in moves if isinstance(move, Flip | Play) and move.t == t), None)
        for moves in (stored.review.moves, stored.moves)
    )
    laid = standing or first_made
    return {
        "card": laid and card_evidence(stored.game.start, stored.log, stored.review.moves, laid),
        "dropped": laid and not standing,
        "made": _made_between(stored, [(t, t) for t in (*_times(calls), subject.t)]),
    }
