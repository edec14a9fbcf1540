"""A whole game, round by round."""

from collections.abc import Iterable, Sequence
from random import Random

from cardref.sim.clock import Script
from cardref.sim.marks import Marks
from cardref.sim.tecken.answers import NEAREST, Answers
from cardref.sim.tecken.handling import Handling
from cardref.sim.tecken.marking import marked
from cardref.sim.tecken.passing import COURTS, OTHER, SEATS, Hands
from cardref.sim.tecken.slaps import Hit, Verdict, planned, verdicts
from cardref.sim.world import Deal, World
from cardref.sim.zoned.stage import ZonedStage
from referee.cards import DECK, JOKER, SUITS, Card
from referee.history import History
from referee.log import TABLE
from referee.moves import Move
from referee.tecken import moves as m
from referee.tecken.rules import COLOURS, PILES, Pile
from referee.tecken.rulings import Ruling

_SLAPPERS = {("red", "left"): "north", ("red", "right"): "south", ("blue", "left"): "west", ("blue", "right"): "east"}

# Chances, in a round.
_FIRST_LAP_SLAP, _GUESS, _FALSE_SLAP, _TWO_SETS, _LEANING = 0.12, 0.1, 0.1, 0.15, 0.2
_LAID_EARLY, _SHOWN_LATE, _LEFT_LYING = 0.3, 0.05, 0.3


