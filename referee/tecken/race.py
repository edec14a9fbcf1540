"""One round's slaps and sets, and whom they pay."""

from dataclasses import dataclass

from referee.cards import Card
from referee.tecken.moves import Pile, Slap, Start
from referee.tecken.piles import PILES
from referee.tecken.rules import RACE_S
from referee.tecken.rulings import Reason, Ruling


@dataclass(frozen=True)
class Outcome:
    ruling: Ruling
    taker: str | None = None  # Takes the top card of the ruling's pile or, if it names none, of each.


@dataclass(frozen=True)
class _Heat:
    """The race to one pile, or to either."""

    first: Slap
    margin_ms: float | None
    dead: bool


class Race:
    """Each team's first slap on each pile, within 2 s of the first of all."""

    def __init__(self, slap: Slap, start: Start, *, last_card: bool) -> None:
        self.t, self._start = slap.t, start
        self.shown: dict[str, set[Card]] = {team: set() for team in start.teams}
        self.has_a_set: dict[str, bool] = {}  # For the teams that have answered.
        self._slaps = [slap]
        self._piles: tuple[Pile | None, ...] = (None,) if last_card else PILES

    def includes(self, t: float) -> bool:
        return round(t - self.t, 6) <= RACE_S

    def join(self, slap: Slap) -> None:
        if not self.repeats(slap):
            self._slaps.append(slap)

    def repeats(self, slap: Slap) -> bool:
        return any((each.team, each.pile) == (slap.team, slap.pile) for each in self._slaps)

    @property
    def decided(self) -> bool:
        """Whether no further set could change the outcome."""
        dead_heat = any(heat.dead for heat in map(self._heat, self._piles) if heat)
        return len(self.has_a_set) == len(self._start.teams) or (any(self.has_a_set.values()) and not dead_heat)

    @property
    def yet_to_answer(self) -> list[str]:
        """Who would forfeit without having been heard, if the round ended now."""
        if any(self.has_a_set.values()):
            return []
        heat = self._timed(self._slaps)
        return [team for team in (self._start.teams if heat.dead else [heat.first.team]) if team not in self.has_a_set]

    def outcomes(self) -> list[Outcome]:
        if any(self.has_a_set.values()):
            return [self._on(pile) for pile in self._piles]
        heat = self._timed(self._slaps)
        if heat.dead:
            return [Outcome(Ruling(self.t, Reason.BOTH_FALSE, margin_ms=heat.margin_ms))]
        forfeit = Ruling(self.t, Reason.NOBODY_HAS_A_SET, heat.first.team, margin_ms=heat.margin_ms)
        return [Outcome(forfeit, self._start.opponents(heat.first.team))]

    def _on(self, pile: Pile | None) -> Outcome:
        if not (heat := self._heat(pile)):
            return Outcome(Ruling(self.t, Reason.UNSLAPPED, pile=pile))
        holders = [team for team, has_one in self.has_a_set.items() if has_one]
        if not heat.dead:
            reason, taker = Reason.LONE_SLAP if heat.margin_ms is None else Reason.FASTER, heat.first.team
        elif len(holders) == 1:
            reason, taker = Reason.SET_DECIDES, holders[0]
        else:
            reason, taker = Reason.BOTH_HAVE_SETS, None
        return Outcome(Ruling(heat.first.t, reason, taker, pile, margin_ms=heat.margin_ms), taker)

    def _heat(self, pile: Pile | None) -> _Heat | None:
        slaps = [slap for slap in self._slaps if pile in (slap.pile, None)]
        return self._timed(slaps) if slaps else None

    def _timed(self, slaps: list[Slap]) -> _Heat:
        first = slaps[0]
        margin_ms = next((round((slap.t - first.t) * 1000, 3) for slap in slaps if slap.team != first.team), None)
        return _Heat(first, margin_ms, margin_ms is not None and margin_ms <= self._start.rules.tie_ms)
