"""How strong each player is, by openskill's Plackett-Luce model. See docs/reference/ratings.md."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

from openskill.models import PlackettLuce, PlackettLuceRating

from referee.archive.roster import Contest, Entrant

SETTLED_AFTER = 5
_START, _SCALE = 1000, 20


@dataclass(frozen=True, order=True)
class Season:
    """Half a year: 1 is January to June."""

    year: int
    half: int

    @classmethod
    def of(cls, day: date) -> Self:
        return cls(day.year, 1 + (day.month > 6))

    @classmethod
    def parse(cls, text: str) -> Self | None:
        return cls(int(found[1]), int(found[2])) if (found := re.fullmatch("([0-9]{4})-([12])", text)) else None

    def __str__(self) -> str:
        return f"{self.year}-{self.half}"


@dataclass(frozen=True)
class Rating:
    """`points` is a cautious estimate, so that one lucky game does not top the list. Equal points share a `rank`."""

    rank: int
    points: int
    mu: float
    sigma: float
    won: int
    lost: int

    @property
    def provisional(self) -> bool:
        return self.won + self.lost < SETTLED_AFTER


def ratings(contests: Sequence[Contest]) -> dict[int, Rating]:
    """By player, the best first. Forgotten players count as opponents, and are not listed."""
    model, skills = PlackettLuce(), dict[Entrant, PlackettLuceRating]()
    for contest in contests:
        sides = contest.winners, contest.losers
        after = model.rate([[skills.get(each) or model.rating() for each in side] for side in sides])
        skills.update(zip((*contest.winners, *contest.losers), (*after[0], *after[1]), strict=True))
    won = Counter(each for contest in contests for each in contest.winners)
    lost = Counter(each for contest in contests for each in contest.losers)
    points = {each: round(_START + _SCALE * skill.ordinal()) for each, skill in skills.items() if isinstance(each, int)}
    ranks, rated = dict[int, int](), {}
    for place, each in enumerate(sorted(points, key=lambda each: (-points[each], each)), 1):
        rank = ranks.setdefault(points[each], place)
        rated[each] = Rating(rank, points[each], skills[each].mu, skills[each].sigma, won[each], lost[each])
    return rated
