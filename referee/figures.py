"""How a player did in one game. docs/reference/records.md explains the figures."""

from collections.abc import Iterable
from typing import NamedTuple


class Reaction(NamedTuple):
    """The mean of some slaps' reaction times, which lies within `give_or_take_ms` of `ms`."""

    slaps: int
    ms: float
    give_or_take_ms: float
    exact: bool


class Figures(NamedTuple):
    cards: int = 0
    playing_s: float = 0
    fouls: int = 0
    races: int = 0
    races_won: int = 0
    reaction: Reaction | None = None


def pooled(reactions: Iterable[Reaction | None]) -> Reaction | None:
    """Timing that is not exact is used only where there is no other, so that it never passes for exact."""
    known = [reaction for reaction in reactions if reaction]
    chosen = [reaction for reaction in known if reaction.exact] or known
    if not (slaps := sum(each.slaps for each in chosen)):
        return None
    # Every landing may have come at the same end of its interval, so the doubt does not shrink with more slaps.
    give_or_take_ms = sum(each.give_or_take_ms * each.slaps for each in chosen) / slaps
    return Reaction(slaps, sum(each.ms * each.slaps for each in chosen) / slaps, give_or_take_ms, chosen[0].exact)
