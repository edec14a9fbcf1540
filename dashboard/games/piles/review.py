"""A stored game of two centre piles, as its page and the evidence dialog show it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from flask import get_template_attribute

from dashboard.games.family import Family, Shown, Track
from dashboard.games.piles import axis
from dashboard.review.stored import Stored, Subject
from referee.log import SEATS, Heard, Press, Sighting
from referee.piles.amending import undone
from referee.piles.corrections import Correction, Undo
from referee.piles.evidence import card_evidence, photo_finish
from referee.piles.moves import Flip, Play, Start, taken_at
from referee.piles.rules import RACE_S
from referee.piles.rulings import Ruling
from referee.piles.timeline import sides
from referee.rulings import Call

_ONE_FRAME_S = 1e-4  # The moves of one frame are microseconds apart.


@dataclass(frozen=True)
class Made:
    number: int
    correction: Correction
    undone: bool


class Piles(Family):
    parts: ClassVar = {
        "live": ("call", "questions", "controls", "choices", "countdown", "players", "additions", "rulings"),
        "table": tuple(f"{part}-{seat}" for part in ("glance", "score", "asks") for seat in SEATS),
        "screen": ("call", "countdown", "players"),
    }

    def span(self, stored: Stored) -> tuple[float, float]:
        """A table may have lain bare for days before the first card."""
        seen = (each for each in stored.log if isinstance(each, Press) or (isinstance(each, Sighting) and each.card))
        times = [*(entry.t for entry in seen), *map(taken_at, stored.review.standing_moves)]
        return min(times, default=0), max(times, default=0)

    def summary(self, stored: Stored) -> Shown:
        return {"made": _corrections(stored)}

    def sides(self, stored: Stored) -> list[Track]:
        draw, start = get_template_attribute("games/piles/_side.html", "side"), _start(stored)
        if start.buttons_alone:  # Nothing is known of the cards.
            return []
        return [
            [
                (t, draw(stored.game.id, seat, name, side, start.has_rows))
                for t, side in sides(start, stored.log, stored.review.standing_moves, seat)
            ]
            for seat, name in zip(SEATS, start.players, strict=True)
        ]

    def exhibit(self, stored: Stored, subject: Subject) -> Shown:
        calls = _calls_on(subject, stored.review.calls)
        exhibit = _race(stored, subject, calls) if subject.about == "race" else _card(stored, subject, calls)
        elsewhere = [call for call in stored.review.calls if call.changed and call not in calls]
        return {"calls": calls, "elsewhere": elsewhere, **exhibit}


def _start(stored: Stored) -> Start:
    return Start.model_validate(stored.game.start)


def _corrections(stored: Stored) -> list[Made]:
    made = [move for move in stored.review.moves if isinstance(move, Correction)]
    void = undone(made)
    return [Made(number, each, number in void) for number, each in enumerate(made, 1)]


def _is_a_race(call: Call) -> bool:
    return isinstance(call.ruling, Ruling) and call.ruling.about == "race"


def _times(calls: Iterable[Call]) -> list[float]:
    return [ruling.t for call in calls for ruling in (call.announced, call.standing) if ruling]


def _calls_on(subject: Subject, calls: Iterable[Call]) -> list[Call]:
    """A correction can move a ruling a little, and a link to where it was must still find it."""
    if subject.about == "race":
        races = [call for call in calls if _is_a_race(call)]
        exact = [call for call in races if subject.t in _times([call])]
        return exact or [call for call in races if abs(call.t - subject.t) <= RACE_S]
    return [call for call in calls if not _is_a_race(call) and subject.t in _times([call])]


def _made_between(stored: Stored, spans: Iterable[tuple[float, float]]) -> list[Made]:
    spans = [(since - _ONE_FRAME_S, until + _ONE_FRAME_S) for since, until in spans]
    return [
        made
        for made in _corrections(stored)
        if not isinstance(correction := made.correction, Undo)
        if any(since <= correction.at <= until for since, until in spans)
    ]


def _race(stored: Stored, subject: Subject, calls: list[Call]) -> Shown:
    since = min(_times(calls), default=subject.t)
    race = photo_finish(_start(stored), stored.log, stored.review.standing_moves, since)
    made = _made_between(stored, [(since, race.t + RACE_S)])
    around = (each for each in stored.log if isinstance(each, Heard) and each.since <= race.t <= each.until)
    sound = min(around, key=lambda each: abs(each.race - race.t), default=None)
    calls_ms = [round(round(race.ms(t), -1)) for t in sound.calls] if sound else []
    return {
        "race": race,
        "overview": axis.overview(race, calls_ms),
        "close_up": axis.close_up(race),
        "made": made,
        "sound": sound,
        "sound_kept": sound and sound.race in stored.library.sounds(stored.game),
        "calls_ms": calls_ms,
        "call_ms": axis.CALL_MS,
    }


def _card(stored: Stored, subject: Subject, calls: list[Call]) -> Shown:
    times = [*(call.t for call in calls), subject.t]
    standing, first_made = (
        next((move for t in times for move in moves if isinstance(move, Flip | Play) and move.t == t), None)
        for moves in (stored.review.standing_moves, stored.review.moves)
    )
    laid = standing or first_made
    return {
        "card": laid and card_evidence(_start(stored), stored.log, stored.review.standing_moves, laid),
        "dropped": laid and not standing,
        "made": _made_between(stored, [(t, t) for t in (*_times(calls), subject.t)]),
    }
