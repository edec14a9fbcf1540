"""One simulated player."""

from cardref.sim.game import Game, Script
from cardref.sim.things import Heap, Lying, Side
from referee.cards import Card
from referee.stress.moves import Flip, Play, Slap, TakeBack

_WRONG_CARDS = 0.035  # Of the moments when a bot looks for a play and finds only a near miss.
_TOO_LATE_TO_STOP_S, _SLOW_TO_STOP = 0.2, 0.3


class Bot:
    def __init__(self, game: Game, side: Side) -> None:
        self.game, self.side, self.rng, self.arm = game, side, game.rng, side.playing_arm
        self.pace = game.rng.uniform(0.9, 1.25)
        self.busy = False
        self.regrets = False  # It is about to take a card back.

    def live(self) -> Script:
        yield self.rng.uniform(0.6, 0.9)
        while not self.game.winner:
            if not self.game.halted and (action := self._choose()):
                self.busy = True
                yield from action
                self._reach_for_rest()
                self.busy = False
            yield self.rng.uniform(0.15, 0.45) / self.pace

    def _reach_for_rest(self) -> float:
        return self.arm.reach(self.arm.rest, self.game.t, self.pace)

    @property
    def stuck(self) -> bool:
        return not (self.busy or self._plays() or self._tidy_up())

    def _fits(self, card: Card | None, pile: Heap) -> bool:
        return card is not None and pile.top is not None and self.game.rules.fits(card.rank, pile.top.rank)

    def _plays(self) -> list[tuple[Heap, Side]]:
        sides = self.game.sides.values()
        return [(place, side) for place in self.side.row for side in sides if self._fits(place.top, side.pile)]

    def _near_misses(self) -> list[tuple[Heap, Side]]:
        neighbours = self.game.rules.neighbours
        return [
            (place, side)
            for place in self.side.row
            for side in self.game.sides.values()
            if place.top and side.pile.top and len(place.cards) < self.side.cards_left
            if any(place.top.rank in neighbours(rank) for rank in neighbours(side.pile.top.rank))
        ]

    def _choose(self) -> Script | None:
        plays, tidy_up = self._plays(), self._tidy_up()
        if plays and (not tidy_up or self.rng.random() < 0.8):
            return self._play(*self.rng.choice(plays), careless=False)
        if not tidy_up and (misses := self._near_misses()) and self.rng.random() < _WRONG_CARDS:
            return self._play(*self.rng.choice(misses), careless=True)
        return tidy_up

    def _tidy_up(self) -> Script | None:
        row = self.side.row
        for n, place in enumerate(row):
            for other in row[:n]:
                if place.top and other.top and place.top.rank == other.top.rank and self.side.hand.cards:
                    return self._shift(place, other, len(place.cards))
        free = [place for place in row if not place.cards]
        return self._shift(self.side.hand, free[0], 1) if free and self.side.hand.cards else None

    def _fetch(self, heap: Heap, count: int) -> Script:
        yield self.arm.reach(heap.cards[-1].at, self.game.t, self.pace)
        self.arm.card_radians, self.arm.face_up = heap.cards[-1].radians, heap.face_up
        self.arm.holding, heap.cards = [lying.card for lying in heap.cards[-count:]], heap.cards[:-count]
        yield 0.04

    def _carry(self, heap: Heap, seconds: float | None = None) -> Script:
        at, self.arm.card_radians = heap.aim(self.rng)
        seconds = self.arm.reach(at, self.game.t, self.pace, seconds)
        yield seconds * 0.6
        self.arm.face_up = heap.face_up
        yield seconds * 0.4

    def _let_go(self, heap: Heap) -> tuple[Card, ...]:
        cards, self.arm.holding = tuple(self.arm.holding), []
        x, y = self.arm.at(self.game.t)
        for depth, card in zip(range(len(cards) - 1, -1, -1), cards, strict=True):
            heap.cards.append(Lying(card, (x + depth * 2, y - depth * 2), self.arm.card_radians + depth * 0.04))
        return cards

    def _shift(self, source: Heap, target: Heap, count: int) -> Script:
        yield from self._fetch(source, count)
        yield from self._put_down(target)

    def _put_down(self, heap: Heap) -> Script:
        yield from self._carry(heap)
        self._let_go(heap)
        yield 0.04

    def _play(self, place: Heap, owner: Side, *, careless: bool) -> Script:
        game, pile, aimed_at = self.game, owner.pile, owner.pile.top
        yield from self._fetch(place, len(place.cards))
        yield from self._carry(pile)
        last_play = next((move for move in reversed(game.moves) if isinstance(move, Play)), None)
        too_late_to_stop = last_play is not None and game.t - last_play.t < _TOO_LATE_TO_STOP_S
        too_late_to_stop &= self.rng.random() < _SLOW_TO_STOP
        fits = self._fits(self.arm.holding[0], pile)
        last_cards = len(self.arm.holding) == self.side.cards_left
        carries_on = (careless and pile.top == aimed_at) or (too_late_to_stop and not careless and not last_cards)
        if game.halted or game.matching or game.winner or not (fits or carries_on):
            yield from self._put_down(place)
            return
        cards = self._let_go(pile)
        game.record(Play(t=game.t, player=self.side.seat, pile=owner.seat, cards=cards))
        sent_back = game.truth.rulings[-1].ruling == "sent_back"
        self.regrets = sent_back or (
            not fits and not game.matching and not game.truth.takers and self.rng.random() < 0.5
        )
        game.halted |= self.regrets
        yield 0.04
        if self.regrets:
            yield self._reach_for_rest() + self.rng.uniform(0.3, 0.7)
            yield from self._fetch(pile, len(cards))
            game.record(TakeBack(t=game.t, player=self.side.seat, cards=cards))
            yield from self._put_down(place)
            self.regrets = game.halted = False

    def flip(self, giver: Side, seconds: float) -> Script:
        self.busy = True
        yield self.arm.reach(self.side.hand.at, self.game.t, seconds=0.3)
        self.arm.holding, self.arm.face_up = [giver.hand.cards.pop().card], False
        yield from self._carry(self.side.pile, seconds)
        fields = {"t": self.game.t, "pile": self.side.seat, "card": self._let_go(self.side.pile)[0]}
        self.game.record(Flip.model_validate(fields | {"from": None if giver is self.side else giver.seat}))
        yield 0.04
        yield self._reach_for_rest() * 0.6
        self.busy = False

    def slap(self, after: float) -> Script:
        """Hit the button exactly so many seconds from now."""
        game, arm = self.game, self.side.slapping_arm
        yield after - 0.2
        yield arm.reach(self.side.button, game.t, seconds=0.2)
        game.slaps.append((self.side.seat, game.t))
        game.record(Slap(t=game.t, player=self.side.seat))
        yield 0.25
        arm.reach(arm.rest, game.t)

    def gather(self, piles: list[Heap]) -> Script:
        self.busy = True
        for pile in piles:
            yield self.arm.reach(pile.at, self.game.t, 0.8) + 0.15
            self.arm.holding += pile.take_all()
            self.arm.face_up = False
        yield self.arm.reach(self.side.hand.at, self.game.t, 0.7) + 0.3
        cards, self.arm.holding = self.side.hand.take_all() + self.arm.holding, []
        self.game.put(self.side.hand, self.rng.sample(cards, len(cards)))
        yield self._reach_for_rest()
        self.busy = False
