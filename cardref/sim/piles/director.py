"""What the two bots do together: flips, races and pick-ups."""

from collections import Counter
from itertools import count

from cardref.sim.clock import Script
from cardref.sim.conditions import RELAXED, Conditions
from cardref.sim.piles.bot import Bot
from cardref.sim.piles.fidgets import look_on
from cardref.sim.piles.offences import Offences
from cardref.sim.piles.stage import PileStage
from cardref.sim.piles.truth import RACE_S
from referee.piles.moves import PickUp
from referee.piles.rules import Rules
from referee.piles.rulings import Reason

_GLANCE_S = 0.02
_BEFORE_FLIPPING_S = 0.7
_STRAY_CARD_EVERY_S = 4.0


def new_game(seed: int, rules: Rules, conditions: Conditions = RELAXED, *, has_rows: bool = True) -> PileStage:
    if plays := conditions.plays:
        deals = (f"{seed} {deal}" for deal in count())
        chosen = next(deal for deal in deals if _eventful(_dealt(deal, rules, conditions, has_rows), plays))
        return _dealt(chosen, rules, conditions, has_rows)
    return _dealt(seed, rules, conditions, has_rows)


def _eventful(game: PileStage, plays: range) -> bool:
    """Plays the game out, with no camera and no referee watching."""
    while not game.winner and len(game.played) < plays.stop:
        game.run_to(game.t + 1)
    rulings = Counter(ruling.ruling for ruling in game.truth.rulings)
    return len(game.played) in plays and min(rulings["illegal"], rulings["stress"] + rulings["dead_heat"]) >= 2


def _dealt(seed: int | str, rules: Rules, conditions: Conditions, has_rows: bool) -> PileStage:
    game = PileStage(seed, rules, conditions, has_rows=has_rows)
    bots = [Bot(game, side) for side in game.sides.values()]
    director = (_Director if has_rows else _SpeedDirector)(game, bots)
    for script in (*(bot.live() for bot in bots), director.direct()):
        game.start(script)
    if conditions.scene and conditions.habits.bystander_per_s:
        game.start(look_on(game, conditions.scene))
    return game


