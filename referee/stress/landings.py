"""Explains a change on a centre pile as flips, plays, take-backs or a pick-up."""

from collections.abc import Iterator, Sequence
from math import inf

from referee.cards import Card
from referee.log import SEATS, Seat
from referee.stress.beneath import Beneath
from referee.stress.changes import CLEARLY_READ, Change, Changes
from referee.stress.flips import LULL_S, Flips
from referee.stress.judge import Judge
from referee.stress.moves import Move, Play
from referee.stress.returns import Returns
from referee.stress.rows import Departure, Place, Rows
from referee.stress.unseen import Unseen

PATIENCE_S = 1.7  # How long a landing may wait for the other pile or the rows to come into view.
_PATIENCE_IF_IT_FITS_S = 1.1  # Long enough to see a card that lost a collision being taken back.
_TIME_TO_LAY_S = 0.06
_TIME_TO_STACK_S = 0.3


class Landings:
    """Its generators must be run one move at a time, with the judge taking each before the next is asked for."""

    def __init__(self, judge: Judge, rows: Rows) -> None:
        self._judge, self._table, self._rows = judge, judge.table, rows
        self._players = dict(zip(SEATS, judge.start.players, strict=True))
        self._seats = dict(zip(judge.start.players, SEATS, strict=True))
        self.waiting = Changes(judge.start.players)
        self._unseen = Unseen(judge, rows, self.waiting)
        self._fits = self._unseen.fits
        self._beneath = Beneath(self.waiting, self._unseen)
        self._returns = Returns(judge, rows, self.waiting, self._unseen)
        self._flips = Flips(judge, rows, self.waiting, self._unseen, self._returns)

    def off_the_piles(self, lost_before: float, t: float) -> Iterator[Move]:
        """The moves of cards that have gone back to a row, or left one, without a pile showing it."""
        yield from self._returns.taken_back(t)
        yield from self._unseen.lost(lost_before, t)

    def explain(self, seen: float) -> Iterator[Move]:
        """The moves behind the waiting changes, as far as the sightings up to `seen` decide them."""
        while self.waiting:
            for change in self._next_in_line():
                if (moves := self._explain(change, seen - change.t)) is not None:
                    break
            else:
                return
            yield from moves
            self.waiting.remove(change)
            self.waiting.last_t = max(self.waiting.last_t, change.t)

    def _next_in_line(self) -> Iterator[Change]:
        """A row's card on one pile need not wait for a doubt on the other."""
        yield self.waiting[0]
        other = self.waiting.first_on(self._judge.start.other(self.waiting[0].pile))
        if other and other.card and self._rows.knows(other.card) and self._fits(other, other.card):
            yield other

    def _explain(self, change: Change, waited_s: float) -> Iterator[Move] | None:
        card, table, patient = self._likeliest(change), self._table, waited_s < PATIENCE_S
        if card is None:
            return self._returns.picked_up(change, ())
        if card == table.top(change.pile) or any(left.card == card for left in table.left_behind[change.pile]):
            return iter([])
        if table.pile_holding(card) and not self._rows.knows(card):
            if self._returns.left_behind(change, card):
                return self._returns.picked_up(change, (card,))
            if not self._returns.picked_up_unseen(change):
                return self._returns.uncovered(change, card)
        if not self._rows.knows(card):
            flipped = self._flips.is_flip(change, card, patient=patient)
            if flipped is None:
                return None
            if flipped:
                return self._flips.flip(change, card)
        if self._fits(change, card) and not all(map(change.cards_laid_by, SEATS)):
            patient &= waited_s < _PATIENCE_IF_IT_FITS_S
        if patient and self._worth_waiting(change, card):
            return None
        return self._play(change, card)

    def _likeliest(self, change: Change) -> Card | None:
        """A doubtful card from no row, as one of its rank leaves a row, is that card with its suit misread."""
        card = change.card
        if card is None or self._rows.knows(card) or change.confidence >= CLEARLY_READ:
            return card
        twins = self._twins(change, card, self._unseen.departed(change))
        return twins[0].stack[-1] if twins and self._table.top(change.pile) != card else card

    def _twins(self, change: Change, card: Card, stacks: Sequence[Departure]) -> list[Departure]:
        """Stacks of its rank that a card may have been added to on the way."""
        layer, own = self._unseen.layer(change, card), self._rows.departure_of(card)
        twins = [gone for gone in stacks if gone.stack[-1].rank == card.rank and layer in (gone.seat, None)]
        if own:  # It takes a moment longer than a plain play, and the other stack has to go before the pile is reached.
            slow = change.after - own.after > _TIME_TO_STACK_S
            return [gone for gone in twins if slow and gone.after < change.after and card not in gone.stack]
        return twins if self._fits(change, card) and not self._rows.knows(card) else []

    def _still_in_its_row(self, card: Card) -> bool:
        place = self._rows.place_of(card)
        return place is not None and place.hidden_since is None and place.stack[-1] == card

    def _worth_waiting(self, change: Change, card: Card) -> bool:
        """No ruling is given while a card that is out of sight may yet change it."""
        unseen = self._unseen
        unaccounted = unseen.unaccounted(change)
        if change.only_taken_from_by or self._beneath.counted(change, card):
            return False
        if self._beneath.may_yet_be_named(change, card) and not self.waiting.following(change):
            return True
        if self._fits(change, card):
            if not change.one_card_only and unseen.bridge(change, card, unseen.departed(change)):
                return True
            if self.waiting.following(change):
                return False
            rival = unseen.rival(change, card) if change.reaches else None
            if rival and change.cards_laid_by(rival):
                return True
            drawn_unseen = rival is not None and unseen.could_have_refilled(change, rival)
            drawn_unseen |= bool(change.reaches) and unseen.layer(change, card) is None
            elsewhere = self.waiting.hidden_since[self._judge.start.other(change.pile)] is not None
            twins = [gone for gone in self._twins(change, card, unaccounted) if gone.by == inf or elsewhere]
            return drawn_unseen or bool(unseen.rivals(change, card, unaccounted) + twins)
        if self._top_is_back_in_a_row(change.pile):
            return False
        bridges = unseen.bridges(change, card, unaccounted)
        if change.reaches and len(bridges) == 1 and all(gone.by < inf for gone in bridges[0]):
            return False
        # With no hand seen on the pile, even a stack that has left its row may be about to go back.
        return unseen.may_be_taken_back(change, card) or bool(bridges)

    def _top_is_back_in_a_row(self, pile: str) -> Place | None:
        top = self._table.top(pile)
        return self._rows.place_of(top) if top else None

    def _play(self, change: Change, card: Card) -> Iterator[Move]:
        rows, pile = self._rows, change.pile
        place = rows.place_of(card)
        taken_back = place is not None and place.seen_at > change.t
        seen_twice = not taken_back and self._still_in_its_row(card)
        if back := self._top_is_back_in_a_row(pile):
            yield from self._returns.recall(back.stack, change.t, self._players[back.seat])
        elif (taker := change.only_taken_from_by) and self._table.piles[pile]:
            yield from self._returns.top_taken_back(change, self._players[taker])
        on_a_flip = self._flips.may_complete_a_flip(change) and not (self._fits(change, card) or change.one_card_only)
        if on_a_flip or not self._table.piles[pile]:
            yield self._flips.unseen_half(change)
        unseen, layer = self._unseen, self._unseen.layer(change, card)
        twins = self._twins(change, card, unseen.departed(change))
        fitted = self._fits(change, card)
        beneath = self._beneath.likeliest(change, card)
        owing = self._beneath.owing(change, card, beneath)
        guessed = bool(change.only_taken_from_by)  # The card was only uncovered, and what lies under it is not certain.
        for gone in beneath:
            stack = (rows.claim(gone.stack[-1], change.t) or gone).stack
            guessed |= not (self._fits(change, stack[-1]) or self._beneath.shown_later(change, stack[-1]))
            yield from self._laid(change, stack, gone.seat, sure=not guessed)
        fitted |= self._fits(change, card)
        doubted = unseen.may_be_taken_back(change, card) or unseen.bridge(change, card, unseen.unaccounted(change))
        refillers = unseen.refiller(change, card) if not fitted and not doubted and change.reaches else []
        if seats := owing or refillers:
            yield from self._laid(change, (), seats[0] if len(seats) == 1 else None, sure=True)
        sure = not seen_twice and (fitted or (not guessed and self._clearly_wrong(change, card, layer)))
        origin = None if seen_twice or taken_back else rows.claim(card, change.t)
        if taken_back and place:
            origin = rows.came_back(card)
        if twins and (twin := rows.claim(twins[0].stack[-1], change.t)):
            origin = Departure(twin.seat, twin.stack + (origin.stack if origin else (card,)), twin.after, twin.by)
        self.waiting.trust(change, sure=sure and not (beneath and change.one_card_only), from_a_row=origin is not None)
        stack = origin.stack if origin else rows.as_taken_back(card)
        yield from self._laid(change, stack, origin.seat if origin else layer, sure=sure)

    def _clearly_wrong(self, change: Change, card: Card, layer: Seat | None) -> bool:
        """Whether nothing that the camera could have missed or misread would make this card right."""
        rows, unseen = self._rows, self._unseen
        if self._table.top(change.pile) is None:
            return True  # The judge says that it went on an unseen card.
        if unseen.may_be_taken_back(change, card) or change.all_came_empty:
            return False
        if change.pile in self.waiting.shaky:
            return unseen.beaten_to_it(change, card) and rows.knows(card)  # That is no foul, whatever the top card is.
        if unseen.may_lie_on_a_wrong_card(change, card):
            return False
        if unseen.bridge(change, card, unseen.unaccounted(change)) or unseen.refiller(change, card):
            return False
        if rows.knows(card):
            return True
        other_hidden = self.waiting.hidden_since[self._judge.start.other(change.pile)] is not None
        may_be_a_flip = change.t - self.waiting.last_t >= LULL_S and (other_hidden or self._table.counts_in_doubt)
        may_be_a_flip &= change.may_have_reached(self._seats[change.pile])
        may_be_misread = change.confidence < CLEARLY_READ or change.t - change.after < _TIME_TO_LAY_S
        refilled = any(rows.could_hide_a_refill(seat, change.after, change.t) for seat in ([layer] if layer else SEATS))
        return refilled and not may_be_a_flip and not may_be_misread

    def _laid(self, change: Change, stack: Sequence[Card], seat: Seat | None, *, sure: bool) -> Iterator[Move]:
        player = self._players[seat] if seat else None
        yield from self._returns.recall(stack, change.t, player)
        after = change.earliest_by(seat)
        yield Play(t=change.t, player=player, pile=change.pile, cards=tuple(stack), after=after, sure=sure)
