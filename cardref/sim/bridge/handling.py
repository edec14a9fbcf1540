"""How simulated players move bridge's cards about."""

from collections.abc import Generator, Sequence

from cardref.sim.clock import Script
from cardref.sim.conditions import Conditions
from cardref.sim.scene import Point
from cardref.sim.things import Path
from cardref.sim.zoned.stage import FACING, LENGTH_MM, Laid, ZonedStage, before
from referee.bridge.hands import by_suit
from referee.bridge.seats import Seat
from referee.bridge.zones import showing_area
from referee.cards import Card

_PLACE_MM, _BESIDE_MM = 86, 36
_COLUMNS_APART_MM, _OVERLAP_MM = 70, 16
_TOP_OF_DUMMY_MM = {"NS": 300, "EW": 250}
_STRAYS, _STRAY_MM = 0.4, (132, 165)  # Of the dummies, whose longest suit then ends so near the middle.
_SHOWN_APART_MM = 72, 98


def _arm(player: Seat) -> str:
    return player.name.lower()


class Handling:
    def __init__(self, stage: ZonedStage, conditions: Conditions, dummy: Seat) -> None:
        self._stage, self._rng, self._dummy = stage, stage.rng, dummy
        self._mess_mm = conditions.pile_mess_mm
        self._spread: dict[Card, Laid] = {}

    @property
    def in_the_middle(self) -> list[Laid]:
        return [laid for laid in self._stage.cards if laid not in self._spread.values()]

    def withdraw(self, player: Seat) -> float:
        return self._stage.withdraw(_arm(player))

    def spread_dummy(self, cards: frozenset[Card]) -> Script:
        """A column for each suit, with its lowest card nearest the middle."""
        stage, rng, arm = self._stage, self._rng, _arm(self._dummy)
        *others, longest = sorted(by_suit(cards).values(), key=len)
        others.insert(rng.choice([1, 2]), longest)
        for column, suit in enumerate(others):
            top, right = _TOP_OF_DUMMY_MM[self._dummy.side], (column - 1.5) * _COLUMNS_APART_MM
            if suit is longest and rng.random() < _STRAYS:
                top = round(rng.uniform(*_STRAY_MM)) + (len(suit) - 1) * _OVERLAP_MM
            for row, card in enumerate(suit):
                at = stage.near(before(arm, top - row * _OVERLAP_MM, right), 1.5)
                yield stage.reach(arm, at, 0.1 if row else None)
                self._spread[card] = stage.put(card, at, FACING[arm] + rng.gauss(0, 0.03))
            yield self.withdraw(self._dummy) + rng.uniform(0, 0.5)

    def play(self, player: Seat, card: Card, *, beside: bool = False) -> Generator[float, None, Laid]:
        """`beside` is for a place where the last trick's card still lies."""
        if card in self._spread:
            yield from self._stage.pick_up(_arm(player), self._spread.pop(card))
        at = before(_arm(player), _PLACE_MM + 12 * beside, self._rng.choice([-1, 1]) * _BESIDE_MM * beside)
        return (yield from self._stage.lay(_arm(player), card, self._stage.near(at, self._mess_mm)))

    def fidget(self, player: Seat, laid: Laid) -> Generator[float, None, Laid]:
        """Nudge the card, rest a hand on it, or pick it up and put it back."""
        stage, arm, way = self._stage, _arm(player), self._rng.randrange(3)
        if way == 0:
            yield from stage.slide(arm, laid, stage.near(laid.at, 5))
        elif way == 1:
            yield stage.reach(arm, laid.at) + self._rng.uniform(0.5, 3)
        else:
            yield from stage.gather(arm, [laid])
            yield self._rng.uniform(0.1, 1)
            laid = yield from self.play(player, laid.card)
        yield self.withdraw(player)
        return laid

    def take_back(self, player: Seat, laid: Laid) -> Script:
        arm = _arm(player)
        if player is self._dummy:
            yield from self._stage.pick_up(arm, laid)
            at = before(arm, _TOP_OF_DUMMY_MM[player.side] - 50, 2.5 * _COLUMNS_APART_MM)
            self._spread[laid.card] = yield from self._stage.lay(arm, laid.card, at)
            yield self.withdraw(player)
        else:
            yield from self._stage.gather(arm, [laid])

    def gather(self, player: Seat, trick: Sequence[Laid]) -> Script:
        yield from self._stage.gather(_arm(player), self._rng.sample(trick, len(trick)))

    def show(self, player: Seat, cards: Sequence[Card]) -> Generator[float, None, list[Laid]]:
        """In rows, starting with the farthest from the player."""
        stage, arm, spots = self._stage, _arm(player), self._spots(player)[: len(cards)]
        x, y = before(arm, 1)
        shown = []
        for card, at in zip(cards, sorted(spots, key=lambda at: at[0] * x + at[1] * y), strict=True):
            if card in self._spread:
                yield from stage.pick_up(arm, self._spread.pop(card))
            shown.append((yield from stage.lay(arm, card, stage.near(at, 1.5), self._rng.gauss(0, 0.04))))
            yield self.withdraw(player) * self._rng.uniform(0.3, 1.5)
        return shown

    def sweep(self, player: Seat, cards: Sequence[Laid]) -> Script:
        """Push them together, and take them away."""
        stage, arm = self._stage, _arm(player)
        yield stage.reach(arm, before(arm, -100))
        seconds = self.withdraw(player)
        for laid in cards:
            laid.path = Path(laid.at, stage.arms[arm].rest, stage.t, stage.t + seconds)
        yield seconds
        stage.cards[:] = [laid for laid in stage.cards if laid not in cards]

    def _spots(self, player: Seat) -> list[Point]:
        """Five by three round the middle of the area that the page marks, the inner ones first."""
        (left, top), _, (right, bottom), _ = showing_area(player, self._dummy).outline
        x, y = (left + right) / 2 * LENGTH_MM, (top + bottom) / 2 * LENGTH_MM
        across, down = _SHOWN_APART_MM
        return [(x + column * across, y + row * down) for column in (0, -1, 1, -2, 2) for row in (0, -1, 1)]
