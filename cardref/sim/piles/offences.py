"""How the bots break the rules of Stress that are not about ranks, on a table with `Conditions.offences`."""

from collections.abc import Callable

from cardref.sim.clock import Script
from cardref.sim.piles.bot import Bot
from cardref.sim.piles.sides import Side
from cardref.sim.piles.stage import PileStage
from cardref.sim.things import Heap
from referee.cards import Card
from referee.piles.moves import Play, Source, TakeBack
from referee.piles.rulings import Reason

_CARDS_TO_SPARE = 6  # So that no offence ends the game.


class Offences:
    """Each is committed while the other bot keeps its hands still. `at_rest` waits until both have finished."""

    def __init__(self, game: PileStage, bots: list[Bot], at_rest: Callable[[], Script]) -> None:
        self._game, self._bots, self._rng, self._at_rest = game, bots, game.rng, at_rest

    def tempts(self, share: float = 1) -> bool:
        spare = all(len(bot.side.hand.cards) > _CARDS_TO_SPARE for bot in self._bots)
        return self._game.has_rows and spare and self._game.happens(self._game.conditions.offences * share)

    def _fits(self, card: Card | None, side: Side) -> bool:
        """And makes no match, which would start a race."""
        tops = [each.pile.top for each in self._game.sides.values()]
        if not card or not side.pile.top or any(top and top.rank == card.rank for top in tops):
            return False
        return self._game.truth.fits(card.rank, side.pile.top.rank)

    def _lay(self, bot: Bot, heap: Heap, on: Side, source: Source | None = None) -> Script:
        game, hand = self._game, bot.main
        yield from hand.fetch(heap, 1 if source == "hand" else len(heap.cards))
        game.drawn_at.setdefault(hand.arm.holding[0], game.t)
        yield from hand.carry(on.pile)
        cards = hand.let_go(on.pile)
        game.record(Play(t=game.t, player=bot.side.seat, pile=on.seat, cards=cards, taken_from=source))
        yield hand.dwell()
        yield hand.withdraw()

    def stray_card(self) -> Script | None:
        """From the hand while the row is full, or from the other's row, if either has one that fits."""
        choices: list[tuple[Bot, Heap, Side, Source]] = []
        for bot, other in (self._bots, self._bots[::-1]):
            for on in self._game.sides.values():
                if all(place.cards for place in bot.side.row) and self._fits(bot.side.hand.cards[-1].card, on):
                    choices.append((bot, bot.side.hand, on, "hand"))
                choices += [(bot, place, on, "other_row") for place in other.side.row if self._fits(place.top, on)]
        if not choices:
            return None
        source = self._rng.choice(sorted({choice[-1] for choice in choices}))
        choice = self._rng.choice([choice for choice in choices if choice[-1] == source])
        return choice[0].main.engaged(self._lay(*choice))

    def flip(self) -> Script:
        """One flips, and the other does so late, or never, or with a card that they had no need to be given."""
        game, (first, second) = self._game, self._rng.sample(self._bots, 2)
        how = self._rng.choice(["late", "late", "late", "alone", "given"])
        if how == "given":
            game.start(first.main.engaged(first.flip(first.side.hand, 0)))
            yield from second.main.engaged(second.flip(first.side.hand, 0.1, first.side))
            game.truth.note(game.t, Reason.NEEDLESS_GIFT, second.side.seat)
            return
        yield from first.main.engaged(first.flip(first.side.hand, 0))
        if how == "alone":
            game.truth.note(game.moves[-1].t, Reason.FLIPPED_ALONE, first.side.seat)
            return
        place = next((place for place in first.side.row if self._fits(place.top, first.side)), None)
        if place:
            game.truth.awaits_a_flip, cards = True, tuple(lying.card for lying in place.cards)
            game.start(first.main.engaged(self._lay(first, place, first.side)))
            while game.truth.awaits_a_flip:
                yield 0.02
        yield from second.main.engaged(second.flip(second.side.hand, self._rng.uniform(0, 0.6) + 0.8 * (not place)))
        if not place:
            game.truth.note(game.moves[-1].t, Reason.FLIPPED_LATE, second.side.seat)
            return
        yield from self._at_rest()
        yield self._rng.uniform(0.6, 1.2)
        yield from first.main.engaged(self._take_back(first, place, cards))

    def _take_back(self, bot: Bot, place: Heap, cards: tuple[Card, ...]) -> Script:
        yield from bot.main.fetch(bot.side.pile, len(cards))
        self._game.record(TakeBack(t=self._game.t, player=bot.side.seat, cards=cards))
        yield from bot.main.put_down(place)
