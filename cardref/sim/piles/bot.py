"""One simulated player."""

from cardref.sim.clock import Script
from cardref.sim.piles.fidgets import Fidgets
from cardref.sim.piles.handling import Handling
from cardref.sim.piles.sides import Side
from cardref.sim.piles.stage import PileStage
from cardref.sim.scene import Point
from cardref.sim.things import Heap
from referee.cards import Card
from referee.piles.moves import Flip, Play, Slap, TakeBack

_TOO_LATE_TO_STOP_S = 0.2


class Bot:
    def __init__(self, game: PileStage, side: Side) -> None:
        self.game, self.side, self.rng, self.conditions = game, side, game.rng, game.conditions
        self.pace = game.rng.uniform(0.9, 1.25) * game.conditions.pace
        self.main, self.other = (Handling(game, arm, self.pace, side.person) for arm in (side.main, side.other))
        self.starts_short = False  # Lays out only three piles for the first flip.
        self._fidgets = Fidgets(game, side, self.main)

    @property
    def busy(self) -> bool:
        return self.side.main.busy or self.side.other.busy

    @property
    def stuck(self) -> bool:
        return not (self.busy or self._plays() or self._tidy_up())

    def live(self) -> Script:
        yield self.rng.uniform(0.6, 0.9)
        while not self.game.winner:
            if not self.game.halted and not self.busy:
                if action := self._choose():
                    yield from self.main.engaged(self._and_on(action))
                elif fidget := self._fidgets.choose():
                    yield from self.main.engaged(fidget)
                else:
                    self._fidgets.wander()
            yield self.rng.uniform(0.15, 0.45) / self.pace

    def _and_on(self, action: Script) -> Script:
        """The action, and then perhaps a burst of plays."""
        yield from action
        while not (self.game.halted or self.game.matching or self.side.other.busy) and (plays := self._plays()):
            if self.rng.random() >= self.conditions.bursts:
                break
            self.main.pace = max(self.conditions.burst_pace, self.pace)
            yield from self._play(self.main, *self.rng.choice(plays))
        self.main.pace = self.pace

    def _fits(self, card: Card | None, top: Card | None) -> bool:
        return card is not None and top is not None and self.game.truth.fits(card.rank, top.rank)

    def _plays(self) -> list[tuple[Heap, Side]]:
        sides = self.game.sides.values()
        plays = [(place, side) for place in self.side.row for side in sides if self._fits(place.top, side.pile.top)]
        ranks = [side.pile.top.rank for side in sides if side.pile.top and self.conditions.seeks_matches]
        return [(place, side) for place, side in plays if place.cards[-1].card.rank in ranks] or plays

    def _near_misses(self) -> list[tuple[Heap, Side]]:
        neighbours = self.game.truth.neighbours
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
            place, owner = self.rng.choice(plays)
            sequels = [other for other in self.side.row if self._fits(other.top, place.top)]
            if sequels and not self.side.other.heaps and self.rng.random() < self.conditions.two_handed:
                return self._with_both_hands(place, sequels[0], owner)
            return self._play(self.main, place, owner)
        if not tidy_up and (misses := self._near_misses()) and self.rng.random() < self.conditions.wrong_cards:
            return self._play(self.main, *self.rng.choice(misses), careless=True)
        return tidy_up

    def _tidy_up(self) -> Script | None:
        row = self.side.row
        for n, place in enumerate(row if self.game.has_rows else ()):
            for other in row[:n]:
                if place.top and other.top and place.top.rank == other.top.rank and self.side.hand.cards:
                    return self._stack(place, other)
        free = [place for place in row if not place.cards]
        return self._refill(free[0]) if len(free) > self.starts_short and self.side.hand.cards else None

    def _stack(self, source: Heap, target: Heap) -> Script:
        yield from self.main.fetch(source, len(source.cards))
        yield from self.main.put_down(target)

    def _refill(self, place: Heap) -> Script:
        yield from self.main.fetch(self.side.hand, 1)
        card = self.side.main.holding[0]
        self.game.drawn_at[card] = self.game.t
        yield from self.main.carry(place)
        owners = [side for side in self.game.sides.values() if self._fits(card, side.pile.top)]
        if owners and not self.game.halted and self.rng.random() < self.conditions.laid_at_once:
            yield 0.05
            yield from self._lay(self.main, place, self.rng.choice(owners))
        else:
            self.main.let_go(place)
            yield self.main.dwell()

    def _with_both_hands(self, first: Heap, second: Heap, owner: Side) -> Script:
        def follow() -> Script:
            yield from self.other.fetch(second, len(second.cards))
            while first.cards and not self.side.main.holding:
                yield 0.01
            yield self.rng.uniform(0.08, 0.2)
            yield from self._lay(self.other, second, owner)

        self.side.other.busy = True
        self.game.start(self.other.engaged(follow()))
        yield 0.1
        yield from self._play(self.main, first, owner)

    def _play(self, hand: Handling, place: Heap, owner: Side, *, careless: bool = False) -> Script:
        aimed_at = owner.pile.top
        yield from hand.fetch(place, len(place.cards))
        yield from self._lay(hand, place, owner, mistaken_for=aimed_at if careless else None)

    def _lay(self, hand: Handling, place: Heap, owner: Side, mistaken_for: Card | None = None) -> Script:
        """Take the cards in hand to a pile, and back to their place if by then they cannot go there."""
        game, pile, held = self.game, owner.pile, hand.arm.holding
        fitted = self._fits(held[0], pile.top)
        yield from self._bring(hand, pile)
        fits = self._fits(held[0], pile.top)
        just_beaten = fitted and bool(pile.cards) and game.t - pile.cards[-1].laid_at < _TOO_LATE_TO_STOP_S
        just_beaten &= len(held) < self.side.cards_left and self.rng.random() < self.conditions.slow_to_stop
        careless = mistaken_for is not None and pile.top == mistaken_for
        if (
            game.halted
            or game.matching
            or game.winner
            or not (fits or ((careless or just_beaten) and not game.careful))
        ):
            yield from hand.put_down(place)
            return
        cards = hand.let_go(pile)
        game.record(Play(t=game.t, player=self.side.seat, pile=owner.seat, cards=cards))
        sent_back = game.truth.rulings[-1].ruling == "sent_back"
        regrets = sent_back or (not fits and not game.matching and not game.truth.takers and self.rng.random() < 0.5)
        game.halted |= regrets
        yield self.rng.uniform(0.04, 0.3) if game.matching else hand.dwell()
        if regrets:
            yield hand.withdraw() + self.rng.uniform(0.3, 0.7)
            yield from hand.fetch(pile, len(cards))
            game.record(TakeBack(t=game.t, player=self.side.seat, cards=cards))
            yield from hand.put_down(place)
            game.halted = False

    def _bring(self, hand: Handling, pile: Heap) -> Script:
        game, habits = self.game, self.conditions.habits
        if pile.cards and game.happens(habits.hesitates / 2):
            yield from hand.hold_over(pile)
            yield from hand.carry(pile, arc=0)
        elif game.happens(habits.tosses):
            yield from hand.swing_at(pile)
        elif game.happens(habits.pushes):
            hand.arm.pose("fingers", game.t)
            yield from hand.carry(pile, arc=0)
        else:
            yield from hand.carry(pile)

    def flip(self, source: Heap, after: float, giver: Side | None = None) -> Script:
        arm, pile = self.side.main, self.side.pile
        own = self.side.hand if giver else source
        yield self.main.move(own.home, self.main.grip(), seconds=0.3) + after
        arm.card_radians = own.radians
        arm.holding, arm.face_up = source.take(1), source.face_up
        yield from self.main.carry(pile, self.rng.uniform(0.4, 0.55) / self.conditions.pace)
        fields = {"t": self.game.t, "pile": self.side.seat, "card": self.main.let_go(pile)[0]}
        self.game.record(Flip.model_validate(fields | {"from": giver.seat if giver else None}))
        yield self.main.dwell()
        yield self.main.withdraw() * 0.6

    def slap(self, button: Point, after: float) -> Script:
        """Hit the button exactly so many seconds from now, with the right hand if it is free."""
        game, swing = self.game, min(after, 0.2)
        yield after - swing
        hand = self.main if self.side.main.right and not self.side.main.busy else self.other
        yield hand.move(button, "palm", seconds=swing)
        game.presses.append((self.side.seat, game.t))
        game.record(Slap(t=game.t, player=self.side.seat))
        yield 0.25
        hand.withdraw()

    def gather(self, piles: list[Heap]) -> Script:
        """Take the piles, and shuffle them into the hand."""
        arm = self.side.main
        yield from self.scoop(piles, self.conditions.left_behind)
        yield arm.reach(self.side.hand.home, self.game.t, 0.7 * self.conditions.pace) + 0.3
        cards, arm.holding = self.side.hand.take(len(self.side.hand.cards)) + arm.holding, []
        self.game.put(self.side.hand, self.rng.sample(cards, len(cards)))
        yield self.main.withdraw()

    def scoop(self, piles: list[Heap], left_behind: float) -> Script:
        """A person carries the cards face up as they lay."""
        arm = self.side.main
        arm.pose("fingers", self.game.t)
        for pile in piles:
            yield arm.reach(pile.home, self.game.t, 0.8 * self.conditions.pace) + 0.15
            pile.out_of_play = len(pile.cards) > 2 and self.rng.random() < left_behind
            arm.holding += pile.take(len(pile.cards) - pile.out_of_play)
            arm.face_up = self.side.person is not None
