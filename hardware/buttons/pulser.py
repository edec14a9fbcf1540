"""A spare pin that acts as a button, for the timing self-test."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gpiozero import Factory, InputDevice

from hardware.errors import HardwareError

_DOWN_S, _UP_S = 0.02, 0.07


@contextmanager
def pulser(pin: int, factory: Factory) -> Iterator[Callable[[], None]]:
    """Yields a function that makes one press."""
    try:
        device = InputDevice(pin, pull_up=True, pin_factory=factory)
    except Exception as error:  # lgpio's error class cannot be named where lgpio is not installed.
        raise HardwareError(f"GPIO {pin} is busy or unusable ({error}): choose another spare pin.") from error

    def pulse() -> None:
        # Grounded and let go, never driven high: a button pressed on the same wire would short it.
        device.pin.output_with_state(False)
        time.sleep(_DOWN_S)
        device.pin.input_with_pull("up")
        time.sleep(_UP_S)

    with device:
        yield pulse
