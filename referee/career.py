"""One player's record over many games."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from referee.figures import Figures, Reaction, pooled
from referee.match import games_won, winning_side

SHORTEST_PLAY_S = 10.0  # Two quick cards in a game that was then abandoned are not a pace.


class Result(NamedTuple):
    """A game from one player's side. `won` is None if it is not finished, and `opponent` if they gave no name."""

    game: int
    day: date
    opponent: int | None
    won: bool | None
    match: str | None
    best_of: int
    figures: Figures

    @property
    def measured(self) -> bool:
        """Whether it has a reaction time or a pace."""
        return self.figures.reaction is not None or self.figures.playing_s >= SHORTEST_PLAY_S


@dataclass(frozen=True)
class Score:
    won: int
    lost: int


@dataclass(frozen=True)
class MatchResult:
    results: Sequence[Result]
    score: Score
    won: bool | None


@dataclass(frozen=True)
class HeadToHead:
    opponent: int | None
    games: Score
    matches: Score


@dataclass(frozen=True)
class Stretch:
    """Some games in a row, taken together."""

    results: Sequence[Result]

    @property
    def reaction(self) -> Reaction | None:
        return pooled(result.figures.reaction for result in self.results)

    @property
    def cards_a_minute(self) -> float | None:
        timed = [result.figures for result in self.results if result.figures.playing_s >= SHORTEST_PLAY_S]
        return 60 * sum(each.cards for each in timed) / sum(each.playing_s for each in timed) if timed else None


def stretches(results: Sequence[Result], most: int) -> list[Stretch]:
    """A game each, or as few games as make no more than `most` stretches."""
    count = min(len(results), most)
    bounds = [len(results) * n // count for n in range(count + 1)] if count else []
    return [Stretch(results[since:until]) for since, until in pairwise(bounds)]


class Career:
    """`results` and `matches` come oldest first, and `head_to_head` with the most played opponent first."""

    def __init__(self, results: Sequence[Result]) -> None:
        self.results, self.matches = results, _matches(results)
        self.game_score = _score(result.won for result in results)
        self.match_score = _score(match.won for match in self.matches)
        self.races = sum(result.figures.races for result in results)
        self.races_won = sum(result.figures.races_won for result in results)
        self.fouls = sum(result.figures.fouls for result in results)
        games = Counter((result.opponent, result.won) for result in results)
        matches = Counter((match.results[0].opponent, match.won) for match in self.matches)
        self.head_to_head = [
            HeadToHead(opponent, *(Score(each[opponent, True], each[opponent, False]) for each in (games, matches)))
            for opponent, _ in Counter(result.opponent for result in results).most_common()
        ]


def _score(outcomes: Iterable[bool | None]) -> Score:
    counted = Counter(outcomes)
    return Score(counted[True], counted[False])


def _matches(results: Iterable[Result]) -> list[MatchResult]:
    by_match: defaultdict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.match and result.best_of > 1:
            by_match[result.match].append(result)
    return [_match(games) for games in by_match.values()]


def _match(results: Sequence[Result]) -> MatchResult:
    won = games_won((None if each.won is None else int(not each.won) for each in results), results[-1].best_of)
    winner = winning_side(won, results[-1].best_of)
    return MatchResult(results, Score(*won), None if winner is None else winner == 0)
