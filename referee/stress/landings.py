"""Explains a change on a centre pile as flips, plays, take-backs or a pick-up."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from math import inf

from referee.cards import RANKS, Card
from referee.log import SEATS, Seat
from referee.stress.judge import Judge
from referee.stress.moves import Flip, Move, PickUp, Play, TakeBack
from referee.stress.rows import Departure, Place, Rows
from referee.stress.rules import FLIP_S

PATIENCE_S = 1.8  # How long a landing may wait for the other pile or the rows to come into view.
_LULL_S = 0.8
_CLEARLY_READ = 0.9
_TIME_TO_LAY_S, _TIME_TO_LAY_TWO_S = 0.06, 0.45
_TIME_TO_PICK_UP_S = 1.5
_MOST_UNSEEN = 3


@dataclass(frozen=True, eq=False)
class Change:
    """A centre pile came to show `card`, or nothing, between `after` and `t`."""

    pile: str
    card: Card | None
    after: float
    t: float
    confidence: float = 1
    arm: Seat | None = None


class Landings:
    """Its generators must be run one move at a time, with the judge taking each before the next is asked for."""

    def __init__(self, judge: Judge, rows: Rows) -> None:
        self._judge, self._table, self._rules, self._rows = judge, judge.table, judge.rules, rows
        self._players = dict(zip(SEATS, judge.start.players, strict=True))
        self.waiting: list[Change] = []
        self.hidden_since: dict[str, float | None] = dict.fromkeys(judge.start.players, 0.0)
        self.shaky: set[str] = set()  # Piles whose top card may have been misread.
        self.last_t = -inf
        self._half_flip: Change | None = None

    def explain(self, seen: float) -> Iterator[Move]:
        """The moves behind the waiting changes, in order, as far as the sightings up to `seen` decide them."""
        while self.waiting:
            change = self.waiting[0]
            moves = self._explain(change, patient=seen < change.t + PATIENCE_S)
            if moves is None:
                return
            yield from moves
            self.waiting.pop(0)
            self.last_t = change.t

    def _explain(self, change: Change, *, patient: bool) -> Iterator[Move] | None:
        card, table = self._likeliest(change), self._table
        if card is None:
            return iter([PickUp(t=change.t, pile=change.pile)] if table.piles[change.pile] else [])
        if table.top(change.pile) == card:
            return iter([])
        if table.pile_holding(card) and not self._rows.knows(card) and not self._picked_up_unseen(change):
            return self._uncovered(change, card)
        if not self._rows.knows(card):
            flipped = self._is_flip(change, card, patient=patient)
            if flipped is None:
                return None
            if flipped:
                return self._flip(change, card)
        if patient and self._worth_waiting(change, card):
            return None
        return self._play(change, card)

    def _likeliest(self, change: Change) -> Card | None:
        """A card from no row, as one of its rank vanishes from a row, is that card with its suit misread."""
        card = change.card
        if card is None or self._rows.knows(card) or self._table.top(change.pile) == card:
            return card
        vanished = (gone.stack[-1] for gone in self._unclaimed(self._rows.left_during(change.after, change.t)))
        return next((other for other in vanished if other.rank == card.rank and self._fits(change, other)), card)

    def _unclaimed(self, stacks: Iterable[Departure]) -> list[Departure]:
        """Those that no waiting change shows on a pile."""
        shown = {change.card for change in self.waiting}
        return [gone for gone in stacks if shown.isdisjoint(gone.stack)]

    def _unaccounted(self, change: Change) -> list[Departure]:
        """Stacks that were on their way, or out of sight, when a pile changed."""
        return self._rows.left_during(change.after, change.t) + self._rows.hidden_during(change.t)

    # Cards that were on the piles already

    def _picked_up_unseen(self, change: Change) -> bool:
        """Piles that were due to be picked up, and were hidden for long enough, now show a card from no row."""
        due = bool(self._judge.takers) or not any(map(self._table.in_hand, self._players.values()))
        return due and bool(self._table.piles[change.pile]) and change.t - change.after > _TIME_TO_PICK_UP_S

    def _uncovered(self, change: Change, card: Card) -> Iterator[Move]:
        pile = self._table.piles[change.pile]
        cards = [laid.card for laid in pile]
        above = pile[cards.index(card) + 1 :] if card in cards else []
        if above and len({laid.t for laid in above}) <= 2 and all(laid.card and laid.played for laid in above):
            for laid in reversed(above):
                if laid.card:
                    yield TakeBack(t=change.t, player=laid.player or change.pile, cards=(laid.card,))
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
        for gone in self._rows.unaccounted(before, {change.card for change in self.waiting}):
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
        if change.t - self.last_t < _LULL_S and not self._judge.takers:
            return False
        other = self._judge.start.other(change.pile)
        partner = next((each for each in self.waiting if each.pile == other and each.after <= change.t + FLIP_S), None)
        if partner and partner.card and (not self._rows.knows(partner.card) or not self._fits(partner, partner.card)):
            return True  # A row card that fits nothing known has covered the other half before it was seen.
        if sum(map(self._table.in_hand, self._players.values())) == 1 and not self._fits(change, card):
            return True
        return None if patient else False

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
        given = self._table.in_hand(change.pile) <= 0 < self._table.in_hand(other)
        fields = {"t": change.t, "pile": change.pile, "card": card, "after": change.after}
        return Flip.model_validate(fields | {"from": other if given else None})

    # Plays

    def _fits(self, change: Change, card: Card) -> bool:
        top = self._table.top(change.pile)
        return top is not None and self._rules.fits(card.rank, top.rank)

    def _bridge(self, change: Change, card: Card, stacks: Sequence[Departure]) -> tuple[Departure, ...]:
        """The fewest of these stacks that lead from the pile's top to `card`, one rank at a time."""
        top = self._table.top(change.pile)
        free = self._unclaimed(stacks)[-10:]
        for length in range(1, _MOST_UNSEEN + 1 if top else 0):
            for chain in permutations(free, length):
                ranks = [top.rank if top else "", *(gone.stack[-1].rank for gone in chain), card.rank]
                if all(map(self._rules.fits, ranks[1:], ranks)):
                    return chain
        return ()

    def _may_be_taken_back(self, change: Change, card: Card) -> bool:
        """This card suits what lies under the top one, which was a misfit or may have beaten it to the pile."""
        pile = self._table.piles[change.pile]
        if not pile or not pile[-1].played:
            return False
        under = next((laid.card for laid in reversed(pile) if laid.t < pile[-1].t), None)
        on_their_way = self._rows.left_during(pile[-1].t, pile[-1].t) + self._rows.hidden_during(pile[-1].t)
        collided = any(card in gone.stack and self._players[gone.seat] != pile[-1].player for gone in on_their_way)
        return (pile[-1].misfit or collided) and under is not None and self._rules.fits(card.rank, under.rank)

    def _still_in_its_row(self, card: Card) -> bool:
        place = self._rows.place_of(card)
        return place is not None and place.hidden_since is None and place.stack[-1] == card

    def _worth_waiting(self, change: Change, card: Card) -> bool:
        """No ruling is given while a card that is out of sight may yet change it."""
        if self._fits(change, card):
            shown_since = any(each.pile == change.pile for each in self.waiting[1:])
            return not shown_since and bool(self._unclaimed(self._rivals(change, card)))
        if self._top_is_back_in_a_row(change.pile):
            return False
        # Even a stack that has left its row may only be in a hand, and about to go back.
        return self._may_be_taken_back(change, card) or bool(self._bridge(change, card, self._unaccounted(change)))

    def _rivals(self, change: Change, card: Card) -> list[Departure]:
        """The other player's stacks that fitted the same top, and so may lie unseen under this card."""
        stacks = self._unaccounted(change)
        own = self._rows.seat_of(card)
        return [gone for gone in stacks if own not in (gone.seat, None) and self._fits(change, gone.stack[-1])]

    def _unseen_beneath(self, change: Change, card: Card) -> tuple[Departure, ...]:
        if not self._fits(change, card):
            return self._bridge(change, card, self._rows.left_during(change.after, change.t))
        # A rival that shows next, and cannot have been played on this card, was under it all along.
        following = next((each.card for each in self.waiting[1:] if each.pile == change.pile), None)
        return tuple(gone for gone in self._rivals(change, card) if gone.stack[-1] == following)[:1]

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
        fitted = self._fits(change, card)
        for gone in self._unseen_beneath(change, card):
            rows.claim(gone.stack[-1], change.t)
            yield from self._laid(change, gone.stack, gone.seat, sure=True)
        sure = not seen_twice and (fitted or self._fits(change, card) or self._clearly_wrong(change, card))
        origin = None if seen_twice or taken_back else rows.claim(card, change.t)
        if taken_back and place:
            origin = rows.came_back(card)
        self._trust(change, origin is not None or (sure and change.confidence >= _CLEARLY_READ))
        yield from self._laid(
            change, origin.stack if origin else (card,), origin.seat if origin else change.arm, sure=sure
        )

    def _clearly_wrong(self, change: Change, card: Card) -> bool:
        """Whether nothing that the camera could have missed or misread would make this card right."""
        rows, top = self._rows, self._table.top(change.pile)
        if top is None:
            return True  # The judge says that it went on an unseen card.
        if change.pile in self.shaky or self._may_be_taken_back(change, card):
            return False
        left = rows.left_during(change.after, change.t)
        if self._bridge(change, card, self._unaccounted(change)):
            return False
        one_between = any(self._rules.fits(rank, top.rank) and self._rules.fits(card.rank, rank) for rank in RANKS)
        if (
            one_between
            and change.t - change.after > _TIME_TO_LAY_TWO_S
            and rows.could_hide_a_refill(change.after, change.t)
        ):
            return False
        if rows.knows(card):
            return True
        other_hidden = self.hidden_since[self._judge.start.other(change.pile)] is not None
        may_be_a_flip = change.t - self.last_t >= _LULL_S and (other_hidden or self._table.counts_in_doubt)
        may_be_misread = change.confidence < _CLEARLY_READ or change.t - change.after < _TIME_TO_LAY_S or bool(left)
        return not may_be_a_flip and not may_be_misread and rows.could_hide_a_refill(change.after, change.t)

    def _laid(self, change: Change, stack: Sequence[Card], seat: Seat | None, *, sure: bool) -> Iterator[Move]:
        player = self._players[seat] if seat else None
        yield from self._recall(stack, change.t, player)
        yield Play(t=change.t, player=player, pile=change.pile, cards=tuple(stack), after=change.after, sure=sure)

    def _trust(self, change: Change, trusted: bool) -> None:
        self.shaky = self.shaky - {change.pile} if trusted else self.shaky | {change.pile}
