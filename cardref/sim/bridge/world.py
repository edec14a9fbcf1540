"""A board of bridge on the simulated table."""

from collections.abc import Callable, Generator, Sequence
from random import Random

from cardref.sim.bridge.dealt import dealt
from cardref.sim.bridge.handling import Handling
from cardref.sim.bridge.marking import marked
from cardref.sim.bridge.recorded import recorded
from cardref.sim.clock import Script
from cardref.sim.marks import Marks
from cardref.sim.world import Deal, World
from cardref.sim.zoned.stage import Laid, ZonedStage
from referee.bridge.game import Bridge
from referee.bridge.moves import Start
from referee.bridge.play import TRICKS
from referee.bridge.scene import Cardplay
from referee.bridge.seats import Seat
from referee.cards import Card
from referee.history import History
from referee.moves import Move

_FIDGETS = 0.04  # Of the cards.
_HASTY, _LEFT_LYING = 0.15, 0.08  # Of the tricks: gathered at once, or only after the next lead.
_EACH_THEIR_OWN = 0.4  # Of the tables, where nobody gathers the others' cards.
_TO_ANSWER_S, _PATIENCE_S = (2.0, 4.0), 7.0


class BridgeWorld(World):
    """Raises InputError if the records have no such board."""

    stage: ZonedStage

    def __init__(self, deal: Deal) -> None:
        self.stage = stage = ZonedStage(deal.seed, deal.conditions, deal.deck)
        self._rng, self._phone, self._pace = stage.rng, deal.phone, deal.conditions.pace
        start = Start.model_validate(deal.start) if deal.chosen else Start(board=deal.seed % 32 + 1)
        self.plot = recorded(deal.records, deal.seed) if deal.records else dealt(start.board, Random(deal.seed))
        self.start = start.model_copy(update={"board": self.plot.board})
        self._game, self._over = Bridge(self.start), False
        self._truth, self._answers = self._game.history(), 0
        self._hands = Handling(stage, deal.conditions, self.plot.dummy)
        self._each_their_own = self._rng.random() < _EACH_THEIR_OWN
        stage.start(self._board())
        stage.start(self._answering())

    @property
    def moves(self) -> Sequence[Move]:
        return self._truth.moves

    @property
    def over(self) -> bool:
        return self._over

    def marks(self, history: History, announced_at: Sequence[float] = ()) -> Marks:
        counts, mistakes = marked(self._truth, self._game.history(history.moves))
        counts["unsure"] = self._answers
        return Marks(counts, mistakes=mistakes)

    def _happens(self, event: str, **fields: object) -> None:
        self._truth.take(self._game.entered({"event": event, **fields}, self.stage.t))

    def _tap(self, event: str, **fields: object) -> Script:
        self._happens(event, **fields)
        self._phone.enter(event=event, **fields)
        yield self._think(0.8, 1.8)

    def _answer(self, event: str, **fields: object) -> None:
        self._answers += 1
        self._phone.enter(event=event, **fields)

    def _think(self, least_s: float, most_s: float) -> float:
        return self._rng.uniform(least_s, most_s) / self._pace

    @property
    def _page(self) -> Cardplay | None:
        return getattr(self._phone.scene, "play", None)

    def _wait_while(self, waiting: Callable[[Cardplay], object]) -> Script:
        since = self.stage.t
        while (page := self._page) and waiting(page) and self.stage.t - since < _PATIENCE_S:
            yield 0.25

    def _board(self) -> Script:
        yield 1
        for player, call in self.plot.calls:
            yield from self._tap("call", player=player, call=str(call))
        lying: dict[Seat, Laid] = {}
        for number, trick in enumerate(self.plot.tricks, 1):
            lying = yield from self._trick(number, trick, lying)
        yield from self._catch_up()
        yield from self._settle()
        yield from self._wait_while(lambda page: page.unread)
        yield 2
        self._over = True

    def _trick(
        self, number: int, cards: dict[Seat, Card], last: dict[Seat, Laid]
    ) -> Generator[float, None, dict[Seat, Laid]]:
        """`last` is the trick before, if it still lies, and the same is given of this one."""
        hands, rng, lying = self._hands, self._rng, {}
        if number in self.plot.withdrawn:
            yield from self._lead_and_withdraw(*self.plot.withdrawn[number])
        for player, card in self._as_laid(cards):
            yield self._think(0.5, 1.5) + self._think(0, 4) * (rng.random() < 0.15)
            lying[player] = yield from hands.play(player, card, beside=player in last)
            self._happens("play", player=player, card=card)
            yield hands.withdraw(player) * rng.uniform(0.3, 1)
            if last:
                yield self._think(0.4, 1)
                yield from self._clear(last, player.clockwise(2))
                last = {}
            elif rng.random() < _FIDGETS:
                yield self._think(0.3, 1)
                lying[player] = yield from hands.fidget(player, lying[player])
            if number == len(lying) == 1:
                yield from hands.spread_dummy(self.plot.hands[self.plot.dummy])
                yield self._think(1.5, 4)
        if len(lying) < len(Seat):
            yield from self._catch_up()
            return lying
        yield self._think(0.1, 0.4) if rng.random() < _HASTY else self._think(0.8, 2.2)
        if number < len(self.plot.tricks) and number + 1 not in self.plot.withdrawn and rng.random() < _LEFT_LYING:
            return lying
        winner = self._truth.judge.board.contracted().winners[-1]
        assert winner  # The truth has no unread card.
        yield from self._clear(lying, winner)
        yield from self._wait_while(lambda page: page.unread)
        return {}

    def _as_laid(self, cards: dict[Seat, Card]) -> list[tuple[Seat, Card]]:
        """Now and then the third or the fourth player does not wait for the one before. Dummy always does."""
        laid, chance = list(cards.items()), self.stage.conditions.offences
        if chance > 0 and len(laid) == len(Seat) and self._rng.random() < chance:
            early = self._rng.choice([place for place in (2, 3) if laid[place][0] is not self.plot.dummy])
            laid.insert(early - 1, laid.pop(early))
        return laid

    def _lead_and_withdraw(self, player: Seat, card: Card) -> Script:
        yield self._think(0.5, 1.5)
        laid = yield from self._hands.play(player, card)
        self._happens("play", player=player, card=card)
        yield self._hands.withdraw(player) + self._think(2, 4)
        yield from self._hands.take_back(player, laid)
        self._happens("take_back", player=player)

    def _clear(self, trick: dict[Seat, Laid], gatherer: Seat) -> Script:
        if not self._each_their_own:
            yield from self._hands.gather(gatherer, [*trick.values()])
            return
        for player, laid in trick.items():
            self.stage.start(self._hands.gather(player, [laid]), self._think(0, 0.8))
        while any(laid in self.stage.cards for laid in trick.values()) or any(
            arm.holding for arm in self.stage.arms.values()
        ):
            yield 0.1

    def _answering(self) -> Script:
        """Somebody looks at the page now and then, and says which card the referee did not read."""
        answered: set[tuple[int, Seat]] = set()
        while not self.over:
            yield 0.5
            if (page := self._page) and (questions := set(page.unread) - answered):
                number, player = asked = min(questions)
                yield self._rng.uniform(*_TO_ANSWER_S)
                played = self._truth.judge.board.contracted().tricks[number - 1 : number]
                if (page := self._page) and asked in page.unread and played and player in played[0].cards:
                    answered.add(asked)
                    self._answer("read", trick=number, player=player, card=played[0].cards[player])

    def _catch_up(self) -> Script:
        """When the play stops, the players enter any cards that the page still lacks."""
        yield from self._wait_while(self._lacking)
        for player, card in self._lacking(page) if (page := self._page) else ():
            self._answer("play", player=player, card=card, in_order=not (self._page and self._page.trick.cards))
            yield self._think(2, 3)

    def _lacking(self, page: Cardplay) -> list[tuple[Seat, Card]]:
        tricks = self.plot.tricks[page.trick.number - 1 :]
        return [
            each for n, trick in enumerate(tricks) for each in trick.items() if n or each[0] not in page.trick.cards
        ]

    def _settle(self) -> Script:
        """A record's result may differ from what the cards allow, by the tricks that a revoke cost."""
        board, agreed = self._truth.judge.board, self.plot.agreed
        if agreed is None:
            return
        claimed = min(max(agreed, board.possible[0]), board.possible[-1])
        if len(board.contracted().winners) < TRICKS:
            yield from self._tap("claim", tricks=claimed)
            yield from self._hands.sweep(self.plot.declarer, self._hands.in_the_middle)
            for player in map(self.plot.declarer.clockwise, range(len(Seat))):
                yield from self._show(player)
        if agreed != claimed:
            side = (self.plot.declarer if agreed > claimed else self.plot.declarer.clockwise()).side
            yield from self._tap("transfer", to=side, tricks=abs(agreed - claimed))

    def _show(self, player: Seat) -> Script:
        if not (cards := self.plot.left(player)):
            return
        yield from self._tap("showing", player=player)
        shown = yield from self._hands.show(player, cards)
        self._happens("show", player=player, cards=cards)
        yield from self._wait_while(lambda page: page.showing)
        if (page := self._page) and (unread := [card for card in cards if card not in page.shown[player]]):
            self._answer("show", player=player, cards=unread)
        yield self._think(1, 2)
        yield from self._hands.sweep(player, shown)
