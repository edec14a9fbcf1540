"""Cards that leave the centre piles: pick-ups and take-backs."""

from collections.abc import Iterator, Sequence

from referee.cards import Card
from referee.log import SEATS
from referee.stress.changes import Change, Changes
from referee.stress.judge import Judge
from referee.stress.moves import Move, PickUp, Play, TakeBack
from referee.stress.rows import Rows
from referee.stress.table import Laid
from referee.stress.unseen import Unseen

_TIME_TO_PICK_UP_S = 1.5


class Returns:
    def __init__(self, judge: Judge, rows: Rows, waiting: Changes, unseen: Unseen) -> None:
        self._judge, self._table, self._rows, self._waiting, self._unseen = judge, judge.table, rows, waiting, unseen
        self._players = dict(zip(SEATS, judge.start.players, strict=True))
        self._gatherers: dict[str, str] = {}

    def _due_to_be_gathered(self) -> bool:
        begun = not all(self._table.piles.values())
        return begun or self._judge.gathering or not any(map(self._unseen.in_hand, self._players.values()))

    def left_behind(self, change: Change, card: Card) -> bool:
        """Too deep to have been uncovered by a take-back, and shown too soon to have been shuffled and flipped."""
        pile = self._table.piles[change.pile]
        if self._table.pile_holding(card) != change.pile or (not self._judge.takers and self._on_top_of(pile, card)):
            return False
        return pile[0].card == card or (self._due_to_be_gathered() and not self.picked_up_unseen(change))

    @staticmethod
    def _on_top_of(pile: list[Laid], card: Card) -> list[Laid]:
        """The last play or two, if they are all that covers a card."""
        cards = [laid.card for laid in pile]
        above = pile[cards.index(card) + 1 :] if card in cards else []
        return above if len({laid.t for laid in above if laid.card}) <= 2 and all(laid.played for laid in above) else []

    def picked_up(self, change: Change, leaves: tuple[Card, ...]) -> Iterator[Move]:
        pile = change.pile
        if self._table.piles[pile]:
            self._gatherers[pile] = self._judge.takers.get(pile, pile)
            yield PickUp(t=change.t, pile=pile, leaves=leaves)
        elif self._table.left_behind[pile]:
            yield PickUp(t=change.t, pile=pile, player=self._gatherers[pile])

    def picked_up_unseen(self, change: Change) -> bool:
        """Piles that were due to be picked up, and were hidden for long enough, now show a card from no row."""
        hidden = change.t - change.after > _TIME_TO_PICK_UP_S
        return hidden and bool(self._table.piles[change.pile]) and self._due_to_be_gathered()

    def uncovered(self, change: Change, card: Card) -> Iterator[Move]:
        pile = self._table.piles[change.pile]
        if above := self._on_top_of(pile, card):
            for t in sorted({laid.t for laid in above}, reverse=True):
                yield self._take_back(change, [laid for laid in above if laid.t == t])
        elif pile and pile[-1].card and pile[-1].card.rank == card.rank:
            return  # The same top card, with its suit misread.
        elif not self._judge.gathering:  # While piles are being gathered up, buried cards come into view.
            yield from self.recall([card], change.t)
            self._waiting.trust(change, sure=False)
            yield Play(t=change.t, player=None, pile=change.pile, cards=(card,), after=change.after, sure=False)

    def top_taken_back(self, change: Change, taker: str) -> Iterator[Move]:
        pile = self._table.piles[change.pile]
        if pile[-1].played and pile[-1].player in (taker, None):
            yield self._take_back(change, [laid for laid in pile if laid.t == pile[-1].t])

    def _take_back(self, change: Change, play: list[Laid]) -> TakeBack:
        stack, player = tuple(laid.card for laid in play if laid.card), play[0].player or change.pile
        if not stack:
            return TakeBack(t=change.t, player=player, cards=(), pile=change.pile)
        self._rows.on_its_way_back(stack)
        return TakeBack(t=change.t, player=player, cards=stack)

    def recall(self, cards: Sequence[Card], t: float, player: str | None = None) -> Iterator[Move]:
        """Cards seen elsewhere can no longer be on the piles."""
        for card in cards:
            if pile := self._table.pile_holding(card):
                laid = next(laid for laid in self._table.piles[pile] if laid.card == card)
                yield TakeBack(t=t, player=player or laid.player or pile, cards=(card,))

    def taken_back(self, t: float) -> Iterator[Move]:
        """Cards that lay on the piles and have since been seen in a row."""
        for place in list(self._rows.places.values()):
            yield from self.recall(place.stack, t, self._players[place.seat])
