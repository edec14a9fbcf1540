"""The simulated game of Stress or Speed, and its truth."""

from random import Random
from typing import Self

from cardref.sim.arms import Arm
from cardref.sim.conditions import RELAXED, Conditions
from cardref.sim.piles.sides import speed_side, stress_side
from cardref.sim.piles.truth import Truth
from cardref.sim.stage import Cards, Stage
from cardref.sim.things import Heap, Lying, Path
from referee.cards import DECK, Card
from referee.log import SEATS, Seat
from referee.moves import Move
from referee.piles.moves import Play, Slap
from referee.piles.rules import Rules
from vision.synth.decks import Deck

_STRESS_CARDS, _SPEED_CARDS, _SIDE_PILE = 26, 20, 5
_BUTTONS = {"north": (215, 130, 40), "south": (50, 70, 225)}


class PileStage(Stage):
    def __init__(
        self, seed: int | str, rules: Rules, conditions: Conditions = RELAXED, *, has_rows: bool = True
    ) -> None:
        super().__init__(conditions)
        self.rng, self.rules, self.has_rows, speed = Random(seed), rules, has_rows, not has_rows
        self.sides = {seat: (speed_side if speed else stress_side)(seat, conditions, self.rng) for seat in SEATS}
        self.truth = Truth(
            rules,
            _SPEED_CARDS if speed else _STRESS_CARDS,
            side_piles=speed,
            doubles=speed and getattr(rules, "doubles", False),
        )
        self.onlookers: list[Arm] = []
        self.moves: list[Move] = []
        self.drawn_at: dict[Card, float] = {}
        self.played: list[tuple[Lying, float]] = []  # Each play's top card, and when it had left the face-down hand.
        self.slapped_matches: set[Lying] = set()
        self.halted = False  # Hands off the piles: a race, a pick-up or a flip is on.
        deck = iter(self.rng.sample(DECK, len(DECK)))
        for side in self.sides.values():
            counts = (_SPEED_CARDS, 1, _SIDE_PILE) if speed else (_STRESS_CARDS,)
            for heap, count in zip((side.hand, *side.stock), counts, strict=True):
                self.put(heap, [next(deck) for _ in range(count)])

    @property
    def arms(self) -> list[Arm]:
        """Lowest first."""
        return [*(arm for side in self.sides.values() for arm in side.arms), *self.onlookers]

    @property
    def winner(self) -> Seat | None:
        """Who really has no cards left."""
        return next((seat for seat, side in self.sides.items() if not side.cards_left), None)

    @property
    def matching(self) -> bool:
        """Whether there is a race to be run. Speed has none."""
        north, south = (side.pile.top for side in self.sides.values())
        return self.has_rows and north is not None and south is not None and north.rank == south.rank

    @property
    def careful(self) -> bool:
        """Speed's bots lay no wrong card that costs the piles, since too few cards might be left to play on."""
        return not self.has_rows and self.rules.illegal_play == "take_piles"

    def in_a_hand(self, heap: Heap) -> bool:
        return any(heap in side.other.heaps for side in self.sides.values())

    def happens(self, chance: float) -> bool:
        """A habit that a table lacks draws no random number, so adding one leaves that table's games as they were."""
        return chance > 0 and self.rng.random() < chance

    def put(self, heap: Heap, cards: list[Card]) -> None:
        for card in cards:
            at, radians = heap.aim(self.rng)
            heap.cards.append(Lying(card, Path(at, at), radians, self.t))

    def record(self, move: Move) -> None:
        self.moves.append(move)
        self.truth.take(move)
        if isinstance(move, Slap) and self.matching:
            tops = (side.pile.cards[-1] for side in self.sides.values())
            self.slapped_matches.add(max(tops, key=lambda lying: lying.laid_at))
        if isinstance(move, Play):
            top = next(side.pile.cards[-1] for seat, side in self.sides.items() if seat == move.pile)
            self.played.append((top, self.drawn_at[top.card]))

    # The picture

    @property
    def _heaps(self) -> list[Heap]:
        return [heap for side in self.sides.values() for heap in (side.pile, side.hand, *side.row, *side.stock)]

    def filmed(self, seed: int, deck: Deck) -> Self:
        buttons = [(side.button, _BUTTONS[seat]) for seat, side in self.sides.items() if side.button]
        homes = [heap.home for heap in self._heaps]
        self.film(seed, deck, buttons, [*homes, *((x / 2, y) for x, y in homes), *(arm.rest for arm in self.arms)])
        return self

    def _in_view(self) -> tuple[Cards, Cards, list[Arm]]:
        heaps = [heap for heap in self._heaps if not self.in_a_hand(heap)]
        cards = [(lying, heap.face_up) for heap in heaps for lying in heap.cards[0 if heap.face_up else -4 :]]
        cards.sort(key=lambda each: each[0].laid_at)
        sliding = [
            (lying, heap.face_up)
            for heap in heaps
            for lying in heap.cards
            if self.t < lying.path.until <= heap.cards[-1].path.until
        ]
        return [each for each in cards if each not in sliding], sliding, self.arms
