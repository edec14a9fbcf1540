"""Slap buttons, each wired between a GPIO pin and ground."""

import math
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from typing import Self

from gpiozero import Factory, InputDevice, PinInvalidPin

from hardware.buttons.debounce import SETTLE_S, STUCK_S, Debouncer, Edge, Press
from hardware.buttons.edge_queue import OverflowWatch, interrupts_on
from hardware.buttons.gpio_chip import open_header
from hardware.errors import HardwareError, message
from hardware.mock import SimulatedPins

__all__ = ["SETTLE_S", "STUCK_S", "Buttons", "Press"]

_BUTTONS = {"north": message("north button"), "south": message("south button"), "table": message("table button")}
_CLOCK_SLACK_S = 1.0
_CATCH_UP_S = 0.025
_CATCH_UP_TRIES = 8


class Buttons:
    """`pins` maps each button's name to its BCM number. A `factory` passed in stays the caller's to close.

    Ask it from one thread only.
    """

    def __init__(self, pins: Mapping[str, int], factory: Factory | None = None) -> None:
        self._opened_at = time.monotonic()
        self._asked_at = math.inf
        with ExitStack() as opened:
            if factory is None:
                factory = opened.enter_context(open_header())
            simulated = isinstance(factory, SimulatedPins)
            # By name, because importing the class needs lgpio.
            self._exact = simulated or type(factory).__name__ == "LGPIOFactory"
            self._simulated = self._scale_known = simulated
            clock = factory.delivery_time if simulated else time.monotonic
            self._lines = {name: _Line(name, pin, factory, self._exact, clock, opened) for name, pin in pins.items()}
            self._opened = opened.pop_all()

    @property
    def exact(self) -> bool:
        """Whether stamps are taken at the edge itself. Otherwise they are too rough to settle a close race."""
        return self._exact

    def presses(self, now: float) -> list[Press]:
        """New presses in stamp order: all those stamped at or before `now - SETTLE_S`, held or not.

        A press whose edges reach us later than that comes out of a later call, with its true stamp.
        """
        self._take_in(stalled=now - self._asked_at > SETTLE_S)
        self._asked_at = now
        lines = self._lines.values()
        doubt_until = max((line.overflow.doubt_until(now - SETTLE_S) for line in lines), default=-math.inf)
        presses = sorted((press for line in lines for press in line.debouncer.presses(now)), key=lambda press: press.t)
        return [replace(press, doubtful=press.t <= doubt_until) for press in presses]

    def held(self, now: float) -> dict[str, float]:
        """For how many seconds each button that is down has been so. A stuck one is left out: it is no long press."""
        self._take_in()
        down = {name: line.debouncer.down_for(now) for name, line in self._lines.items()}
        return {name: seconds for name, seconds in down.items() if seconds is not None and seconds < STUCK_S}

    def stuck(self, now: float) -> set[str]:
        """The buttons that have been down or chattering for `STUCK_S`, or down since they were opened.

        Such a button gives no press until it has been released for half a second.
        """
        self._take_in()
        down = {name: line.debouncer.down_for(now, or_chattering=True) for name, line in self._lines.items()}
        return {name for name, seconds in down.items() if seconds is not None and seconds >= STUCK_S}

    def edges_heard(self) -> dict[str, int]:
        """How many edges each button has made, noise included."""
        self._take_in()
        return {name: line.overflow.heard for name, line in self._lines.items()}

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _take_in(self, *, stalled: bool = False) -> None:
        for _ in range(_CATCH_UP_TRIES):
            if stalled and not self._simulated:
                # We may have woken before lgpio's threads. Half a race must not be handed out as if it were all.
                time.sleep(_CATCH_UP_S)
            stalled = False
            for line in self._lines.values():
                while line.arrived:
                    self._check_scale(line.arrived[0][0].t)
                    edge, heard_at = line.arrived.popleft()
                    line.debouncer.add(edge)
                    line.overflow.add(edge.t, heard_at)
                    stalled |= heard_at - edge.t > SETTLE_S / 2
            if not stalled:
                return

    def _check_scale(self, ticks: float) -> None:
        # gpiozero promises nothing about its ticks, and kernels before 5.7 stamp edges with the time of day.
        if self._scale_known:
            return
        if not self._opened_at - _CLOCK_SLACK_S <= ticks <= time.monotonic() + _CLOCK_SLACK_S:
            raise HardwareError(
                message("The buttons are timed on a different clock from the camera: update Raspberry Pi OS.")
            )
        self._scale_known = True


class _Line:
    """One button's pin. gpiozero holds handlers weakly, so this object is what keeps its handler alive."""

    def __init__(
        self, name: str, pin: int, factory: Factory, exact: bool, clock: Callable[[], float], opened: ExitStack
    ) -> None:
        self.arrived: deque[tuple[Edge, float]] = deque()
        self._clock = clock
        button = _BUTTONS.get(name, name + " button")
        try:
            device = opened.enter_context(InputDevice(pin, pull_up=True, pin_factory=factory))
            device.pin.bounce = None  # lgpio's own debouncing would report the last bounce, not the first.
            device.pin.edges = "both"
            device.pin.when_changed = self._on_edge
        except PinInvalidPin as error:
            raise HardwareError(
                message(
                    "The %(button)s's pin %(pin)s does not exist: use a BCM number, 2 to 27.", button=button, pin=pin
                )
            ) from error
        except Exception as error:  # lgpio's error class cannot be named where lgpio is not installed.
            raise HardwareError(
                message(
                    "The %(button)s's pin %(pin)s is busy or unusable (%(error)s): stop other programs that use "
                    "it, or choose another pin.",
                    button=button,
                    pin=pin,
                    error=error,
                )
            ) from error
        opened.callback(setattr, device.pin, "when_changed", None)
        # Read after subscribing, so that a release in between is not missed.
        self.debouncer = Debouncer(name, held=device.is_active, exact=exact)
        counted = exact and not isinstance(factory, SimulatedPins)
        self.overflow = OverflowWatch(lambda: interrupts_on(pin) if counted else None)

    def _on_edge(self, ticks: float, state: int) -> None:
        # Nothing more may happen here: one exception would end the thread that serves every button.
        # The clock is no stamp. It only tells how long the edge was queued.
        self.arrived.append((Edge(ticks, pressed=not state), self._clock()))