class _Director:
    def __init__(self, game: PileStage, bots: list[Bot]) -> None:
        self.game, self.bots, self.rng = game, bots, game.rng
        self._offences = Offences(game, bots, self._hands_at_rest)
        if self._offences.tempts():
            self.rng.choice(bots).starts_short = True

    def direct(self) -> Script:
        game, stuck_for = self.game, 0.0
        while not game.winner:
            stuck_for = stuck_for + _GLANCE_S if all(bot.stuck for bot in self.bots) else 0
            if game.halted or any(side.other.busy for side in game.sides.values()):
                pass
            elif game.truth.takers:
                yield from self._pick_up_as_ruled()
            elif game.matching:
                yield from self._race()
            elif self._tempted():
                yield from self._slap({self.rng.choice(self.bots): 0.35})
            elif game.played and self._offences.tempts(_GLANCE_S / _STRAY_CARD_EVERY_S):
                yield from self._play_a_stray_card()
            elif stuck_for > _BEFORE_FLIPPING_S:
                stuck_for = 0
                yield from self._flip() if not (game.played and self._offences.tempts()) else self._flip_amiss()
            yield _GLANCE_S

    def _tempted(self) -> bool:
        in_play = all(side.pile.top and side.button for side in self.game.sides.values())
        return in_play and self.rng.random() < self.game.conditions.false_slaps_per_s * _GLANCE_S

    def _hands_at_rest(self) -> Script:
        yield _GLANCE_S
        while any(bot.busy for bot in self.bots):
            yield _GLANCE_S

    def _race(self) -> Script:
        edge = self.game.conditions.leaders_edge
        quick, slow = sorted(self.bots, key=lambda bot: edge * bot.side.cards_left + self.rng.gauss(0, 9))
        early = self.rng.random() < self.game.conditions.early_slaps
        reaction = self.rng.uniform(0.1, 0.25) if early else self.rng.uniform(0.35, 0.75)
        margin = self.rng.uniform(0.0005, 0.01) if self.rng.random() < 0.45 else self.rng.uniform(0.01, 0.3)
        yield from self._slap({quick: reaction} | ({slow: reaction + margin} if self.rng.random() < 0.92 else {}))

    def _slap(self, delays: dict[Bot, float]) -> Script:
        self.game.halted = True
        for bot, delay in delays.items():
            if bot.side.button:
                self.game.start(bot.slap(bot.side.button, delay))
        yield min(delays.values()) + RACE_S + 0.05
        self.game.truth.end_race()
        self.game.halted = False

    def _play_a_stray_card(self) -> Script:
        game = self.game
        if all(side.pile.top for side in game.sides.values()):
            game.halted = True
            yield from self._hands_at_rest()
            yield 0.5
            if not (game.matching or game.truth.takers or game.winner) and (play := self._offences.stray_card()):
                yield from play
            game.halted = False

    def _flip_amiss(self) -> Script:
        game = self.game
        if not all(side.pile.top for side in game.sides.values()):
            yield from self._flip()
        elif self.rng.random() < 0.2:
            yield from self._pick_up({seat: seat for seat in game.sides})
            game.truth.note(game.t, Reason.EARLY_PICK_UP, None)
        else:
            game.halted = True
            yield from self._offences.flip()
            yield from self._hands_at_rest()
            game.halted = False

    def _pick_up_as_ruled(self) -> Script:
        takers = self.game.truth.takers
        if len(set(takers.values())) == 1 and self._offences.tempts():
            (other,) = set(takers) - set(takers.values())
            yield from self._pick_up(dict.fromkeys(takers, other), other)
            self.game.truth.note(self.game.t, Reason.WRONG_PICK_UP, other)
        else:
            yield from self._pick_up(takers)

    def _pick_up(self, takers: dict[str, str], instead: str | None = None) -> Script:
        game = self.game
        game.halted = True
        yield from self._hands_at_rest()
        yield 0.4
        for bot in self.bots:
            if piles := [side.pile for seat, side in game.sides.items() if takers[seat] == bot.side.seat]:
                game.start(bot.main.engaged(bot.gather(piles)))
        yield from self._hands_at_rest()
        left = tuple(lying.card for side in game.sides.values() for lying in side.pile.cards)
        game.record(PickUp(t=game.t, player=instead, leaves=left))
        game.halted = False

    def _lateness(self) -> list[float]:
        late = [0, self.game.conditions.flips_apart_s * self.rng.random() ** 2]
        self.rng.shuffle(late)
        return late

    def _flip(self) -> Script:
        game, by_hand = self.game, sorted(self.bots, key=lambda bot: len(bot.side.hand.cards))
        poorer, richer = (bot.side for bot in by_hand)
        if not richer.hand.cards:
            yield from self._pick_up({seat: seat for seat in game.sides})
            return
        game.halted = True
        for bot in (bot for bot in self.bots if bot.starts_short):
            yield self.rng.uniform(0.5, 1.5)
            game.truth.note(game.t, Reason.SHORT_ROW, bot.side.seat)
            bot.starts_short = False
        late = self._lateness()
        game.start(by_hand[1].main.engaged(by_hand[1].flip(richer.hand, late[0])))
        if poorer.hand.cards or len(richer.hand.cards) > 1:
            giver = None if poorer.hand.cards else richer
            game.start(by_hand[0].main.engaged(by_hand[0].flip((giver or poorer).hand, late[1], giver)))
        yield from self._hands_at_rest()
        game.halted = False


class _SpeedDirector(_Director):
    """Flips come from the middle cards and then the side piles, which are made anew from the centre piles."""

    def _flip(self) -> Script:
        game = self.game
        game.halted = True
        if not all(any(heap.cards for heap in side.stock) for side in game.sides.values()):
            dealer = self.rng.choice(self.bots)
            yield from dealer.main.engaged(self._reshuffle(dealer))
            yield self.rng.uniform(0.6, 1.2)
        for bot, late in zip(self.bots, self._lateness(), strict=True):
            game.start(bot.main.engaged(bot.flip(next(heap for heap in bot.side.stock if heap.cards), late)))
        yield from self._hands_at_rest()
        game.halted = False

    def _reshuffle(self, dealer: Bot) -> Script:
        game, arm, sides = self.game, dealer.side.main, self.game.sides.values()
        yield from dealer.scoop([side.pile for side in sides], left_behind=0)
        game.record(PickUp(t=game.t))
        yield arm.reach(arm.rest, game.t, dealer.pace, height=0.5)
        cards, arm.face_up = self.rng.sample(arm.holding, len(arm.holding)), False
        yield self.rng.uniform(0.8, 2)
        for side, share in zip(sides, (cards[::2], cards[1::2]), strict=True):
            yield arm.reach(side.stock[-1].home, game.t, dealer.pace) + 0.2
            arm.holding = [card for card in arm.holding if card not in share]
            game.put(side.stock[-1], share)
