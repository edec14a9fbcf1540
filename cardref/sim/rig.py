"""The simulated table as a camera, pins, and players who answer questions."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from random import Random
from typing import Any

from cardref.settings import Settings
from cardref.sim.clock import Script
from cardref.sim.conditions import RELAXED, Conditions
from cardref.sim.director import new_game
from cardref.sim.game import Game
from cardref.sim.lens import Lens
from cardref.sim.painter import Painter, plain_deck
from cardref.sim.scene import PictureEdge
from cardref.sim.world import Deal, Phone, World, ZonedWorld
from cardref.sim.worlds import WORLDS
from hardware.camera import Camera, Frame
from hardware.debounce import Edge
from hardware.mock import SimulatedPins, bouncing_press
from referee.log import TABLE, Seat
from referee.stress.rules import Rules
from vision.geometry import Pixels
from vision.synth.decks import Deck

FPS = 30
_TO_ANSWER_S = 1.0
_LINGER_S = 20.0
_TABLE_PIN = 22


def with_a_table_button(settings: Settings) -> Settings:
    """Simulated players use one, and it costs nothing."""
    taken = {*settings.buttons.model_dump().values(), *settings.extras.model_dump().values()}
    pin = settings.extras.table_button or (None if _TABLE_PIN in taken else _TABLE_PIN)
    return settings.model_copy(update={"extras": settings.extras.model_copy(update={"table_button": pin})})


class _TwoPlayers(World):
    def __init__(self, game: Game, lens: Lens, deck: Deck) -> None:
        self._game, self._lens, self._painter = game, lens, Painter(game, lens, deck)

    @property
    def presses(self) -> list[Any]:
        return self._game.slaps

    @property
    def over(self) -> bool:
        return bool(self._game.winner) and self._game.t > self._game.moves[-1].t + _LINGER_S

    def run_to(self, t: float) -> None:
        self._game.run_to(t)

    def picture(self) -> Pixels | None:
        return None if self._lens.drops_a_frame() else self._painter.paint()


class SimulatedTable(Camera):
    """It starts with the game `first`. Headless, it runs as fast as its frames are taken, and stops after the game.

    `conditions` may be a function of the game's name. `game` and `lens` are those of the last game of Stress or Speed,
    and `zoned` is the last other game.
    """

    zoned: ZonedWorld

    def __init__(
        self,
        seed: int,
        rules: Rules,
        pins: Mapping[str, int],
        *,
        headless: bool,
        conditions: Conditions | Callable[[str], Conditions] = RELAXED,
        first: str = "stress",
        deck: Deck | None = None,
        fps: float = FPS,
        records: Sequence[Path] = (),
    ) -> None:
        self.pins = SimulatedPins()
        self.pressed: list[tuple[str, float]] = []
        self._seeds, self._rules, self._pin_of, self._headless = count(seed), rules, dict(pins), headless
        self._conditions_of = conditions if callable(conditions) else lambda _: conditions
        self._deck, self._fps, self._bounce = deck or plain_deck(), fps, Random(seed)
        self._records = records
        self._edges: list[tuple[Edge, int]] = []
        self._requests: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._now = 0.0
        self._set(new_game(seed, rules, self._conditions_of(first), first), seed)

    def _set(self, game: Game, seed: int) -> None:
        self.game, self.lens, self._dealt_at = game, Lens(seed, game.conditions), self._now
        self._world: World = _TwoPlayers(game, self.lens, self._deck)

    @property
    def north(self) -> PictureEdge:
        """The side of the picture at which north sits, as a set-up would be told."""
        return self.game.conditions.north

    def clock(self) -> float:
        return self._now

    def deal(self, start: Any, settings: Settings, phone: Phone, *, chosen: bool) -> Any:
        """Clear the table and start on the next seed."""
        seed, self._rules = next(self._seeds), settings.rules
        for game in (*WORLDS, start.game):  # The set-up page may ask for any of them.
            self._pin_of |= settings.buttons_for(game)
        if settings.extras.table_button:
            self._pin_of[TABLE] = settings.extras.table_button
        conditions = self._conditions_of(start.game)
        if start.game not in WORLDS:
            self._set(new_game(seed, self._rules, conditions, start.game), seed)
            return start
        deal = Deal(seed, conditions, self._deck, phone, start if chosen else None, self._records)
        self._world = self.zoned = WORLDS[start.game](deal)
        self._dealt_at = self._now
        return self.zoned.start

    def lay_out(self) -> None:
        """Ten cards lie as for a game of Stress, and nobody plays until the next deal."""
        self._requests.put(self._pose)

    def press(self, button: str, hold_s: float = 0.1) -> None:
        self._requests.put(lambda: self._strike(button, self._now, hold_s))

    def _pose(self) -> None:
        self._set(Game(0, self._rules, self._conditions_of("stress")), 0)
        for side in self.game.sides.values():
            for heap in (side.pile, *side.row):
                self.game.put(heap, [side.hand.cards.pop().card])

    def _strike(self, button: str, t: float, hold_s: float) -> None:
        if pin := self._pin_of.get(button):
            self.pressed.append((button, t))
            self._edges += [(edge, pin) for edge in bouncing_press(t, hold_s, self._bounce)]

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
            self._world.run_to(self._now - self._dealt_at)
            self._work_the_buttons()
            if (pixels := self._world.picture()) is None:
                continue
            if not self._headless:
                time.sleep(max(began + self._now - time.monotonic(), 0))
            yield Frame(pixels, self._now)
            if self._headless and self._world.over:
                return

    def _work_the_buttons(self) -> None:
        while self._world.presses:
            button, t = self._world.presses.pop(0)
            self._strike(button, self._dealt_at + t, self._bounce.uniform(0.06, 0.22))
        for edge, pin in self._edges:
            if edge.t <= self._now:
                self.pins.edge(pin, edge.t, edge.pressed)
        self._edges = [(edge, pin) for edge, pin in self._edges if edge.t > self._now]

    def close(self) -> None:
        self.pins.close()
