"""In the guest: an edge generator on the simulated header, and the product's buttons and follower on the other side."""

import os
import select
import subprocess
import time
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from hardware.buttons.presses import SETTLE_S, Buttons
from referee import log
from referee.piles.follower import Follower
from referee.piles.rules import Rules
from referee.piles.rulings import Ruling
from referee.stress.game import Start

PINS = {"north": 17, "south": 27}
FRAME_S = 1 / 30
_RACE_AT_S = 8.0  # In the game's time, well after the flip.


class Step(NamedTuple):
    t: float
    action: str
    number: int


def bounce(pin: int, t: float, action: str, edges: int, rng: Random, within_s: float = 0.005) -> list[Step]:
    """An odd number of edges, the first at `t`, that leave the pin as `action` says."""
    other = "up" if action == "down" else "down"
    delays = [0, *sorted(rng.uniform(0.01, 1) * within_s for _ in range(edges - 1))]
    return [Step(t + delay, other if index % 2 else action, pin) for index, delay in enumerate(delays)]


def stall(start: float, end: float) -> list[Step]:
    """Freezes this whole process, lgpio's threads included."""
    return [Step(start, "stop", os.getpid()), Step(end, "resume", os.getpid())]


class Generator:
    def __init__(self) -> None:
        self._process = subprocess.Popen(["edges"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def start(self, steps: list[Step]) -> None:
        self._steps = sorted(steps)
        lines = [f"{round(t * 1e9)} {action} {number}" for t, action, number in self._steps]
        print(*lines, "0 end 0", sep="\n", file=self._process.stdin, flush=True)

    def play(self, steps: list[Step]) -> None:
        self.start(steps)
        self.first_edges()

    def finished(self) -> bool:
        return bool(select.select([self._process.stdout], [], [], 0)[0])

    def first_edges(self) -> dict[int, float]:
        """Waits for the end, and tells when each pin first went down by the generator's own clock."""
        done = zip(self._steps, self._process.stdout.readline().split()[:-1], strict=True)
        return {step.number: int(ns) / 1e9 for step, ns in reversed(list(done)) if step.action == "down"}

    def close(self) -> None:
        self._process.communicate()


@dataclass(frozen=True)
class Race:
    """`first` and `gap_ms` are the generator's. The referee has been told neither."""

    first: str
    gap_ms: float
    rulings: list[Ruling]

    @property
    def calls(self) -> list[tuple[str, str | None]]:
        return [(ruling.ruling, ruling.player) for ruling in self.rulings]


def _follower_with_a_match() -> Follower:
    follower = Follower(Start(rules=Rules(tie_ms=0), watched=True))
    for seat, card in zip(log.SEATS, ("7H", "7C"), strict=True):
        follower.add(log.Sighting.of_a_spot(t=4, seat=seat, shows="card", card=card))
    follower.add(log.Progress(t=_RACE_AT_S, seen=_RACE_AT_S, pressed=_RACE_AT_S - SETTLE_S))
    return follower


def referee(buttons: Buttons, generator: Generator, steps: list[Step]) -> Race:
    """Two sevens lie on the table. The buttons are asked once a frame, as the live loop asks them."""
    follower, began = _follower_with_a_match(), time.monotonic() - _RACE_AT_S
    generator.start(steps)
    frames_left = 3
    while frames_left:
        time.sleep(FRAME_S)
        frames_left -= generator.finished()
        now = time.monotonic()
        for press in buttons.presses(now):
            stamp = round(press.t - began, 6)
            follower.add(log.Press(t=stamp, button=press.button, exact=press.exact, doubtful=press.doubtful))
        t = round(now - began, 6)
        follower.add(log.Progress(t=t, seen=t, pressed=t - SETTLE_S))
    follower.add(log.Stop(t=t))
    down = generator.first_edges()
    first, second = sorted(PINS, key=lambda seat: down[PINS[seat]])
    return Race(first, (down[PINS[second]] - down[PINS[first]]) * 1000, follower.judge.rulings)
