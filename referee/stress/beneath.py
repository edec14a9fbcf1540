"""Which stacks lie unseen under a card that has landed, going by the cards that hands left and the rows lost."""

from collections.abc import Sequence

from referee.cards import Card
from referee.log import SEATS, Seat
from referee.stress.changes import CLEARLY_READ, Change, Changes
from referee.stress.rows import Departure
from referee.stress.unseen import Unseen

Chain = tuple[Departure, ...]
"""The lowest first."""


class Beneath:
    def __init__(self, waiting: Changes, unseen: Unseen) -> None:
        self._waiting, self._unseen = waiting, unseen

    def owing(self, change: Change, card: Card, chain: Chain = ()) -> list[Seat]:
        """Who was seen to leave more cards on the pile than this one and those in the chain."""
        layer = self._unseen.layer(change, card)
        laid = [layer, *(gone.seat for gone in chain)]
        return [seat for seat in SEATS if layer and change.cards_laid_by(seat) > laid.count(seat)]

    def _accounts(self, change: Change, card: Card, stacks: Sequence[Departure]) -> list[Chain]:
        """The legal runs of these stacks that agree with how many each player's hands left, the shortest first."""
        unseen = self._unseen
        layer, chains = unseen.layer(change, card), unseen.bridges(change, card, stacks)
        if unseen.fits(change, card):
            chains[:0] = [(gone,) for gone in unseen.rivals(change, card, stacks)]
        room = {seat: max(change.most_cards_by(seat) - (seat == layer), 0) for seat in SEATS}
        return [
            chain
            for chain in chains
            if all(sum(gone.seat == seat for gone in chain) <= room[seat] for seat in SEATS)
            if not self.owing(change, card, chain)
        ]

    def counted(self, change: Change, card: Card) -> Chain:
        """The stacks under this card, if the hands and the rows allow only them."""
        if not (accounts := self._accounts(change, card, self._unseen.departed(change))):
            return ()
        longest, possible = accounts[-1], self._accounts(change, card, self._unseen.unaccounted(change))
        agreed = all(set(other) <= set(longest) for other in accounts)
        none_longer = all(len(other) <= len(longest) for other in possible)
        return longest if agreed and none_longer and all(change.left_empty(gone.seat) for gone in longest) else ()

    def may_yet_be_named(self, change: Change, card: Card) -> bool:
        """A hand left a card, and a stack that it may have been could still turn up elsewhere."""
        seats = self.owing(change, card)
        return any(gone.seat in seats for gone in self._unseen.unaccounted(change))

    def shown_later(self, change: Change, lower: Card) -> bool:
        """Each player laid one card, and this one was in plain view once the upper had been taken back."""
        following = self._waiting.following(change)
        shown = following is not None and following.card == lower and following.confidence >= CLEARLY_READ
        one_each = all(change.cards_laid_by(seat) == change.most_cards_by(seat) == 1 for seat in SEATS)
        return shown and one_each and change.pile not in self._waiting.shaky

    def likeliest(self, change: Change, card: Card) -> Chain:
        """For when there is no more time to wait."""
        unseen, departed = self._unseen, self._unseen.departed(change)
        if counted := self.counted(change, card):
            return counted
        fits = unseen.fits(change, card)
        if fits and change.one_card_only and not self.owing(change, card):
            return ()
        if bridges := [
            chain for chain in unseen.bridges(change, card, departed) if not self.owing(change, card, chain)
        ]:
            return bridges[-1]  # There was time for any that went elsewhere to turn up.
        if fits and (lower := unseen.uncovered_by_a_take_back(change, card)) and (rival := unseen.rival(change, card)):
            return (Departure(rival, (lower,), change.after, change.t),)
        if fits and not self._waiting.following(change) and (rivals := unseen.rivals(change, card, departed)):
            return (rivals[0],)
        owed = tuple(gone for gone in departed if gone.seat in self.owing(change, card))
        return owed if len(owed) == 1 else ()  # Right or wrong, it is the only card that the hand can have held.
