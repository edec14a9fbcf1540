"""Opens the Pi's pin header through lgpio, the one gpiozero backend that passes on the kernel's edge times."""

import contextlib
import importlib
import tempfile
from pathlib import Path
from typing import Any

from gpiozero import Factory

from hardware.computer import is_a_pi
from hardware.errors import HardwareError, NoPinsError, message

_DEV = Path("/dev")
# The header's chip number changes between kernels, and its label does not. Pi 5, Pi 4, and all earlier ones.
_HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
_NO_HEADER = message("This computer has no Raspberry Pi pins for buttons, lights or a buzzer.")


def open_header() -> Factory:
    try:
        return _open()
    except HardwareError:
        if is_a_pi():
            raise
        raise NoPinsError(_NO_HEADER) from None  # Many a laptop has a GPIO chip too, for its lid and its touchpad.


def _open() -> Factory:
    chips = sorted(int(path.name.removeprefix("gpiochip")) for path in _DEV.glob("gpiochip[0-9]*"))
    if not chips:
        raise HardwareError(_NO_HEADER)
    backend = _import_backend()
    return backend.LGPIOFactory(chip=_header_chip(backend.lgpio, chips))


def _import_backend() -> Any:
    try:
        # On import lgpio makes a FIFO in the working directory, which may be read-only, or moves the process to
        # $LG_WD. It keeps both ends of the FIFO open, so a scratch directory can go at once.
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            return importlib.import_module("gpiozero.pins.lgpio")
    except (ImportError, AttributeError) as error:  # The latter from the empty lgpio that pip sometimes picks.
        raise HardwareError(
            message(
                "The buttons need lgpio: run `sudo apt install python3-lgpio` and install cardref in a venv "
                "made with --system-site-packages."
            )
        ) from error
    except OSError as error:
        raise HardwareError(
            message(
                "lgpio could not make its working file: unset LG_WD, and check that the temporary folder is writable."
            )
        ) from error


def _header_chip(lgpio: Any, chips: list[int]) -> int:
    refused = False
    for chip in chips:
        try:
            handle = lgpio.gpiochip_open(chip)
        except lgpio.error:
            refused = True
            continue
        try:
            *_, label = lgpio.gpio_get_chip_info(handle)
        finally:
            lgpio.gpiochip_close(handle)
        if label in _HEADER_LABELS:
            return chip
    if refused:
        raise HardwareError(
            message("No permission to use the pins: on a Pi, run `sudo adduser $USER gpio` and log in again.")
        )
    raise HardwareError(_NO_HEADER)
