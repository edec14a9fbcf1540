"""The simulated table as a camera, pins, and players who answer questions."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

from pydantic import ValidationError

from cardref.live.game import LiveGame
from cardref.setup.settings import Settings
from cardref.sim.conditions import RELAXED, Conditions
from cardref.sim.piles.world import TenCards
from cardref.sim.stage import plain_deck
from cardref.sim.world import Deal, Phone, World
from cardref.sim.worlds import WORLDS
from hardware.buttons.debounce import Edge
from hardware.cameras.frame import Camera, Frame
from hardware.mock import SimulatedPins, bouncing_press
from referee.games import DEFAULT, GAMES
from referee.log import TABLE
from referee.moves import ImpossibleMoveError, Start
from referee.rulings import Ruling
from vision.synth.decks import Deck

FPS = 30
_TABLE_PIN = 22


def with_a_table_button(settings: Settings) -> Settings:
    """Simulated players use one, and it costs nothing."""
    taken = {*settings.buttons.model_dump().values(), *settings.extras.model_dump().values()}
    pin = settings.extras.table_button or (None if _TABLE_PIN in taken else _TABLE_PIN)
    return settings.model_copy(update={"extras": settings.extras.model_copy(update={"table_button": pin})})


class SimulatedTable(Camera):
    """Headless, it runs as fast as its frames are taken, and stops after the game.

    `world` is the game that was dealt last. `conditions` gives those of a game, by its name.
    """

    world: World

    def __init__(
        self,
        seed: int,
        *,
        headless: bool,
        conditions: Callable[[str], Conditions] = lambda _: RELAXED,
        deck: Deck | None = None,
        fps: float = FPS,
        records: Sequence[Path] = (),
        marked: bool = False,
    ) -> None:
        self.pins, self._phone = SimulatedPins(), Phone()
        self.pressed: list[tuple[str, float]] = []
        self._seeds, self._headless, self._conditions_of = count(seed), headless, conditions
        self._deck, self._fps, self._bounce = deck or plain_deck(), fps, Random(seed)
        self._records, self._marked = records, marked
        self._pin_of: dict[str, int] = {}
        self._edges: list[tuple[Edge, int]] = []
        self._now = self._dealt_at = 0.0
        self._heard = 0

    def clock(self) -> float:
        return self._now

    def deal(self, start: Start, settings: Settings, *, chosen: bool = True) -> Start:
        """Clear the table and start on the next seed."""
        for game in WORLDS:  # The set-up page may ask for any of their buttons.
            self._pin_of |= settings.buttons_for(game)
        if settings.extras.table_button:
            self._pin_of[TABLE] = settings.extras.table_button
        self._set(WORLDS[start.game][0], next(self._seeds), start, chosen)
        return self.world.start

    def lay_out(self) -> None:
        """Ten cards lie as the set-up asks, and nobody plays until the next deal."""
        self._set(TenCards, 0, GAMES[DEFAULT]().start, True)

    def _set(self, world: type[World], seed: int, start: Start, chosen: bool) -> None:
        self._phone, self._dealt_at, self._heard, conditions = Phone(), self._now, 0, self._conditions_of(start.game)
        self.world = world(Deal(seed, conditions, self._deck, self._phone, start, chosen, self._records, self._marked))

    def use_their_phone(self, game: LiveGame) -> list[Ruling]:
        rulings = []
        while self._phone.entered:
            with suppress(ImpossibleMoveError, ValidationError):
                rulings += game.enter(self._phone.entered.pop(0), self._now)
        self._phone.scene, announced = game.adapter.scene, game.history.rulings
        for ruling in announced[self._heard :]:
            self.world.hear(ruling)
        self._heard = len(announced)
        return rulings

    def press(self, button: str, hold_s: float = 0.1) -> None:
        self._strike(button, self._now + 1 / self._fps, hold_s)

    def _strike(self, button: str, t: float, hold_s: float) -> None:
        if pin := self._pin_of.get(button):
            self.pressed.append((button, t))
            self._edges += [(edge, pin) for edge in bouncing_press(t, hold_s, self._bounce)]

    def frames(self) -> Iterator[Frame]:
        began = time.monotonic()
        for number in count():
            self._now = number / self._fps
            self.world.stage.run_to(self._now - self._dealt_at)
            self._work_the_buttons()
            if (pixels := self.world.picture()) is None:
                continue
            if not self._headless:
                time.sleep(max(began + self._now - time.monotonic(), 0))
            yield Frame(pixels, self._now)
            if self._headless and self.world.over:
                return

    def _work_the_buttons(self) -> None:
        while self.world.stage.presses:
            button, t = self.world.stage.presses.pop(0)
            self._strike(button, self._dealt_at + t, self._bounce.uniform(0.06, 0.22))
        for edge, pin in self._edges:
            if edge.t <= self._now:
                self.pins.edge(pin, edge.t, edge.pressed)
        self._edges = [(edge, pin) for edge, pin in self._edges if edge.t > self._now]

    def close(self) -> None:
        self.pins.close()
