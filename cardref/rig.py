"""The things that a live table is made of, real or simulated."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from cardref.panel import Panel
from cardref.settings import Settings
from cardref.sim.world import Phone
from hardware.errors import HardwareError
from hardware.feed import Feed
from referee.phrases import phrase

_POWER_OFF_WITHIN_S = 20


class SimulatedPlayers(Protocol):
    def deal(self, start: Any, settings: Settings, phone: Phone, *, chosen: bool) -> Any:
        """Gives the start line that they sit down to. Unless `start` was `chosen`, they may pick another."""

    def lay_out(self) -> None: ...

    def press(self, button: str) -> None: ...


@dataclass(frozen=True)
class Rig:
    """Without `power_off`, shutting down is not offered."""

    feed: Feed
    panel: Panel
    clock: Callable[[], float]
    power_off: Callable[[], None] | None = None
    players: SimulatedPlayers | None = None


def power_off() -> None:
    """systemd then stops cardref as Ctrl+C would, before it unmounts the disk."""
    try:
        subprocess.run(
            ["systemctl", "poweroff"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_POWER_OFF_WITHIN_S,
            check=True,
            start_new_session=True,  # With no terminal, it cannot stop to ask for a password.
        )
    except subprocess.CalledProcessError as error:
        if error.returncode > 0:  # Otherwise it was ended by the very shutdown that it began.
            raise HardwareError(
                phrase("`systemctl poweroff` was refused: %(error)s", error=error.stderr.strip())
            ) from error
    except (OSError, subprocess.TimeoutExpired) as error:
        raise HardwareError(phrase("`systemctl poweroff` could not be run: %(error)s", error=error)) from error
