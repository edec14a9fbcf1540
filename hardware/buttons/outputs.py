"""LEDs and an active buzzer: pins that are either on or off."""

from collections.abc import Collection, Mapping
from contextlib import ExitStack

from gpiozero import DigitalOutputDevice, Factory

from hardware.errors import HardwareError, message

_PARTS = {"north_light": message("north light"), "south_light": message("south light"), "buzzer": message("buzzer")}


class Outputs:
    """`pins` maps each output's name to its BCM number. All are off until switched, and again after closing."""

    def __init__(self, pins: Mapping[str, int], factory: Factory) -> None:
        self._devices: dict[str, DigitalOutputDevice] = {}
        self._on: Collection[str] = ()
        with ExitStack() as opened:
            for name, pin in pins.items():
                try:
                    self._devices[name] = opened.enter_context(DigitalOutputDevice(pin, pin_factory=factory))
                except Exception as error:  # lgpio's error class cannot be named where lgpio is not installed.
                    part = _PARTS.get(name, name.replace("_", " "))
                    raise HardwareError(
                        message(
                            "The %(part)s's pin %(pin)s is busy or unusable (%(error)s): choose another pin.",
                            part=part,
                            pin=pin,
                            error=error,
                        )
                    ) from error
            self._opened = opened.pop_all()

    def switch(self, on: Collection[str]) -> None:
        """Switch these on and the others off. Names that have no pin are passed over."""
        if on != self._on:
            self._on = on
            for name, device in self._devices.items():
                device.value = name in on

    def close(self) -> None:
        self.switch(())
        self._opened.close()
        self._devices = {}
