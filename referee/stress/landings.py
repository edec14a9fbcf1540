"""Explains a change on a centre pile as flips, plays, take-backs or a pick-up."""

from collections.abc import Iterator, Sequence
from math import inf

from referee.cards import Card
from referee.log import SEATS, Seat
from referee.stress.changes import Change, Changes
from referee.stress.judge import Judge
from referee.stress.moves import Flip, Move, PickUp, Play, TakeBack
from referee.stress.rows import Departure, Place, Rows
from referee.stress.rules import FLIP_S
from referee.stress.table import Laid
from referee.stress.unseen import Unseen

PATIENCE_S = 1.7  # How long a landing may wait for the other pile or the rows to come into view.
_PATIENCE_IF_IT_FITS_S = 1.1  # Long enough to see a card that lost a collision being taken back.
_LULL_S = 0.8
_CLEARLY_READ = 0.8
_TIME_TO_LAY_S = 0.06
_TIME_TO_STACK_S = 0.3
_TIME_TO_PICK_UP_S = 1.5
_A_REFILL_S = 2.5  # A place that is out of sight for longer more likely holds a card that cannot be read.


class Landings:
    """Its generators must be run one move at a time, with the judge taking each before the next is asked for."""

    def __init__(self, judge: Judge, rows: Rows) -> None:
        self._judge, self._table, self._rules, self._rows = judge, judge.table, judge.rules, rows
        self._players = dict(zip(SEATS, judge.start.players, strict=True))
        self._seats = dict(zip(judge.start.players, SEATS, strict=True))
        self.waiting = Changes()
        self._unseen = Unseen(judge, rows, self.waiting)
        self._fits = self._unseen.fits
        self.hidden_since: dict[str, float | None] = dict.fromkeys(judge.start.players, 0.0)
        self.shaky: set[str] = set()  # Piles whose top card may have been misread.
        self.last_t = -inf
        self._half_flip: Change | None = None
        self._gatherers: dict[str, str] = {}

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
            self.last_t = max(self.last_t, change.t)

    def _next_in_line(self) -> Iterator[Change]:
        """A row's card on one pile need not wait for a doubt on the other."""
        yield self.waiting[0]
        other = self.waiting.first_on(self._judge.start.other(self.waiting[0].pile))
        if other and other.card and self._rows.knows(other.card) and self._fits(other, other.card):
            yield other

    def _explain(self, change: Change, waited_s: float) -> Iterator[Move] | None:
        card, table, patient = self._likeliest(change), self._table, waited_s < PATIENCE_S
        if card is None:
            return self._picked_up(change, ())
        if card == table.top(change.pile) or any(left.card == card for left in table.left_behind[change.pile]):
            return iter([])
        if table.pile_holding(card) and not self._rows.knows(card):
            if self._left_behind(change, card):
                return self._picked_up(change, (card,))
            if not self._picked_up_unseen(change):
                return self._uncovered(change, card)
        if not self._rows.knows(card):
            flipped = self._is_flip(change, card, patient=patient)
            if flipped is None:
                return None
            if flipped:
                return self._flip(change, card)
        patient &= waited_s < _PATIENCE_IF_IT_FITS_S or not self._fits(change, card)
        if patient and self._worth_waiting(change, card):
            return None
        return self._play(change, card)

    def _likeliest(self, change: Change) -> Card | None:
        """A doubtful card from no row, as one of its rank leaves a row, is that card with its suit misread."""
        card = change.card
        if card is None or self._rows.knows(card) or change.confidence >= _CLEARLY_READ:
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

    def _in_hand(self, player: str) -> int:
        in_row = (card for stack in self._rows.stacks(self._seats[player]) for card in stack)
        return self._table.cards_left[player] - sum(not self._table.pile_holding(card) for card in in_row)

    # Cards that were on the piles already

    def _due_to_be_gathered(self) -> bool:
        begun = not all(self._table.piles.values())
        return begun or bool(self._judge.takers) or not any(map(self._in_hand, self._players.values()))

    def _left_behind(self, change: Change, card: Card) -> bool:
        """Too deep to have been uncovered by a take-back, and shown too soon to have been shuffled and flipped."""
        pile = self._table.piles[change.pile]
        if self._table.pile_holding(card) != change.pile or (not self._judge.takers and self._on_top_of(pile, card)):
            return False
        return pile[0].card == card or (self._due_to_be_gathered() and not self._picked_up_unseen(change))

    @staticmethod
    def _on_top_of(pile: list[Laid], card: Card) -> list[Laid]:
        """The last play or two, if they are all that covers a card."""
        cards = [laid.card for laid in pile]
        above = pile[cards.index(card) + 1 :] if card in cards else []
        return above if len({laid.t for laid in above if laid.card}) <= 2 and all(laid.played for laid in above) else []

    def _picked_up(self, change: Change, leaves: tuple[Card, ...]) -> Iterator[Move]:
        pile = change.pile
        if self._table.piles[pile]:
            self._gatherers[pile] = self._judge.takers.get(pile, pile)
            yield PickUp(t=change.t, pile=pile, leaves=leaves)
        elif self._table.left_behind[pile]:
            yield PickUp(t=change.t, pile=pile, player=self._gatherers[pile])

    def _picked_up_unseen(self, change: Change) -> bool:
        """Piles that were due to be picked up, and were hidden for long enough, now show a card from no row."""
        hidden = change.t - change.after > _TIME_TO_PICK_UP_S
        return hidden and bool(self._table.piles[change.pile]) and self._due_to_be_gathered()

    def _uncovered(self, change: Change, card: Card) -> Iterator[Move]:
        pile = self._table.piles[change.pile]
        if above := self._on_top_of(pile, card):
            for t in sorted({laid.t for laid in above}, reverse=True):
                stack = tuple(laid.card for laid in above if laid.t == t and laid.card)
                player = next(laid.player for laid in above if laid.t == t) or change.pile
                if stack:
                    self._rows.on_its_way_back(stack)
                    yield TakeBack(t=change.t, player=player, cards=stack)
                else:
                    yield TakeBack(t=change.t, player=player, cards=(), pile=change.pile)
        elif pile and pile[-1].card and pile[-1].card.rank == card.rank:
            return  # The same top card, with its suit misread.
        elif not self._judge.takers:  # While piles are being gathered up, buried cards come into view.
            yield from self._recall([card], change.t)
            self.shaky.add(change.pile)
            yield Play(t=change.t, player=None, pile=change.pile, cards=(card,), after=change.after, sure=False)

    def _recall(self, cards: Sequence[Card], t: float, player: str | None = None) -> Iterator[Move]:
        """Cards seen elsewhere can no longer be on the piles."""
        for card in cards:
            if pile := self._table.pile_holding(card):
                laid = next(laid for laid in self._table.piles[pile] if laid.card == card)
                yield TakeBack(t=t, player=player or laid.player or pile, cards=(card,))

    def taken_back(self, t: float) -> Iterator[Move]:
        """Cards that lay on the piles and have since been seen in a row."""
        for place in list(self._rows.places.values()):
            yield from self._recall(place.stack, t, self._players[place.seat])

    def lost(self, before: float, t: float) -> Iterator[Move]:
        """Stacks that left a row before then and have turned up nowhere were played unseen."""
        for gone in self._rows.unaccounted(before, self.waiting.cards):
            cards = tuple(card for card in gone.stack if not self._table.pile_holding(card))
            if cards and any(self._table.piles.values()):
                yield Play(t=t, player=self._players[gone.seat], pile=None, cards=cards)
            elif cards:
                self._rows.depths_known = False

    # Flips

    def _is_flip(self, change: Change, card: Card, *, patient: bool) -> bool | None:
        """Whether a card from no row was flipped; None while it is too early to say."""
        if not self._table.piles[change.pile] or self._may_complete_a_flip(change):
            return True
        if self._judge.takers and self._picked_up_unseen(change):
            return True
        seat, fits = self._seats[change.pile], self._fits(change, card)
        if change.t - self.last_t < _LULL_S or not change.may_have_reached(seat):
            return False
        refilled = self._rows.could_hide_a_refill(seat, change.after, change.t, within_s=_A_REFILL_S)
        if fits and refilled and change.reaches and self._in_hand(change.pile) > 0:
            return False
        other = self._judge.start.other(change.pile)
        partner = self.waiting.first_on(other)
        if partner and partner.card and partner.after <= change.t + FLIP_S:
            if self._rows.knows(partner.card) and self._fits(partner, partner.card) and fits:
                return False
            # Unless it is the other half, it is a row's card that covered that half before it was seen.
            if partner.may_have_reached(self._seats[other]) and not (
                self._rows.knows(partner.card) and self._fits(partner, partner.card)
            ):
                return True
        if sum(map(self._in_hand, self._players.values())) == 1 and not (fits and refilled):
            return True
        if not refilled and not fits and change.reaches and change.confidence >= _CLEARLY_READ and not patient:
            return True  # It came from the hand, since the row was full. The other half is late, or there is none.
        return None if patient and not (fits and self.waiting.following(change)) else False

    def _may_complete_a_flip(self, change: Change) -> bool:
        half = self._half_flip
        return half is not None and half.pile != change.pile and change.after <= half.t + FLIP_S

    def _flip(self, change: Change, card: Card) -> Iterator[Move]:
        second = self._may_complete_a_flip(change)
        yield from self.lost(change.after - _LULL_S, change.t)
        if self._picked_up_unseen(change):
            yield PickUp(t=change.t, pile=change.pile if second else None, sure=False)
        yield from self._recall([card], change.t)
        self._half_flip = None if second else change
        self._trust(change, change.confidence >= _CLEARLY_READ)
        yield self._flipped(change, card)

    def _flipped(self, change: Change, card: Card | None) -> Flip:
        other = self._judge.start.other(change.pile)
        given = self._in_hand(change.pile) <= 0 < self._in_hand(other)
        fields = {"t": change.t, "pile": change.pile, "card": card, "after": change.after}
        return Flip.model_validate(fields | {"from": other if given else None})

    # Plays

    def _still_in_its_row(self, card: Card) -> bool:
        place = self._rows.place_of(card)
        return place is not None and place.hidden_since is None and place.stack[-1] == card

    def _worth_waiting(self, change: Change, card: Card) -> bool:
        """No ruling is given while a card that is out of sight may yet change it."""
        unseen = self._unseen
        unaccounted = unseen.unaccounted(change)
        if self._fits(change, card):
            if unseen.bridge(change, card, unseen.departed(change)):
                return True
            if self.waiting.following(change):
                return False
            rival = unseen.rival(change, card) if change.reaches else None
            drawn_unseen = rival is not None and unseen.could_have_refilled(change, rival)
            drawn_unseen |= bool(change.reaches) and unseen.layer(change, card) is None
            return drawn_unseen or bool(
                unseen.rivals(change, card, unaccounted) + self._twins(change, card, unaccounted)
            )
        if self._top_is_back_in_a_row(change.pile):
            return False
        bridges = unseen.bridges(change, card, unaccounted)
        if change.reaches and len(bridges) == 1 and all(gone.by < inf for gone in bridges[0]):
            return False
        # With no hand seen on the pile, even a stack that has left its row may be about to go back.
        return unseen.may_be_taken_back(change, card) or bool(bridges)

    def _beneath(self, change: Change, card: Card) -> Sequence[Departure]:
        """The stacks that were played unseen before this card."""
        unseen = self._unseen
        if bridges := unseen.bridges(change, card, unseen.departed(change)):
            return bridges[-1]  # There was time for any that went elsewhere to turn up.
        if not self._fits(change, card):
            return ()
        if (lower := unseen.uncovered_by_a_take_back(change, card)) and (rival := unseen.rival(change, card)):
            return [Departure(rival, (lower,), change.after, change.t)]
        return [] if self.waiting.following(change) else unseen.rivals(change, card, unseen.departed(change))[:1]

    def _top_is_back_in_a_row(self, pile: str) -> Place | None:
        top = self._table.top(pile)
        return self._rows.place_of(top) if top else None

    def _play(self, change: Change, card: Card) -> Iterator[Move]:
        rows, pile = self._rows, change.pile
        place = rows.place_of(card)
        taken_back = place is not None and place.seen_at > change.t
        seen_twice = not taken_back and self._still_in_its_row(card)
        if back := self._top_is_back_in_a_row(pile):
            yield from self._recall(back.stack, change.t, self._players[back.seat])
        if not self._table.piles[pile] or (self._may_complete_a_flip(change) and not self._fits(change, card)):
            self._half_flip = None
            yield self._flipped(change, None)
        unseen, layer = self._unseen, self._unseen.layer(change, card)
        twins = self._twins(change, card, unseen.departed(change))
        fitted = self._fits(change, card)
        for gone in self._beneath(change, card):
            yield from self._laid(change, (rows.claim(gone.stack[-1], change.t) or gone).stack, gone.seat, sure=True)
        fitted |= self._fits(change, card)
        doubted = unseen.may_be_taken_back(change, card) or unseen.bridge(change, card, unseen.unaccounted(change))
        if not fitted and not doubted and change.reaches and (seats := unseen.refiller(change, card)):
            yield from self._laid(change, (), seats[0] if len(seats) == 1 else None, sure=True)
        sure = not seen_twice and (fitted or self._clearly_wrong(change, card, layer))
        origin = None if seen_twice or taken_back else rows.claim(card, change.t)
        if taken_back and place:
            origin = rows.came_back(card)
        if twins and (twin := rows.claim(twins[0].stack[-1], change.t)):
            origin = Departure(twin.seat, twin.stack + (origin.stack if origin else (card,)), twin.after, twin.by)
        self._trust(change, origin is not None or (sure and change.confidence >= _CLEARLY_READ))
        yield from self._laid(change, origin.stack if origin else (card,), origin.seat if origin else layer, sure=sure)

    def _clearly_wrong(self, change: Change, card: Card, layer: Seat | None) -> bool:
        """Whether nothing that the camera could have missed or misread would make this card right."""
        rows, unseen = self._rows, self._unseen
        if self._table.top(change.pile) is None:
            return True  # The judge says that it went on an unseen card.
        if change.pile in self.shaky or unseen.may_be_taken_back(change, card):
            return False
        if unseen.bridge(change, card, unseen.unaccounted(change)) or unseen.refiller(change, card):
            return False
        if rows.knows(card):
            return True
        other_hidden = self.hidden_since[self._judge.start.other(change.pile)] is not None
        may_be_a_flip = change.t - self.last_t >= _LULL_S and (other_hidden or self._table.counts_in_doubt)
        may_be_a_flip &= change.may_have_reached(self._seats[change.pile])
        may_be_misread = change.confidence < _CLEARLY_READ or change.t - change.after < _TIME_TO_LAY_S
        refilled = any(rows.could_hide_a_refill(seat, change.after, change.t) for seat in ([layer] if layer else SEATS))
        return refilled and not may_be_a_flip and not may_be_misread

    def _laid(self, change: Change, stack: Sequence[Card], seat: Seat | None, *, sure: bool) -> Iterator[Move]:
        player = self._players[seat] if seat else None
        yield from self._recall(stack, change.t, player)
        yield Play(t=change.t, player=player, pile=change.pile, cards=tuple(stack), after=change.after, sure=sure)

    def _trust(self, change: Change, trusted: bool) -> None:
        self.shaky = self.shaky - {change.pile} if trusted else self.shaky | {change.pile}
