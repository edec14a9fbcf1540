"""The simulated table as a camera, two pins, and players who answer questions."""

import time
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from queue import SimpleQueue
from random import Random

from cardref.sim.conditions import RELAXED, Conditions
from cardref.sim.director import new_game
from cardref.sim.game import Game, Script
from cardref.sim.lens import Lens
from cardref.sim.painter import Painter, plain_deck
from hardware.camera import Camera, Frame
from hardware.debounce import Edge
from hardware.mock import SimulatedPins, bouncing_press
from referee.log import Seat
from referee.stress.rules import Rules
from vision.synth.decks import Deck

FPS = 30
_TO_ANSWER_S = 1.0
_LINGER_S = 20.0


class SimulatedTable(Camera):
    """Headless, it runs as fast as its frames are taken, and stops a while after the game."""

    def __init__(
        self,
        seed: int,
        rules: Rules,
        pins: Mapping[str, int],
        *,
        headless: bool,
        conditions: Conditions = RELAXED,
        deck: Deck | None = None,
        fps: float = FPS,
    ) -> None:
        self.pins = SimulatedPins()
        self._seeds, self._rules, self._pin_of, self._headless = count(seed), rules, pins, headless
        self._conditions, self._deck, self._fps, self._bounce = conditions, deck or plain_deck(), fps, Random(seed)
        self._edges: list[tuple[Edge, int]] = []
        self._requests: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._now = 0.0
        self._set(new_game(seed, rules, conditions), seed)

    def _set(self, game: Game, seed: int) -> None:
        self.game, self.lens, self._dealt_at = game, Lens(seed, self._conditions), self._now
        self._painter = Painter(game, self.lens, self._deck)

    def clock(self) -> float:
        return self._now

    def deal(self, rules: Rules) -> None:
        """Clear the table and start on the next seed."""
        seed, self._rules = next(self._seeds), rules
        self._set(new_game(seed, self._rules, self._conditions), seed)

    def lay_out(self) -> None:
        """Ten cards lie as for a game, and nobody plays until the next deal."""
        self._requests.put(self._pose)

    def press(self, seat: Seat, hold_s: float = 0.1) -> None:
        self._requests.put(lambda: self._strike(seat, self._now, hold_s))

    def _pose(self) -> None:
        self._set(Game(0, self._rules), 0)
        for side in self.game.sides.values():
            for heap in (side.pile, *side.row):
                self.game.put(heap, [side.hand.cards.pop().card])

    def _strike(self, seat: Seat, t: float, hold_s: float) -> None:
        self._edges += [(edge, self._pin_of[seat]) for edge in bouncing_press(t, hold_s, self._bounce)]

    def ask(self, seat: Seat, reply: Callable[[Seat, bool], None]) -> None:
        def answer() -> Script:
            yield _TO_ANSWER_S
            reply(seat, self.game.sides[seat].cards_left == 0)

        self.game.start(answer())

    def frames(self) -> Iterator[Frame]:
        began = time.monotonic()
        for number in count():
            self._now = number / self._fps
            while not self._requests.empty():
                self._requests.get()()
            self.game.run_to(self._now - self._dealt_at)
            self._work_the_buttons()
            if self.lens.drops_a_frame():
                continue
            frame = Frame(self._painter.paint(), self._now)
            if not self._headless:
                time.sleep(max(began + self._now - time.monotonic(), 0))
            yield frame
            if self._headless and self.game.winner and self.game.t > self.game.moves[-1].t + _LINGER_S:
                return

    def _work_the_buttons(self) -> None:
        while self.game.slaps:
            seat, t = self.game.slaps.pop(0)
            self._strike(seat, self._dealt_at + t, self._bounce.uniform(0.06, 0.22))
        for edge, pin in self._edges:
            if edge.t <= self._now:
                self.pins.edge(pin, edge.t, edge.pressed)
        self._edges = [(edge, pin) for edge, pin in self._edges if edge.t > self._now]

    def close(self) -> None:
        self.pins.close()
