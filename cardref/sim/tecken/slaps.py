"""Who slaps when in a round, and what the players make of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random

from cardref.sim.tecken.passing import OTHER
from referee.tecken.rules import PILES, Pile

_RACE_S, _TOGETHER_S = 2, 1


@dataclass(frozen=True, order=True)
class Hit:
    t: float
    colour: str
    pile: Pile


@dataclass(frozen=True)
class Verdict:
    """`taker` takes the top card of `pile` or, without one, of each. `named` is the team that a ruling should name."""

    t: float
    kind: str
    named: str | None
    taker: str | None = None
    pile: Pile | None = None


def planned(t: float, leaders: str, tie_s: float, rng: Random, dawdles: float = 0) -> list[Hit]:
    """One team goes for the piles at about `t`, and the other sees them go. Each slapper has a pile.

    `dawdles` is the chance that the first slapper's partner is slow to follow.
    """
    first, second = rng.sample(PILES, 2)
    hits = [Hit(t, leaders, first)]
    if rng.random() < 0.9:
        slow = dawdles > 0 and rng.random() < dawdles
        hits.append(Hit(t + (rng.uniform(1.02, 1.9) if slow else rng.uniform(0.05, 0.7)), leaders, second))
    for led in list(hits):
        if rng.random() < 0.6:
            dead, close, clear = rng.uniform(0, tie_s * 0.9), tie_s + rng.uniform(0.0003, 0.02), rng.uniform(0.1, 0.4)
            (gap,) = rng.choices([dead, close, clear], [3, 7, 10])
            hits.append(Hit(led.t + rng.choice([-gap, gap, gap]), OTHER[leaders], led.pile))
    if all(hit.pile == first for hit in hits) and rng.random() < 0.5:
        hits.append(Hit(t + _RACE_S + rng.uniform(0.1, 0.5), leaders, second))
    return sorted(hits)


def verdicts(hits: Sequence[Hit], with_a_set: Collection[str], tie_s: float, *, last_card: bool) -> list[Verdict]:
    began = hits[0].t
    in_time = [hit for hit in hits if hit.t - began <= _RACE_S]
    found = [Verdict(hit.t, "void", hit.colour) for hit in hits if hit not in in_time]
    pairs = [(one, other) for one, other in combinations(in_time, 2) if one.colour == other.colour]
    found += [Verdict(other.t, "noted", other.colour) for one, other in pairs if other.t - one.t > _TOGETHER_S]

    def quickest(these: Sequence[Hit]) -> list[str]:
        return sorted({hit.colour for hit in these if hit.t - these[0].t <= tie_s})

    if not with_a_set:
        offender = _only(quickest(in_time))
        return [*found, Verdict(began, "forfeit", offender, offender and OTHER[offender])]
    for pile in (None,) if last_card else PILES:
        on_it = [hit for hit in in_time if pile in (hit.pile, None)]
        dead_heat = len(quickest(on_it)) > 1
        taker = _only(with_a_set if dead_heat else quickest(on_it))
        found.append(Verdict(on_it[0].t if on_it else began, "dead_heat" if dead_heat else "pile", taker, taker, pile))
    return found


def _only(teams: Collection[str]) -> str | None:
    return next(iter(teams)) if len(teams) == 1 else None
