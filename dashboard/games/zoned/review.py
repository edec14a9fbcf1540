"""A stored zoned game, as its page and the evidence dialog show it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from flask import render_template

from dashboard.games.family import Family, Shown, Track
from dashboard.review.stored import Stored, Subject
from referee.log import Press, Sighting
from referee.moves import Move
from referee.zoned.amending import dropped
from referee.zoned.game import ZonedGame
from referee.zoned.history import History
from referee.zoned.judge import Judge, Scene
from referee.zoned.moves import Add, Drop, Fix

_AT_THE_TABLE = ("call", "scene", "actions", "questions", "labels", "controls", "choices", "series")


@dataclass(frozen=True)
class Line:
    """A move as it `stands`, or None if it was dropped, beside how it was first made.

    `corrections` are the numbers of those in force on it, and `misfit` why it does not count after another's.
    """

    number: int
    made: Move | None
    stands: Move | None
    corrections: tuple[int, ...]
    misfit: str | None

    @property
    def move(self) -> Move:
        return next(filter(None, (self.stands, self.made)))


class Zoned(Family):
    parts: ClassVar = {
        "live": (*_AT_THE_TABLE, "additions", "rulings"),
        "table": _AT_THE_TABLE,
        "screen": ("call", "scene", "match", "labels"),
    }

    def span(self, stored: Stored) -> tuple[float, float]:
        times = [line.move.t for line in _lines(stored)]
        return min(times, default=0), max(times, default=0)

    def summary(self, stored: Stored) -> Shown:
        return {"scene": _history(stored).judge.scene(), "lines": _lines(stored)}

    def sides(self, stored: Stored) -> list[Track]:
        # While the game is under way, an earlier moment could show a card that has since been turned over.
        moments = [(0.0, _history(stored).judge.scene())] if stored.sealed else _scenes(stored)
        draw = partial(render_template, f"games/{stored.game.start.game}/_scene.html", start=stored.game.start)
        return [[(t, draw(scene=scene)) for t, scene in moments]]

    def exhibit(self, stored: Stored, subject: Subject) -> Shown:
        calls = [call for call in stored.review.calls if call.t == subject.t]
        rulings = [ruling for call in calls for ruling in (call.announced, call.standing) if ruling]
        times = {subject.t, *(each for ruling in rulings for each in ruling.evidence)}
        lines = [line for line in _lines(stored) if times & {line.move.t, (line.made or line.move).t}]
        pressed = [
            each.t for each in stored.log if isinstance(each, Press) and each.t in {line.move.t for line in lines}
        ]
        return {
            "sealed": False,  # Evidence names its cards even while the game is under way.
            "video_sealed": stored.sealed,
            "calls": calls,
            "lines": lines,
            "sightings": [entry for entry in stored.log if isinstance(entry, Sighting) and entry.cards],
            "standing": [line.stands for line in lines if line.stands and not line.misfit],
            "frames": stored.footage.beside(min(pressed), max(pressed)) if pressed else [],
        }


def _history(stored: Stored) -> History[Judge]:
    assert isinstance(stored.review.history, History)
    return stored.review.history


def _lines(stored: Stored) -> list[Line]:
    """In order of time."""
    history = _history(stored)
    void = dropped(history.moves)
    in_force = [(number, move) for number, move in enumerate(history.moves, 1) if number not in void]
    changes = [(number, move.number) for number, move in in_force if isinstance(move, Fix | Drop)]
    lines = [
        Line(
            number,
            None if isinstance(move, Add) else move,
            history.standing.get(number),
            tuple(correction for correction, of in changes if of == number),
            history.set_aside.get(number),
        )
        for number, move in enumerate(history.moves, 1)
        if number in history.standing or not move.corrects
    ]
    if stored.sealed:
        lines = [line for line in lines if not any(move and move.secret for move in (line.made, line.stands))]
    return sorted(lines, key=lambda line: line.move.t)


def _scenes(stored: Stored) -> Iterator[tuple[float, Scene]]:
    assert isinstance(stored.review.game, ZonedGame)
    judge = stored.review.game.new_judge()
    yield 0, judge.scene()
    for move in stored.review.history.standing_moves:
        judge.take(move)
        yield move.t, judge.scene()
