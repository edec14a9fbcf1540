"""What a state leaves unexplained so far. Each weighs on it more as time passes, and goes once it is tied up."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import inf

from referee.cards import RANKS
from referee.log import SEATS
from referee.piles.following import odds
from referee.piles.following.looks import Looks
from referee.piles.following.rows import Absence, Rows
from referee.piles.following.state import OTHER, Act, State


def chance_of_a_match(state: State, t: float) -> float:
    if state.matched_at(t):
        return 1
    return 1 / len(RANKS) if any(pile and not pile[-1].rank for pile in state.piles.values()) else 0


def slapped(state: State, t: float) -> float:
    """Players seldom slap without a match, so a slap is evidence of one."""
    return max(chance_of_a_match(state, t), odds.FALSE_SLAP)


def kept_in_hand(absence: Absence, rows: Rows, watched_to: float) -> float:
    """The weight of a stack that left its row being on neither pile, as far as those have been in view."""
    held_s = min(watched_to - absence.gone_by, odds.MAY_BE_BACK_S if rows.may_be_back(absence) else inf)
    return max(odds.at(odds.KEPT_IN_HAND, held_s), (1 - absence.reading.confidence) * odds.ONLY_THE_SUIT / 2)


def loose_ends(rows: Rows, looks: Looks, seen: float, slaps: Sequence[float], lone: bool) -> Callable[[State], float]:
    in_view_to = {pile: min(looks.hidden_since(pile), seen) for pile in SEATS}
    watched_to = min(in_view_to.values())
    missing = [(absence, kept_in_hand(absence, rows, watched_to)) for absence in rows.missing()]

    def laid(act: Act, above: Act | None) -> float:
        weight = 1.0
        if back_at := [absence.back_at for absence in act.absences if absence.back_at < inf]:
            being_taken_back = not above and in_view_to[act.pile] < max(back_at) and act.verdict != "fits"
            weight = 1 if being_taken_back else odds.BACK_IN_A_ROW
        if above and above.verdict != "beaten" and act.look and act.look.reaches and act.unnoticed:
            weight *= odds.at(odds.REPORTED_LATE, seen - act.look.t)
        return weight

    def weigh(state: State) -> float:
        weight = 1.0
        for absence, kept in missing:
            weight *= 1 if absence in state.explained else kept
        for pile in state.piles.values():
            for act, above in pairwise([*pile[-3:], None]):
                weight *= laid(act, above) if act else 1
        if (half := state.half_flip) and not lone and not state.bare(OTHER[half.pile]):
            weight *= odds.at(odds.HALF_FLIP_LATE, in_view_to[OTHER[half.pile]] - half.t)
        if held := state.held_over:
            weight *= odds.at(odds.STILL_HELD, in_view_to[held.pile] - held.t)
        for t in slaps:
            weight *= slapped(state, t) if t < watched_to else 1
        return weight

    return weigh
