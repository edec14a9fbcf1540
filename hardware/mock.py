"""Stand-in buttons for the simulated table and for tests."""

import random
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager

from gpiozero.pins.mock import MockFactory, MockPin

from hardware.buttons.debounce import Edge
from hardware.buttons.edge_queue import QUEUE_LENGTH

_LONGEST_BOUNCE_S = 0.004


class _SimulatedPin(MockPin):  # type: ignore[misc]
    _grounded = False

    def edge(self, t: float, pressed: bool) -> None:
        # Not `drive_low` and `drive_high`: they read the real clock, and drop the repeated labels a kernel gives.
        self._grounded = pressed
        self._state = not pressed
        self._last_change = t
        if self.when_changed is not None:
            self._call_when_changed()

    def _get_state(self) -> bool:
        # A held button wins over the pull-up, which `MockPin` lets reset the level.
        return not self._grounded


class SimulatedPins(MockFactory):  # type: ignore[misc]
    """A gpiozero pin factory whose edges carry the time they are given."""

    def __init__(self) -> None:
        super().__init__(pin_class=_SimulatedPin)
        self._delivered_at = 0.0
        self._queues: dict[int, deque[Edge]] | None = None

    def edge(self, pin: int, t: float, pressed: bool) -> None:
        if self._queues is None:
            self._delivered_at = t
            self.pin(pin).edge(t, pressed)
        else:
            self._queues[pin].append(Edge(t, pressed))

    def delivery_time(self) -> float:
        """When, in simulated time, the edge in hand reached the process."""
        return self._delivered_at

    @contextmanager
    def stalled(self, until: float) -> Iterator[None]:
        """Edges made meanwhile wait in queues like the kernel's, and those that are left arrive at `until`."""
        queues = self._queues = defaultdict(lambda: deque(maxlen=QUEUE_LENGTH))
        try:
            yield
        finally:
            self._queues, self._delivered_at = None, until
        for pin, queue in queues.items():
            for edge in queue:
                self.pin(pin).edge(edge.t, edge.pressed)


def bouncing_press(t: float, hold_s: float, rng: random.Random) -> list[Edge]:
    """The edges of a button struck at exactly `t` and let go `hold_s` later."""
    bounce_s = min(_LONGEST_BOUNCE_S, hold_s / 2)
    press = _bounce(t, True, bounce_s, rng)
    if len(press) > 1 and rng.random() < 0.2:
        # The contact had bounced open again by the time the kernel read its level.
        press[0] = Edge(t, pressed=False)
    return press + _bounce(t + hold_s, False, bounce_s, rng)


def _bounce(t: float, pressed: bool, within_s: float, rng: random.Random) -> list[Edge]:
    delays = sorted(rng.uniform(0.01, 1) * within_s for _ in range(2 * rng.randint(0, 3)))
    return [Edge(t + delay, pressed == (index % 2 == 0)) for index, delay in enumerate([0.0, *delays])]
