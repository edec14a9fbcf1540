"""The simulated game of Stress and its truth."""

from random import Random

from cardref.sim.clock import Clock
from cardref.sim.conditions import RELAXED, Conditions
from cardref.sim.things import Heap, Lying, Path, Side
from referee.cards import DECK, Card
from referee.log import SEATS, Seat
from referee.stress.judge import Judge
from referee.stress.moves import Move, Play, Slap, Start
from referee.stress.rules import CARDS_EACH, Rules


class Game(Clock):
    def __init__(self, seed: int | str, rules: Rules, conditions: Conditions = RELAXED) -> None:
        super().__init__()
        self.rng, self.rules, self.conditions = Random(seed), rules, conditions
        self.sides = {seat: Side(seat, conditions, self.rng) for seat in SEATS}
        self.truth = Judge(Start(rules=rules))
        self.moves: list[Move] = []
        self.drawn_at: dict[Card, float] = {}
        self.played: list[tuple[Lying, float]] = []  # Each play's top card, and when it had left the face-down hand.
        self.slapped_matches: set[Lying] = set()
        self.slaps: list[tuple[Seat, float]] = []
        self.halted = False  # Hands off the piles: a race, a pick-up or a flip is on.
        deck = self.rng.sample(DECK, len(DECK))
        for side, cards in zip(self.sides.values(), (deck[:CARDS_EACH], deck[CARDS_EACH:]), strict=True):
            self.put(side.hand, cards)

    @property
    def winner(self) -> Seat | None:
        """Who really has no cards left."""
        return next((seat for seat, side in self.sides.items() if not side.cards_left), None)

    @property
    def matching(self) -> bool:
        north, south = (side.pile.top for side in self.sides.values())
        return north is not None and south is not None and north.rank == south.rank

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
