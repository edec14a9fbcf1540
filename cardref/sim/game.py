"""The simulated game of Stress or Speed, and its truth."""

from random import Random

from cardref.sim.arms import Arm
from cardref.sim.clock import Clock
from cardref.sim.conditions import RELAXED, Conditions
from cardref.sim.sides import speed_side, stress_side
from cardref.sim.things import Heap, Lying, Path
from cardref.sim.truth import Truth
from referee.cards import DECK, Card
from referee.log import SEATS, Seat
from referee.stress.moves import Move, Play, Slap
from referee.stress.rules import Rules

_STRESS_CARDS, _SPEED_CARDS, _SIDE_PILE = 26, 20, 5


class Game(Clock):
    def __init__(self, seed: int | str, rules: Rules, conditions: Conditions = RELAXED, name: str = "stress") -> None:
        super().__init__()
        self.rng, self.rules, self.conditions, self.name = Random(seed), rules, conditions, name
        speed = name == "speed"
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
        self.slaps: list[tuple[Seat, float]] = []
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
        return self.name == "stress" and north is not None and south is not None and north.rank == south.rank

    @property
    def careful(self) -> bool:
        """Speed's bots lay no wrong card that costs the piles, since too few cards might be left to play on."""
        return self.name == "speed" and self.rules.illegal_play == "take_piles"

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
