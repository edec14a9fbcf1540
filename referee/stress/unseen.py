"""What may have happened on a pile while hands hid it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from referee.cards import RANKS, Card
from referee.log import SEATS, Seat
from referee.stress.changes import Change, Changes
from referee.stress.judge import Judge
from referee.stress.moves import Move, Play
from referee.stress.plays import weigh
from referee.stress.reaches import laid_nothing, lingered, one_hand
from referee.stress.rows import Departure, Rows
from referee.stress.rulings import Reason

_MOST_UNSEEN = 3
_TIME_TO_LAY_TWO_S = 0.47  # From the pile being hidden, where no hand was noticed.
_TIME_TO_TAKE_BACK_S = 0.35
_PLAINLY_LATER_S = 0.05
_NECK_AND_NECK_S = 0.08
_ROW_TO_PILE_S = 0.12  # No hand is quicker.


class Unseen:
    def __init__(self, judge: Judge, rows: Rows, waiting: Changes) -> None:
        self._table, self._rules, self._rows, self._waiting = judge.table, judge.rules, rows, waiting
        self._players = dict(zip(SEATS, judge.start.players, strict=True))

    def fits(self, change: Change, card: Card) -> bool:
        top = self._table.top(change.pile)
        return top is not None and self._rules.fits(card.rank, top.rank)

    def in_hand(self, player: str) -> int:
        seat = next(seat for seat in SEATS if self._players[seat] == player)
        in_row = (card for stack in self._rows.stacks(seat) for card in stack)
        return self._table.cards_left[player] - sum(not self._table.pile_holding(card) for card in in_row)

    def lost(self, before: float, t: float) -> Iterator[Move]:
        """Stacks that left a row before then and have turned up nowhere were played unseen."""
        for gone in self._rows.give_up(before, self._waiting.cards):
            cards = tuple(card for card in gone.stack if not self._table.pile_holding(card))
            if cards and any(self._table.piles.values()):
                yield Play(t=t, player=self._players[gone.seat], pile=None, cards=cards)
            elif cards:
                self._rows.depths_known = False

    def _could_be_here(self, change: Change, stacks: Iterable[Departure]) -> list[Departure]:
        shown = self._waiting.cards
        layer = self.layer(change, change.card) if change.card else None
        seats = [seat for seat in SEATS if change.may_have_reached(seat) or seat == layer]
        if layer and change.card:
            seats = [seat for seat in seats if seat in (layer, self.rival(change, change.card))]
        return [
            gone
            for gone in stacks
            if shown.isdisjoint(gone.stack) and gone.seat in seats
            if gone.after + _ROW_TO_PILE_S <= change.last_left(gone.seat)
        ]

    def departed(self, change: Change) -> list[Departure]:
        """Stacks seen to have left a row in time to reach this pile, and seen nowhere since."""
        left = self._rows.left_during(change.after, change.t)
        here = self._could_be_here(change, left)
        for seat in SEATS:
            own = [gone for gone in left if gone.seat == seat and self._waiting.cards.isdisjoint(gone.stack)]
            if len(own) > 1 and any(reach.seat == seat and laid_nothing(reach) for reach in change.reaches):
                here += [gone for gone in own if gone not in here]  # It may have held both, and gone back with one.
        return here

    def unaccounted(self, change: Change) -> list[Departure]:
        """Those, and the stacks whose place has been out of sight."""
        return self.departed(change) + self._could_be_here(change, self._rows.hidden_during(change.t))

    def bridge(self, change: Change, card: Card, stacks: Sequence[Departure]) -> tuple[Departure, ...]:
        """The fewest of these stacks that lead from the pile's top to `card`, one rank at a time."""
        return next(iter(self.bridges(change, card, stacks)), ())

    def bridges(self, change: Change, card: Card, stacks: Sequence[Departure]) -> list[tuple[Departure, ...]]:
        """All of them, the shortest first."""
        top = self._table.top(change.pile)

        def leads(chain: tuple[Departure, ...]) -> bool:
            ranks = [top.rank if top else "", *(gone.stack[-1].rank for gone in chain), card.rank]
            return all(map(self._rules.fits, ranks[1:], ranks))

        lengths = range(1, _MOST_UNSEEN + 1 if top else 0)
        return [chain for length in lengths for chain in permutations(stacks[-8:], length) if leads(chain)]

    def layer(self, change: Change, card: Card) -> Seat | None:
        """Who laid a card: the owner of the row it left, or else the player whose hand was there."""
        if seat := self._rows.seat_of(card):
            return seat
        seats = sorted(change.reached_from, key=change.last_laid)
        if not seats:  # Only a player with a free place can have drawn a card.
            seats = [seat for seat in SEATS if self.could_have_refilled(change, seat)]
            return seats[0] if len(seats) == 1 else None
        if len(seats) == 1:
            return seats[0]
        if (following := self._waiting.following(change)) and (taker := following.only_taken_from_by):
            return taker
        if change.delivered(seats[1]) and change.last_laid(seats[1]) - change.last_laid(seats[0]) > _PLAINLY_LATER_S:
            return seats[1]
        able = [seat for seat in seats if self.could_have_refilled(change, seat)]
        if len(able) == 2:
            able = [seat for seat in able if not self._carried_another(change, seat)]
        if len(able) == 1:
            return able[0]
        return None if self.fits(change, card) else seats[1]

    def _carried_another(self, change: Change, seat: Seat) -> bool:
        """The hand went straight back to put a card in the row, or had just taken one from there."""
        lifted = (gone for gone in self._rows.left_during(change.after, change.first_reach(seat)) if gone.seat == seat)
        return self._rows.put_down(seat, change.last_left(seat)) or any(
            self.fits(change, gone.stack[-1]) for gone in lifted
        )

    def could_have_refilled(self, change: Change, seat: Seat) -> bool:
        """Whether the hand that came to the pile could have brought a new card through a free place in its row."""
        if seat not in change.reached_from:
            return self._rows.could_hide_a_refill(seat, change.after, change.t)
        first, last = change.first_reach(seat), change.last_reach(seat)
        return self._rows.could_hide_a_refill(seat, first - _NECK_AND_NECK_S, last + _NECK_AND_NECK_S)

    def rival(self, change: Change, card: Card) -> Seat | None:
        """The other player, if their hand may have got to the pile first and so have left a card under this one."""
        own = self.layer(change, card)
        if own is None:
            return None
        other = SEATS[own == SEATS[0]]
        if own not in change.reached_from or change.cards_laid_by(other):
            return other if change.may_have_reached(other) else None
        return other if change.first_reach(other) <= change.last_reach(own) + _NECK_AND_NECK_S else None

    def rivals(self, change: Change, card: Card, stacks: Sequence[Departure]) -> list[Departure]:
        """That player's stacks that fitted the same top."""
        rival = self.rival(change, card)
        return [gone for gone in stacks if gone.seat == rival and self.fits(change, gone.stack[-1])]

    def uncovered_by_a_take_back(self, change: Change, card: Card) -> Card | None:
        """A card that shows next, fits the earlier top and is not this player's was under this one all along."""
        following, rival = self._waiting.following(change), self.rival(change, card)
        if not following or not following.card or not rival or following.t - change.t < _TIME_TO_TAKE_BACK_S:
            return None
        if not (self.fits(change, following.card) or following.only_taken_from_by):
            return None
        owner = self._rows.seat_of(following.card)
        theirs = owner == rival or (owner is None and not self._table.pile_holding(following.card))
        return (
            following.card if theirs and (following.only_taken_from_by or rival not in following.reached_from) else None
        )

    def refiller(self, change: Change, card: Card) -> list[Seat]:
        """Who could have laid a card that bridges the gap to this one, having drawn it out of the camera's sight."""
        top, own, reaches = self._table.top(change.pile), self.layer(change, card), change.layings
        if not top or not any(self._rules.fits(rank, top.rank) and self._rules.fits(card.rank, rank) for rank in RANKS):
            return []
        if self.beaten_to_it(change, card):
            return []
        twice = any(lingered(reach) and not one_hand(reach) for reach in reaches)
        twice |= not reaches and change.t - change.after > _TIME_TO_LAY_TWO_S
        twice |= sum(reach.seat == own for reach in reaches) > 1
        if own and (any(map(lingered, reaches)) or not any(map(one_hand, reaches))):
            twice |= self._rows.may_hold_an_unread_card(own, change.after)  # One in each hand.
        seats = [seat for seat in SEATS if change.may_have_laid(seat) and (twice or seat != own)]
        return [seat for seat in seats if self.could_have_refilled(change, seat)]

    def beaten_to_it(self, change: Change, card: Card) -> bool:
        """A collision explains the card as it is, and is no foul."""
        seat = self.layer(change, card)
        play = Play(
            t=change.t, player=seat and self._players[seat], pile=change.pile, cards=(card,), after=change.after
        )
        return weigh(play, self._table.piles[change.pile], self._rules) is Reason.BEATEN_TO_THE_PILE

    def may_lie_on_a_wrong_card(self, change: Change, card: Card) -> bool:
        fitting = (self._rules.fits(card.rank, gone.stack[-1].rank) for gone in self.departed(change))
        return not change.one_card_only and any(fitting) and not self.beaten_to_it(change, card)

    def may_be_taken_back(self, change: Change, card: Card) -> bool:
        """This card suits what lies under the top one, which was a misfit or may have beaten it to the pile."""
        pile = self._table.piles[change.pile]
        if not pile or not pile[-1].played:
            return False
        last = pile[-1]
        if not any(change.may_have_taken(seat) for seat in SEATS if last.player in (self._players[seat], None)):
            return False
        under = next((laid.card for laid in reversed(pile) if laid.t < last.t), None)
        own = self._rows.seat_of(card)
        unseen_lately = [*self._rows.left_during(last.t, last.t), *self._rows.hidden_during(last.t)]
        on_its_way = own is None or any(card in gone.stack for gone in unseen_lately)
        collided = on_its_way and (own is None or self._players[own] != last.player)
        lone_reach = len(change.reaches) == 1 and self._rows.seat_of(card) == change.reaches[0].seat
        suits = under is not None and self._rules.fits(card.rank, under.rank)
        return suits and (collided or (last.misfit and not lone_reach))
