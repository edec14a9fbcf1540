"""Slap buttons, each wired between a GPIO pin and ground."""

import time
from collections import deque
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Self

from gpiozero import Factory, InputDevice, PinInvalidPin

from hardware.debounce import SETTLE_S, Debouncer, Edge, Press
from hardware.errors import HardwareError
from hardware.gpio_chip import open_header
from hardware.mock import SimulatedPins

__all__ = ["SETTLE_S", "Buttons", "Press"]

_CLOCK_SLACK_S = 1.0


class Buttons:
    """`pins` maps each button's name to its BCM number. A `factory` passed in stays the caller's to close."""

    def __init__(self, pins: Mapping[str, int], factory: Factory | None = None) -> None:
        self._opened_at = time.monotonic()
        with ExitStack() as opened:
            if factory is None:
                factory = opened.enter_context(open_header())
            simulated = isinstance(factory, SimulatedPins)
            # By name, because importing the class needs lgpio.
            self._exact = simulated or type(factory).__name__ == "LGPIOFactory"
            self._scale_known = simulated
            self._lines = [_Line(name, pin, factory, self._exact, opened) for name, pin in pins.items()]
            self._opened = opened.pop_all()

    @property
    def exact(self) -> bool:
        """Whether stamps are taken at the edge itself. Otherwise they are too rough to settle a close race."""
        return self._exact

    def presses(self, now: float) -> list[Press]:
        """New presses in stamp order: all those stamped at or before `now - SETTLE_S`, held or not.

        A press whose edges reach us later than that comes out of a later call, with its true stamp.
        """
        presses = []
        for line in self._lines:
            while line.arrived:
                self._check_scale(line.arrived[0].t)
                line.debouncer.add(line.arrived.popleft())
            presses += line.debouncer.presses(now)
        return sorted(presses, key=lambda press: press.t)

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_scale(self, ticks: float) -> None:
        # gpiozero promises nothing about its ticks, and kernels before 5.7 stamp edges with the time of day.
        if self._scale_known:
            return
        if not self._opened_at - _CLOCK_SLACK_S <= ticks <= time.monotonic() + _CLOCK_SLACK_S:
            raise HardwareError("The buttons are timed on a different clock from the camera: update Raspberry Pi OS.")
        self._scale_known = True


class _Line:
    """One button's pin. gpiozero holds handlers weakly, so this object is what keeps its handler alive."""

    def __init__(self, name: str, pin: int, factory: Factory, exact: bool, opened: ExitStack) -> None:
        self.arrived: deque[Edge] = deque()
        try:
            device = opened.enter_context(InputDevice(pin, pull_up=True, pin_factory=factory))
            device.pin.bounce = None  # lgpio's own debouncing would report the last bounce, not the first.
            device.pin.edges = "both"
            device.pin.when_changed = self._on_edge
        except PinInvalidPin as error:
            raise HardwareError(f"The {name} button's pin {pin} does not exist: use a BCM number, 2 to 27.") from error
        except Exception as error:  # lgpio's error class cannot be named where lgpio is not installed.
            raise HardwareError(
                f"The {name} button's pin {pin} is busy or unusable ({error}): "
                "stop other programs that use it, or choose another pin."
            ) from error
        opened.callback(setattr, device.pin, "when_changed", None)
        # Read after subscribing, so that a release in between is not missed.
        self.debouncer = Debouncer(name, held=device.is_active, exact=exact)

    def _on_edge(self, ticks: float, state: int) -> None:
        # Nothing more may happen here: one exception would end the thread that serves every button.
        self.arrived.append(Edge(ticks, pressed=not state))
