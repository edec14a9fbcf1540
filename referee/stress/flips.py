"""Tells a flip from a play, when a card from no row reaches a pile."""

from collections.abc import Iterator

from referee.cards import Card
from referee.log import SEATS
from referee.stress.changes import CLEARLY_READ, Change, Changes
from referee.stress.judge import Judge
from referee.stress.moves import Flip, Move, PickUp
from referee.stress.returns import Returns
from referee.stress.rows import Rows
from referee.stress.rules import FLIP_S
from referee.stress.unseen import Unseen

LULL_S = 0.8
_A_REFILL_S = 2.5  # A place that is out of sight for longer more likely holds a card that cannot be read.


class Flips:
    def __init__(self, judge: Judge, rows: Rows, waiting: Changes, unseen: Unseen, returns: Returns) -> None:
        self._judge, self._table, self._rows, self._waiting, self._unseen = judge, judge.table, rows, waiting, unseen
        self._returns = returns
        self._seats = dict(zip(judge.start.players, SEATS, strict=True))
        self._half_flip: Change | None = None

    def is_flip(self, change: Change, card: Card, *, patient: bool) -> bool | None:
        """Whether a card from no row was flipped; None while it is too early to say."""
        other = self._judge.start.other(change.pile)
        seat, opponent = self._seats[change.pile], self._seats[other]
        by_the_other = change.cards_laid_by(opponent) > 0 and change.t - change.last_left(opponent) < LULL_S
        if not self._table.piles[change.pile] or (self.may_complete_a_flip(change) and not by_the_other):
            return True
        if self._judge.takers and self._returns.picked_up_unseen(change):
            return True
        fits = self._unseen.fits(change, card)
        if change.t - self._waiting.last_t < LULL_S or not change.may_have_reached(seat):
            return False
        if change.only_taken_from_by or by_the_other:
            return False
        refilled = self._rows.could_hide_a_refill(seat, change.after, change.t, within_s=_A_REFILL_S)
        if fits and refilled and change.reaches and self._unseen.in_hand(change.pile) > 0:
            return False
        partner = self._waiting.first_on(other)
        if partner and partner.card and partner.after <= change.t + FLIP_S:
            played_from_a_row = self._rows.knows(partner.card) and self._unseen.fits(partner, partner.card)
            if played_from_a_row and fits:
                return False
            # Unless it is the other half, it is a row's card that covered that half before it was seen.
            if partner.may_have_reached(opponent) and not played_from_a_row:
                return True
        if sum(map(self._unseen.in_hand, self._judge.start.players)) == 1 and not (fits and refilled):
            return True
        if not refilled and not fits and change.reaches and change.confidence >= CLEARLY_READ and not patient:
            return True  # It came from the hand, since the row was full. The other half is late, or there is none.
        return None if patient and not (fits and self._waiting.following(change)) else False

    def may_complete_a_flip(self, change: Change) -> bool:
        half = self._half_flip
        return half is not None and half.pile != change.pile and change.after <= half.t + FLIP_S

    def flip(self, change: Change, card: Card) -> Iterator[Move]:
        second = self.may_complete_a_flip(change)
        yield from self._unseen.lost(change.after - LULL_S, change.t)
        if self._returns.picked_up_unseen(change):
            yield PickUp(t=change.t, pile=change.pile if second else None, sure=False)
        yield from self._returns.recall([card], change.t)
        self._half_flip = None if second else change
        self._waiting.trust(change)
        yield self._flipped(change, card)

    def unseen_half(self, change: Change) -> Flip:
        self._half_flip = None
        return self._flipped(change, None)

    def _flipped(self, change: Change, card: Card | None) -> Flip:
        other = self._judge.start.other(change.pile)
        given = self._unseen.in_hand(change.pile) <= 0 < self._unseen.in_hand(other)
        fields = {"t": change.t, "pile": change.pile, "card": card, "after": change.after}
        return Flip.model_validate(fields | {"from": other if given else None})
