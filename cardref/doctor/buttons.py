"""Can the pins be had, with the kernel's stamps, and do the untouched buttons keep still?"""

import time
from collections.abc import Iterator, Mapping

from cardref.doctor.finding import Finding, judged
from hardware.buttons.gpio_chip import open_header
from hardware.buttons.presses import Buttons
from hardware.errors import HardwareError, NoPinsError

_LISTEN_S = 3.0


def check_buttons(pins: Mapping[str, int]) -> Iterator[Finding]:
    try:
        with open_header() as header, Buttons(pins, header) as buttons:
            yield Finding("gpio", True, f"The header is /dev/gpiochip{header.chip}, and its pins are ours to use.")
            yield judged(
                "button_stamps",
                buttons.exact,
                "The kernel stamps each edge." if buttons.exact else "Edges are stamped late, in Python.",
                "Run `sudo apt install python3-lgpio`.",
            )
            time.sleep(_LISTEN_S)
            now = time.monotonic()
            down, edges = buttons.stuck(now) | buttons.held(now).keys(), buttons.edges_heard()
    except NoPinsError:
        yield Finding("gpio", None, "Only a Raspberry Pi has pins. Keys, gamepads and USB buttons need none.")
        return
    except HardwareError as error:
        yield Finding("gpio", False, str(error))
        return
    for name, pin in pins.items():
        yield _at_rest(name, pin, name in down, edges[name])


def _at_rest(name: str, pin: int, down: bool, edges: int) -> Finding:
    if edges > 1 or (edges and not down):
        state = f"is noisy, with {edges} edges in {_LISTEN_S:g} s: if nobody touched it, fasten and twist its wires"
    elif down:
        state = "is stuck down: free it, look for a short to ground, and use its normally open (NO) contact"
    else:
        state = "is up and quiet"
    return Finding(
        f"{name}_button",
        not (down or edges),
        f"The {name.replace('_', ' ')} button on GPIO {pin} {state}.",
        {"edges": edges},
    )