class TeckenWorld(World):
    start: m.Start
    stage: ZonedStage

    def __init__(self, deal: Deal) -> None:
        self._rng = rng = Random(f"tecken {deal.seed}")
        joker = rng.choice([JOKER, Card("T" + rng.choice(SUITS))])
        self.start = m.Start.model_validate(deal.start) if deal.chosen else m.Start(joker=joker)
        self._moves: list[Move] = []
        self._over = False
        self._phone, self._pause_s = deal.phone, 1.6 / deal.conditions.pace**3
        self._teams = dict(zip(COLOURS, self.start.teams, strict=True))
        self._table = Handling(deal, [c for c in rng.sample(DECK, 52) if c not in (*COURTS, self.start.joker)], rng)
        self.stage, self._answers = self._table.stage, Answers(deal.phone, self._table, self.start)
        self._verdicts: list[Verdict] = []
        self._laid: dict[str, list[Card]] = {colour: [] for colour in COLOURS}
        self._put_away: dict[str, list[Card]] = {colour: [] for colour in COLOURS}
        self.stage.start(self._game())

    @property
    def over(self) -> bool:
        return self._over

    @property
    def moves(self) -> list[Move]:
        return self._moves

    def marks(self, history: History, announced_at: Sequence[float] = ()) -> Marks:
        standing = [ruling for ruling in history.judge.rulings if isinstance(ruling, Ruling)]
        counts, mistakes = marked(self.moves, self._verdicts, self._teams, standing, history.moves)
        counts.update(self._answers.counts)
        return Marks(counts, mistakes=mistakes)

    def _chance(self, chance: float) -> bool:
        return self._rng.random() < chance

    def _together(self, scripts: Iterable[Script]) -> Script:
        running: list[Script] = []

        def run(script: Script) -> Script:
            yield from script
            running.remove(script)

        for script in scripts:
            running.append(script)
            self.stage.start(run(script))
        while running:
            yield 0.05

    def _game(self) -> Script:
        yield 1
        while self._table.cards_left:
            yield from self._first_lap()
            yield from self._show_those_put_away()
            while self._table.cards_left and self._chance(_GUESS):
                yield from self._guess()
            if self._table.cards_left:
                yield from self._race()
        yield from self._show_those_put_away()
        yield 1
        self._over = True

    def _first_lap(self) -> Script:
        if self._chance(_FIRST_LAP_SLAP):
            hit = Hit(self.stage.t + 0.8, self._rng.choice(COLOURS), self._rng.choice(PILES))
            self._verdicts.append(Verdict(hit.t, "void", hit.colour))
            yield from self._slap(hit)
        yield self._pause_s
        self._moves.append(m.Lap(t=self.stage.t))
        if self._chance(0.5):
            self.stage.presses.append((TABLE, self.stage.t))
        else:
            self._phone.enter(event="lap")
        yield self._pause_s

    def _guess(self) -> Script:
        colour, right = self._rng.choice(COLOURS), self._chance(0.5)
        self._moves.append(m.Guess(t=self.stage.t, team=self._teams[colour], right=right))
        self._phone.enter(event="guess", team=self._teams[colour], right=right)
        yield self._pause_s
        taker = colour if right else OTHER[colour]
        yield from self._take(taker, None)
        yield from self._tidy_up()

    def _slap(self, hit: Hit) -> Script:
        self._moves.append(m.Slap(t=hit.t, team=self._teams[hit.colour], pile=hit.pile))
        seat, button = _SLAPPERS[hit.colour, hit.pile], f"{hit.colour}_{hit.pile}"
        yield from self.stage.strike(seat, button, hit.t - self.stage.t)

    def _race(self) -> Script:
        hands, tie_s = Hands(self.start.joker, self._rng), self.start.rules.tie_ms / 1000
        hands.pass_until(0 if self._chance(_FALSE_SLAP) else 2 if self._chance(_TWO_SETS) else 1)
        leaders = self._rng.choice(list(hands.sets) or COLOURS)
        hits = planned(self.stage.t + 0.8, leaders, tie_s, self._rng, self.stage.conditions.offences)
        found = verdicts(hits, hands.sets, tie_s, last_card=self._table.cards_left == 1)
        self._verdicts += found
        yield from self._together(map(self._slap, hits))
        due = {colour: [verdict.pile for verdict in found if verdict.taker == colour] for colour in COLOURS}
        early = [colour for colour in COLOURS if hands.sets and colour not in hands.sets and self._chance(_LAID_EARLY)]
        yield from self._together(
            [self._show(hands, hits[0].colour), *(self._take(each, *due.pop(each)) for each in early)]
        )
        yield from self._together(self._take(colour, *piles) for colour, piles in due.items())
        yield from self._tidy_up()

    def _show(self, hands: Hands, first: str) -> Script:
        """Whoever slapped falsely may lay out a hand all the same."""
        seats = hands.sets or ({first: NEAREST[first]} if self._chance(0.5) else {})
        laid = {}
        for colour, seat in seats.items():
            hand = self._rng.sample(hands.cards[seat], len(hands.cards[seat]))
            only_the_set = colour in hands.sets and self._chance(0.5)
            laid[colour] = [card for card in hand if card in hands.best_of(seat)] if only_the_set else hand
        yield from self._together(self._table.show(NEAREST[each], each, cards) for each, cards in laid.items())
        if laid and self._chance(_LEANING):
            yield from self._table.lean("west", next(iter(laid)))
        sets = {colour: laid[colour] for colour in hands.sets}
        for colour in sorted(COLOURS, key=lambda colour: colour in sets):
            self._moves.append(m.Show(t=self.stage.t, team=self._teams[colour], cards=tuple(sets.get(colour, ()))))
        yield from self._answers.about_sets(sets)

    def _take(self, colour: str, *piles: Pile | None) -> Script:
        """None is a card from each pile. Now and then a card is put away, and shown only when the page asks for it."""
        seat, table = NEAREST[colour], self._table
        for pile in (pile for named in piles for pile in PILES if named in (pile, None) and table.piles[pile]):
            card = yield from table.draw(seat, pile)
            if self._chance(_SHOWN_LATE):
                self._put_away[colour].append(card)
                yield from self.stage.gather(seat, [])
            else:
                self._laid[colour].append(card)
                yield from table.lay_won(seat, colour, card)
        if piles:
            yield from table.leave(seat)

    def _show_those_put_away(self) -> Script:
        for colour, cards in self._put_away.items():
            if cards:
                while cards:
                    self._laid[colour].append(cards[-1])
                    yield from self._table.lay_won(NEAREST[colour], colour, cards.pop())
                yield from self._table.leave(NEAREST[colour])
                yield from self._see_to(colour)

    def _tidy_up(self) -> Script:
        yield from self._together(map(self._see_to, COLOURS))
        if self._table.cards_left > 1 and not all(self._table.piles.values()):
            yield from self._table.split(self._rng.choice(SEATS))

    def _see_to(self, colour: str) -> Script:
        """The team makes sure that its cards are counted, and clears its place."""
        cards, self._laid[colour] = self._laid[colour], []
        yield from self._answers.about_cards(colour, cards)
        self._moves += [m.Take(t=self.stage.t, team=self._teams[colour], card=card) for card in cards]
        yield self._pause_s / 2 if cards else 0
        yield from self._table.clear(NEAREST[colour], colour, hand=True, won=not self._chance(_LEFT_LYING))
