"""A stored game: what was announced, beside what stands after its corrections."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from referee import game
from referee.stress.amending import undone
from referee.stress.corrections import Correction
from referee.stress.judge import judged
from referee.stress.moves import Move, Start
from referee.stress.rules import RACE_S
from referee.stress.rulings import Ruling

Call = game.Call[Ruling]


@dataclass(frozen=True)
class Made:
    number: int
    correction: Correction
    undone: bool


def _about_the_same(one: Ruling, other: Ruling) -> bool:
    if one.about != other.about:
        return False
    if one.about == "game":
        return True
    if one.about == "race":
        return abs(one.t - other.t) <= RACE_S
    if one.about == "play":
        return one.t == other.t or (one.pile is None and bool(set(one.cards) & set(other.cards)))
    return (one.t, one.reason) == (other.t, other.reason)


def calls_of(announced: Sequence[Ruling], standing: Sequence[Ruling]) -> list[Call]:
    """In order of time, with the game's result last."""
    if announced == standing:
        calls = [Call(ruling, ruling) for ruling in announced]
    else:
        calls, new = [], [ruling for ruling in standing if ruling not in announced]
        for ruling in announced:
            now = ruling if ruling in standing else next((each for each in new if _about_the_same(ruling, each)), None)
            new = [each for each in new if each is not now]
            calls.append(Call(ruling, now))
        calls += [Call(None, ruling) for ruling in new]
    return sorted(calls, key=lambda call: (call.ruling.about == "game", call.t))


class Review:
    """A game without corrections is never judged again, so that no later release rewrites it."""

    def __init__(self, start: Start, moves: Sequence[Move], announced: Iterable[Mapping[str, Any]]) -> None:
        rulings = [Ruling.from_json(ruling) for ruling in announced]
        made = [move for move in moves if isinstance(move, Correction)]
        judge, void = judged(start, moves) if made else None, undone(made)
        self.calls = calls_of(rulings, judge.standing if judge else rulings)
        self.moves = judge.moves if judge else list(moves)
        self.corrections = [Made(number, each, number in void) for number, each in enumerate(made, 1)]
