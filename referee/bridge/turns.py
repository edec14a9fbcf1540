"""Who plays to a trick before the player on their right."""

from dataclasses import dataclass, field

from referee.bridge.moves import PlayCard
from referee.bridge.seats import Seat
from referee.bridge.trick import Trick


@dataclass
class Turns:
    """Of the open trick. A place that looks empty proves nothing, since its card may have been laid outside it.

    So a card that the camera read is out of turn only once the camera has also seen the skipped player's come.
    """

    _had_their_turn: set[Seat] = field(default_factory=set)  # Even if they have taken the card back.
    _seen_early: set[Seat] = field(default_factory=set)

    def out_of_turn(self, trick: Trick, move: PlayCard) -> Seat | None:
        """Whom this card proves to have been. `trick` is as it was before the card."""
        player, right, left = move.player, move.player.clockwise(3), move.player.clockwise()
        if not trick.cards:
            self._had_their_turn, self._seen_early = set(), set()
        first_card = player not in self._had_their_turn
        self._had_their_turn |= {player, *trick.cards}
        self._seen_early &= set(trick.cards)
        if not (first_card and move.card and move.in_order and _has_a_rotation(trick, player)):
            return None
        early = right not in self._had_their_turn
        if move.seen is None:
            return player if early else None
        if early:
            self._seen_early.add(player)
        return left if left in self._seen_early else None


def _has_a_rotation(trick: Trick, player: Seat) -> bool:
    """Not so if the lead was not seen, or if the rightful leader answers a lead out of turn by leading too."""
    first, *followers = *trick.cards, player
    return bool(trick.lead) and first not in trick.unordered and followers[0] is not trick.due
