"""Listens on every free pin, to find out which one a button is wired to."""

from gpiozero import Factory

from hardware.buttons.presses import Buttons
from hardware.errors import HardwareError

_PINS = range(2, 28)


class PinListener:
    """Pins are only read, with their pull-ups on. One that something else has claimed is left out."""

    def __init__(self, factory: Factory) -> None:
        # All in one, since each `Buttons` waits for late edges after a stall, and so many waits would be another.
        self._buttons = Buttons({str(pin): pin for pin in _PINS if _is_free(pin, factory)}, factory)

    def pressed(self, now: float) -> list[int]:
        """The pins pressed since the last call, the earliest first. One that was low all along is never pressed."""
        return [int(press.button) for press in self._buttons.presses(now)]

    def close(self) -> None:
        self._buttons.close()


def _is_free(pin: int, factory: Factory) -> bool:
    try:
        Buttons({str(pin): pin}, factory).close()
    except HardwareError:
        return False
    return True
