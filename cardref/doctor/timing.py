"""The timing self-test: one contact is wired to both players' pins, so any gap between their presses is skew."""

import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median

from cardref.doctor.finding import Finding, judged
from hardware.buttons.gpio_chip import open_header
from hardware.buttons.presses import SETTLE_S, Buttons, Press
from hardware.buttons.pulser import pulser
from hardware.errors import HardwareError

PRESSES = 10
PATIENCE_S = 30.0
_PULSES = 50
_MOST_SKEW_MS = 0.1
_ONE_CONTACT_S = 0.025


def check_timing(pins: Mapping[str, int], pulse_pin: int | None, tell: Callable[[str], None]) -> Finding:
    try:
        with open_header() as header, Buttons(pins, header) as buttons:
            if pulse_pin is None:
                tell(f"Press the button {PRESSES} times within {PATIENCE_S:g} s.")
                return skew_of(_pressed(buttons), pins, "one button")
            with pulser(pulse_pin, header) as pulse:
                return skew_of(_pulsed(buttons, pulse), pins, f"GPIO {pulse_pin}", _PULSES)
    except HardwareError as error:
        return Finding("timing", False, str(error))


def _pressed(buttons: Buttons) -> list[Press]:
    presses: list[Press] = []
    deadline = time.monotonic() + PATIENCE_S
    while len(presses) < 2 * PRESSES and time.monotonic() < deadline:
        time.sleep(SETTLE_S / 2)
        presses += buttons.presses(time.monotonic())
    return presses


def _pulsed(buttons: Buttons, pulse: Callable[[], None]) -> list[Press]:
    for _ in range(_PULSES):
        pulse()
    time.sleep(SETTLE_S)
    return buttons.presses(time.monotonic())


def skew_of(presses: Sequence[Press], pins: Mapping[str, int], source: str, wanted: int = PRESSES) -> Finding:
    north, south = ([press.t for press in presses if press.button == seat] for seat in ("north", "south"))
    skews_ms = [(s - n) * 1000 for n, s in zip(north, south, strict=False) if abs(s - n) < _ONE_CONTACT_S]
    if not len(north) == len(south) == len(skews_ms) >= wanted:
        return Finding(
            "timing",
            False,
            f"Of {wanted} presses, north's pin heard {len(north)} and south's {len(south)}, {len(skews_ms)} of them "
            f"together: wire {source} to both GPIO {pins['north']} and GPIO {pins['south']}, and try again.",
        )
    usual, worst = median(skews_ms), max(map(abs, skews_ms))
    return judged(
        "timing",
        worst <= _MOST_SKEW_MS,
        f"Over {len(skews_ms)} presses south's stamp minus north's was {usual:+.3f} ms at the median, "
        f"and {worst:.3f} ms apart at the worst.",
        f"That is over {_MOST_SKEW_MS} ms: shorten the wires and try again, or keep the rule tie_ms above it.",
        presses=len(skews_ms),
        skew_ms_median=round(usual, 4),
        skew_ms_max=round(worst, 4),
    )
