"""The lights also say who picks up."""

from collections.abc import Sequence

from cardref.live.cues import BOTH, BUZZ, OFF, Cue, cue_of, lights
from referee.log import SEATS
from referee.piles.rulings import Ruling

_PICK_UP_S = 2.5


def cue_for(ruling: Ruling, players: Sequence[str]) -> Cue:
    """`players` are the names of north and south. A doubt is not sounded, since there can be several a second."""
    takers = lights(*(SEATS[players.index(player)] for player in ruling.picks_up))
    if ruling.ruling == "dead_heat":
        return [(0.15, BOTH | BUZZ), (0.15, BOTH), (0.15, BOTH | BUZZ), (_PICK_UP_S, BOTH)]
    if ruling.tone == "race":
        return [(0.15, takers | BUZZ), (_PICK_UP_S, takers)]
    usual = (
        [] if ruling.tone == "doubt" else cue_of(ruling.tone, players.index(ruling.player) if ruling.player else None)
    )
    return [*usual, (0.2, OFF), (_PICK_UP_S, takers)] if takers else usual
