"""What the centre piles showed and when, and so whether a slap had a match."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import product
from math import inf

from referee.cards import Card
from referee.piles.rules import COVERED_MATCH_S, RACE_S, Rules

_MEMORY_S = 10.0
_ROUNDING_S = 1e-9


class Finding(Enum):
    MATCH = auto()
    UNSEEN = auto()
    COVERED = auto()
    NO_MATCH = auto()


@dataclass
class _Showing:
    """The widest span over which a card may have been on top, so that any doubt about a landing favours the slap."""

    card: Card | None
    since: float
    until: float = inf


class Tops:
    def __init__(self, piles: Iterable[str], rules: Rules) -> None:
        self._shown: dict[str, list[_Showing]] = {pile: [] for pile in piles}
        self._rules = rules
        self._settled_at = -inf

    def show(self, pile: str, card: Card | None, earliest: float, latest: float) -> None:
        shown = self._shown[pile]
        if shown:
            shown[-1].until = min(shown[-1].until, latest)
        if self._rules.covered_match == "ends":
            shown[:] = [showing for showing in shown if showing.until > latest - _MEMORY_S]
        shown.append(_Showing(card, earliest))

    def retire(self, pile: str, t: float) -> None:
        """The pile's top card can match nothing that lands from `t` on."""
        if self._shown[pile]:
            self._shown[pile][-1].until = min(self._shown[pile][-1].until, t)

    def clear(self, pile: str) -> None:
        self._shown[pile] = []

    def settle(self, t: float) -> None:
        """A race has been run for the matches made so far."""
        self._settled_at = t

    @property
    def matching(self) -> bool:
        tops = [shown[-1].card for shown in self._shown.values() if shown and shown[-1].until == inf]
        ranks = [card.rank for card in tops if card]
        return len(ranks) == 2 and ranks[0] == ranks[1]

    @property
    def awaiting_a_race(self) -> bool:
        return self.matching and max(shown[-1].since for shown in self._shown.values()) > self._settled_at

    def at(self, t: float) -> Finding:
        findings = {Finding.NO_MATCH}
        for one, other in product(*self._shown.values()):
            since, until = max(one.since, other.since), min(one.until, other.until)
            if since >= until or t < since:
                continue
            stands = self._rules.covered_match == "stands" and since > self._settled_at
            live = stands or t <= until + COVERED_MATCH_S + _ROUNDING_S
            if one.card and other.card and one.card.rank == other.card.rank:
                findings.add(Finding.MATCH if live else Finding.COVERED if t < until + 2 * RACE_S else Finding.NO_MATCH)
            elif live and not (one.card and other.card):
                findings.add(Finding.UNSEEN)
        return min(findings, key=lambda finding: finding.value)
