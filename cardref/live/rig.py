"""The things that a live table is made of, real or simulated."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Protocol

from cardref.hearing.listener import Listener
from cardref.live.game import LiveGame
from cardref.live.panel import Panel
from cardref.setup.settings import Settings
from hardware.cameras.feed import Feed
from hardware.errors import HardwareError
from referee.moves import Start
from referee.phrases import phrase
from referee.rulings import Ruling

_POWER_OFF_WITHIN_S = 20


class SimulatedPlayers(Protocol):
    def deal(self, start: Start, settings: Settings, *, chosen: bool) -> Start:
        """Gives the start line that they sit down to. Unless `start` was `chosen`, they may pick another."""

    def use_their_phone(self, game: LiveGame) -> list[Ruling]:
        """They enter what they have to, and look at the page. Gives the rulings that this brought."""

    def lay_out(self) -> None: ...

    def press(self, button: str) -> None: ...


@dataclass(frozen=True)
class Rig:
    """Without `power_off`, shutting down is not offered. A game follows a win by itself after `deals_again_s`."""

    feed: Feed
    panel: Panel
    clock: Callable[[], float]
    power_off: Callable[[], None] | None = None
    players: SimulatedPlayers | None = None
    deals_again_s: float = inf
    listener: Listener | None = None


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
