"""One round's slaps and sets, and whom they pay."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import Self

from referee.cards import Card
from referee.precision import too_close_to_tell
from referee.tecken.moves import Award, Slap, Start
from referee.tecken.rules import PILES, RACE_S, TOGETHER_MS, Pile
from referee.tecken.rulings import Reason, Ruling, Timing

_CLOSE_MS = 500  # A doubtful stamp is not taken to be later than this.


@dataclass(frozen=True)
class Outcome:
    ruling: Ruling
    taker: str | None = None  # Takes the top card of the ruling's pile or, if it names none, of each.


@dataclass(frozen=True)
class Heat:
    """The race to one pile, or to either."""

    first: Slap
    margin_ms: float | None
    dead: bool
    doubtful: bool
    resolution_ms: float | None  # The buttons', where that is what makes it dead.

    @property
    def too_close_to_trust(self) -> bool:
        return self.doubtful and self.margin_ms is not None and self.margin_ms <= _CLOSE_MS


@dataclass(frozen=True)
class Race:
    """Each team's first slap on each pile, within 2 s of the first of all, and what has been shown or agreed since."""

    start: Start
    round: int
    lap_t: float
    last_card: bool
    slaps: tuple[Slap, ...]
    has_a_set: Mapping[str, bool] = field(default_factory=dict)  # For the teams that have answered.
    shown: Mapping[str, tuple[Card, ...]] = field(default_factory=dict)  # What each showed last.
    awards: Mapping[Pile | None, str | None] = field(default_factory=dict)
    heard_at: tuple[float, ...] = ()
    left_at: float = inf  # When play went on without it.

    @property
    def t(self) -> float:
        return self.slaps[0].t

    @property
    def answer_t(self) -> float:
        """Where an answer that is given later belongs: after what was shown, and before play went on."""
        return min(max((self.slaps[-1].t, *self.heard_at)), self.left_at - 1e-6)

    @property
    def piles(self) -> tuple[Pile | None, ...]:
        """A single last card goes to the first slap on either pile."""
        return (None,) if self.last_card else PILES

    def includes(self, t: float) -> bool:
        return round(t - self.t, 6) <= RACE_S

    def repeats(self, slap: Slap) -> bool:
        return any((each.team, each.pile) == (slap.team, slap.pile) for each in self.slaps)

    def joined_by(self, slap: Slap) -> Self:
        return replace(self, slaps=(*self.slaps, slap))

    def slapped_apart(self, team: str) -> Ruling | None:
        """A note, if the partners were too far apart. None rests on a doubtful stamp."""
        pair = [slap for slap in self.slaps if slap.team == team]
        apart_ms = _ms(pair[-1].t - pair[0].t)
        if apart_ms <= TOGETHER_MS or any(slap.doubtful for slap in pair):
            return None
        return replace(
            self.ruling(Reason.SLAPS_APART, team),
            t=pair[-1].t,
            margin_ms=apart_ms,
            exact=all(slap.exact for slap in pair),
            doubtful=False,
        )

    def showing(self, t: float, team: str, cards: tuple[Card, ...]) -> Self:
        return replace(self, shown={**self.shown, team: cards}, heard_at=(*self.heard_at, t))

    def hearing(self, t: float, team: str, *, has_a_set: bool) -> Self:
        """A set once shown stands, whatever else the team shows."""
        answer = has_a_set or team in self.holders
        return replace(self, has_a_set={**self.has_a_set, team: answer}, heard_at=(*self.heard_at, t))

    def awarding(self, award: Award) -> Self:
        pile = None if self.last_card else award.pile
        return replace(self, awards={**self.awards, pile: award.team}, heard_at=(*self.heard_at, award.t))

    def heat(self, pile: Pile | None) -> Heat | None:
        slaps = [slap for slap in self.slaps if pile in (slap.pile, None)]
        return self._timed(slaps) if slaps else None

    @property
    def holders(self) -> list[str]:
        return [team for team, has_one in self.has_a_set.items() if has_one]

    @property
    def unheard(self) -> list[str]:
        """The teams whose set could still change the outcome."""
        heats = (self.heat(pile) for pile in self.piles if pile not in self.awards)
        if self.holders and not any(heat and heat.dead and not heat.doubtful for heat in heats):
            return []
        return [team for team in self.start.teams if team not in self.has_a_set]

    @property
    def unheard_offenders(self) -> list[str]:
        """Who would forfeit without having been heard, if the round ended now."""
        heat = self._timed(self.slaps)
        return [team for team in self.unheard if not self.holders and (heat.dead or team == heat.first.team)]

    @property
    def in_doubt(self) -> list[Pile | None]:
        """Where the players have to say who was first. No forfeit rests on a doubtful stamp."""
        if not self.holders:
            return [None] if None not in self.awards and self._timed(self.slaps).doubtful else []
        heats = {pile: self.heat(pile) for pile in self.piles if pile not in self.awards}
        return [pile for pile, heat in heats.items() if heat and heat.too_close_to_trust]

    def outcomes(self) -> list[Outcome]:
        return [self._on(pile) for pile in self.piles] if self.holders else [self._forfeit()]

    def ruling(self, reason: Reason, team: str | None = None, pile: Pile | None = None) -> Ruling:
        """With the slaps and sets that it rests on. A pile's has the time of its first slap."""
        heat = self.heat(pile)
        timed = [slap for slap in self.slaps if pile in (slap.pile, None)]
        return Ruling(
            heat.first.t if heat else self.t,
            reason,
            team,
            pile,
            margin_ms=heat.margin_ms if heat and pile not in self.awards else None,
            resolution_ms=heat.resolution_ms if heat and pile not in self.awards else None,
            exact=all(slap.exact for slap in timed),
            doubtful=any(slap.doubtful for slap in timed),
            slaps=tuple(Timing(slap.team, slap.pile, _ms(slap.t - self.t)) for slap in self.slaps),
            evidence=tuple(sorted({*(slap.t for slap in self.slaps), *self.heard_at})),
        )

    def _forfeit(self) -> Outcome:
        heat = self._timed(self.slaps)
        if heat.dead and None not in self.awards:
            return Outcome(self.ruling(Reason.BOTH_FALSE))
        if first := self.awards.get(None, heat.first.team):
            return Outcome(self.ruling(Reason.NOBODY_HAS_A_SET, first), self.start.opponents(first))
        return Outcome(self.ruling(Reason.FORFEIT_WAIVED))

    def _on(self, pile: Pile | None) -> Outcome:
        if pile in self.awards:
            reason, taker = Reason.AWARDED if self.awards[pile] else Reason.AWARDED_TO_NOBODY, self.awards[pile]
        elif not (heat := self.heat(pile)):
            reason, taker = Reason.UNSLAPPED, None
        elif not heat.dead:
            reason, taker = Reason.LONE_SLAP if heat.margin_ms is None else Reason.FASTER, heat.first.team
        elif len(self.holders) == 1:
            reason, taker = Reason.SET_DECIDES, self.holders[0]
        else:
            reason, taker = Reason.BOTH_HAVE_SETS, None
        return Outcome(self.ruling(reason, taker, pile), taker)

    def _timed(self, slaps: Sequence[Slap]) -> Heat:
        first = slaps[0]
        rival = next((slap for slap in slaps if slap.team != first.team), None)
        margin_ms, tie_ms = _ms(rival.t - first.t) if rival else None, self.start.rules.tie_ms
        finest = too_close_to_tell(margin_ms, tie_ms, first.precision, rival.precision if rival else None)
        dead = margin_ms is not None and margin_ms <= (finest or tie_ms)
        return Heat(first, margin_ms, dead, any(slap.doubtful for slap in slaps), finest)


def _ms(seconds: float) -> float:
    return round(seconds * 1000, 3)
