"""The order of a group, and the rules that part players who are level."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from referee.club.fixtures import Fixture

TieRule = Literal["head_to_head", "game_difference", "games_won", "draw"]


@dataclass(frozen=True)
class Standing:
    """`parted_by` is the last rule that it took to place a player who is level with another on matches won."""

    player: int
    won: int = 0
    lost: int = 0
    games_won: int = 0
    games_lost: int = 0
    parted_by: TieRule | None = None


def standings_of(players: Sequence[int], fixtures: Sequence[Fixture]) -> list[Standing]:
    """Best first."""
    rows = [_standing(player, fixtures) for player in players]
    return [row for level in _levels(rows, lambda row: row.won) for row in _parted(level, fixtures)]


def _standing(player: int, fixtures: Sequence[Fixture]) -> Standing:
    scores = [
        each.games if each.players[0] == player else each.games[::-1]
        for each in fixtures
        if each.games and player in each.players
    ]
    won = sum(own > other for own, other in scores)
    return Standing(player, won, len(scores) - won, sum(own for own, _ in scores), sum(other for _, other in scores))


def _levels(rows: Sequence[Standing], merit: Callable[[Standing], int]) -> Iterator[list[Standing]]:
    return (list(level) for _, level in groupby(sorted(rows, key=merit, reverse=True), merit))


def _parted(level: list[Standing], fixtures: Sequence[Fixture]) -> list[Standing]:
    """The first rule that tells any of them apart is used. Those who are still level start again from the top."""
    if len(level) == 1:
        return level
    tied = {row.player for row in level}
    winners = [each.winner for each in fixtures if tied.issuperset(each.players)]
    rules: dict[TieRule, Callable[[Standing], int]] = {
        "head_to_head": lambda row: winners.count(row.player),
        "game_difference": lambda row: row.games_won - row.games_lost,
        "games_won": lambda row: row.games_won,
        "draw": lambda row: -row.player,
    }
    rule = next(rule for rule, merit in rules.items() if len(set(map(merit, level))) > 1)
    marked = [replace(row, parted_by=rule) for row in level]
    return [row for each in _levels(marked, rules[rule]) for row in _parted(each, fixtures)]
