"""Who slapped first, and who picks up."""

from dataclasses import dataclass, field

from referee.piles.moves import Slap, Start
from referee.piles.rules import RACE_S
from referee.piles.rulings import Reason
from referee.piles.tops import Finding
from referee.precision import Precision, finest_ms


@dataclass(frozen=True)
class Outcome:
    reason: Reason
    player: str | None
    margin_ms: float | None
    takers: dict[str, str] = field(default_factory=dict)  # By pile.
    handicap_ms: float | None = None


class Race:
    """Each player's first slap, within a second of the first of all."""

    def __init__(self, slap: Slap) -> None:
        self.slaps = [slap]
        self.exact, self.doubtful = slap.exact, slap.doubtful

    @property
    def t(self) -> float:
        return self.slaps[0].t

    @property
    def precisions(self) -> list[Precision | None]:
        return [slap.precision for slap in self.slaps]

    @property
    def late_ms(self) -> float:
        """How long before its stamp the first slap may have been made."""
        return finest_ms(self.slaps[0].precision, None)

    def _tie_ms(self, start: Start) -> float:
        return max(start.rules.tie_ms, finest_ms(*self.precisions))

    def includes(self, t: float) -> bool:
        return round(abs(t - self.t), 6) <= RACE_S

    def join(self, slap: Slap) -> None:
        self.exact, self.doubtful = self.exact and slap.exact, self.doubtful or slap.doubtful
        by_player = {each.player: each for each in sorted([*self.slaps, slap], key=lambda each: -each.t)}
        self.slaps = sorted(by_player.values(), key=lambda each: each.t)

    def outcome(self, finding: Finding, start: Start) -> Outcome:
        first = self.slaps[0]
        to_the_other = dict.fromkeys(start.players, start.other(first.player))
        penalty = dict.fromkeys(start.players, first.player) if start.rules.false_slap == "take_piles" else {}
        if first.decided == "won":
            return Outcome(Reason.AGREED_WON, first.player, None, to_the_other)
        if first.decided == "false":
            return Outcome(Reason.AGREED_FALSE, first.player, None, penalty)
        if self.doubtful:
            return Outcome(Reason.TIMING_LOST, None, None)
        margin_ms = round((self.slaps[1].t - first.t) * 1000, 3) if len(self.slaps) > 1 else None
        dead_heat = margin_ms is not None and margin_ms <= self._tie_ms(start)
        if finding is Finding.MATCH and (changed := self._with_the_handicap(start)):
            return changed
        if finding is Finding.MATCH:
            if dead_heat:
                return Outcome(Reason.TOO_CLOSE, None, margin_ms, {player: player for player in start.players})
            reason = Reason.LONE_SLAP if margin_ms is None else Reason.FASTER
            return Outcome(reason, first.player, margin_ms, to_the_other)
        if finding is Finding.UNSEEN or not first.sure:
            return Outcome(Reason.MATCH_NOT_SEEN, first.player, margin_ms)
        if dead_heat:
            return Outcome(Reason.BOTH_FALSE, None, margin_ms)
        reason = Reason.MATCH_COVERED if finding is Finding.COVERED else Reason.NO_MATCH
        return Outcome(reason, first.player, margin_ms, penalty)

    def _with_the_handicap(self, start: Start) -> Outcome | None:
        """None unless it changes who won."""
        if not start.handicap or len(self.slaps) < 2:
            return None
        player, ms, tie_ms = start.handicap.player, start.handicap.ms, self._tie_ms(start)
        ahead_ms = round(sum(slap.t * (-1000 if slap.player == player else 1000) for slap in self.slaps), 3)
        counted_ms = round(ahead_ms + ms, 3)
        if ahead_ms <= tie_ms < counted_ms:
            takers = dict.fromkeys(start.players, start.other(player))
            return Outcome(Reason.FASTER_BY_HANDICAP, player, counted_ms, takers, ms)
        if ahead_ms < -tie_ms <= counted_ms:
            return Outcome(Reason.LEVEL_BY_HANDICAP, None, abs(counted_ms), {each: each for each in start.players}, ms)
        return None
