"""The piles, the buttons and the teams' places, and the hands that move cards among them."""

from collections.abc import Generator, Sequence
from math import pi
from random import Random

from cardref.sim.clock import Script
from cardref.sim.scene import Point
from cardref.sim.world import Deal
from cardref.sim.zoned.stage import Laid, ZonedStage
from referee.cards import Card
from referee.tecken.rules import COLOURS, PILES, Pile

_PILES_AT: dict[Pile, Point] = {"left": (0, 106), "right": (0, -106)}
_SOUTHWARDS = {"red": -1, "blue": 1}
_PAINT = {"red": (50, 70, 225), "blue": (215, 130, 40)}
_BUTTON_MM, _WON_MM, _HAND_MM = 74, 165, 275  # From the middle, towards the team's end.
_HAND_APART_MM, _WON_SPOTS_MM = 76, (-118, 0, 118)


class Handling:
    def __init__(self, deal: Deal, score_cards: Sequence[Card], rng: Random) -> None:
        buttons = {
            f"{colour}_{pile}": ((_SOUTHWARDS[colour] * _BUTTON_MM, _PILES_AT[pile][1]), _PAINT[colour])
            for colour in COLOURS
            for pile in PILES
        }
        self.stage = ZonedStage(deal.seed, deal.conditions, deal.deck, buttons)
        self.hands: dict[str, list[Laid]] = {colour: [] for colour in COLOURS}
        self.won: dict[str, dict[int, Laid]] = {colour: {} for colour in COLOURS}  # By spot.
        self.piles: dict[Pile, list[Laid]] = {}
        self._rng, self._mess_mm = rng, 1.2 + deal.conditions.crooked_mm / 8
        self._stack(score_cards)

    @property
    def cards_left(self) -> int:
        return sum(map(len, self.piles.values()))

    def _stack(self, cards: Sequence[Card]) -> None:
        half = (len(cards) + 1) // 2
        for pile, share in zip(PILES, (cards[:half], cards[half:]), strict=True):
            self.piles[pile] = [
                self.stage.put(card, self.stage.near(_PILES_AT[pile], 1.2), self._rng.gauss(0, 0.03), face_up=False)
                for card in share
            ]

    def split(self, seat: str) -> Script:
        cards = [laid for pile in self.piles.values() for laid in pile]
        yield self.stage.reach(seat, cards[0].at) + 0.2
        yield self.stage.reach(seat, (0, -cards[0].at[1]))
        for laid in cards:
            self.stage.cards.remove(laid)
        self._stack([laid.card for laid in cards])
        yield self.stage.withdraw(seat)

    def show(self, seat: str, colour: str, cards: Sequence[Card]) -> Script:
        """One by one, side by side, and now and then with a pause to find the next."""
        for place, card in enumerate(cards):
            at = _SOUTHWARDS[colour] * _HAND_MM, (place - (len(cards) - 1) / 2) * _HAND_APART_MM
            radians = self._rng.choice([pi / 2, -pi / 2]) + self._rng.gauss(0, self._mess_mm / 40)
            laid = yield from self.stage.lay(seat, card, self.stage.near(at, self._mess_mm), radians)
            self.hands[colour].append(laid)
            if self._rng.random() < 0.05:
                yield self.stage.withdraw(seat) + self._rng.uniform(0.2, 1.2)
        yield from self.leave(seat)

    def draw(self, seat: str, pile: Pile) -> Generator[float, None, Card]:
        top = self.piles[pile].pop()
        yield from self.stage.pick_up(seat, top)
        return top.card

    def lay_won(self, seat: str, colour: str, card: Card) -> Script:
        """At any angle. With no spot free, the oldest card is put away first."""
        lying = self.won[colour]
        if len(lying) == len(_WON_SPOTS_MM):
            yield from self.stage.gather(seat, [lying.pop(next(iter(lying)))])
        spot = self._rng.choice([spot for spot in _WON_SPOTS_MM if spot not in lying])
        at = self.stage.near((_SOUTHWARDS[colour] * _WON_MM, spot), self._mess_mm)
        lying[spot] = yield from self.stage.lay(seat, card, at, self._rng.uniform(0, 2 * pi))

    def leave(self, seat: str) -> Script:
        """A hand sometimes stays a while on what it has laid."""
        yield self._rng.uniform(0.3, 1.5) * (self._rng.random() < 0.15)
        yield self.stage.withdraw(seat)

    def lean(self, seat: str, colour: str) -> Script:
        """Someone points at the cards in a place."""
        yield self.stage.reach(seat, self.stage.near((_SOUTHWARDS[colour] * _HAND_MM, 0), 40))
        yield self._rng.uniform(0.3, 1.5)
        yield self.stage.withdraw(seat)

    def clear(self, seat: str, colour: str, *, hand: bool, won: bool) -> Script:
        cards = [*(self.hands[colour] if hand else ()), *(self.won[colour].values() if won else ())]
        self.hands[colour] = [laid for laid in self.hands[colour] if laid not in cards]
        self.won[colour] = {spot: laid for spot, laid in self.won[colour].items() if laid not in cards}
        if cards:
            yield from self.stage.gather(seat, cards)
