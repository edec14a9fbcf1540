"""A benchmark's figures for each condition that its tables were drawn with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from cardref.bench.records import GameRecord

_FIGURES = ("games", "games_right", "plays", "plays_right", "false_fouls", "missed_fouls", "unsure", "rulings")


def by_condition(records: Iterable[GameRecord]) -> dict[str, dict[str, int]]:
    """From the games' records. A game counts under each of its conditions."""
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for record in records:
        for condition in record.conditions:
            totals[condition].update({key: record.marks.counts[key] for key in _FIGURES})
    return {condition: dict(totals[condition]) for condition in sorted(totals)}


def worst(figures: Mapping[str, Mapping[str, int]]) -> str:
    """The condition with the smallest share of plays right and, among equals, the most false fouls."""

    def merit(condition: str) -> tuple[float, int]:
        counts = figures[condition]
        return counts["plays_right"] / max(counts["plays"], 1), -counts["false_fouls"]

    return min(figures, key=merit)
