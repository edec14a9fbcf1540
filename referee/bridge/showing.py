"""Reads the hand that is laid face up after a claim."""

from collections.abc import Collection

from referee.bridge.middle import could_be_held
from referee.bridge.moves import Show
from referee.bridge.play import Play
from referee.bridge.seats import Seat
from referee.cards import Card
from referee.log import Sighting

LAID_OUT_AFTER_S = 4.0  # With no new card for so long, no more are coming.


def hand_in(shown: Sighting, play: Play, player: Seat, dummys: Collection[Card], *, laid_out: bool) -> Show | None:
    """Cards that were played, or are known to be another's, may still lie about. So may `dummys`."""
    strays = () if player is play.declarer.clockwise(2) else dummys
    read = {lying.card for lying in shown.cards if lying.card and lying.card not in strays}
    held = {card for card in read if could_be_held(play, player, card)} | play.shown[player]
    new, missing = sorted(held - play.shown[player]), play.cards_left(player) - len(held)
    unread = sum(lying.card is None for lying in shown.cards)
    if not (new or unread) or (missing and not laid_out):
        return None
    # If there are too many, any of them may be another player's.
    cards = [*new, *[None] * min(unread, missing)] if missing >= 0 else []
    return Show(t=shown.t, seen=shown.t, player=player, cards=tuple(cards))
