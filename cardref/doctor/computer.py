"""Is there room for games, is the clock fine enough, and does a Pi run at full speed?"""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

from cardref.doctor.finding import Finding, judged
from hardware.computer import is_a_pi

_LEAST_FREE_MB = 500
_COARSEST_TICK_MS = 1
# The firmware's flags. The low four bits hold for now, and the same sixteen bits up for any time since boot.
_LOW_VOLTAGE, _SLOWED = 0x1_0001, 0xE_000E


def check_disk(data: Path) -> Finding:
    # `Path.exists` raises for a folder that may not be entered.
    folder = next(path for path in (data, *data.absolute().parents) if os.path.exists(path))  # noqa: PTH110
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        return Finding("disk", False, f"Games cannot be stored in {data}: make it writable, or choose another --data.")
    free_mb = shutil.disk_usage(folder).free // 1_000_000
    return judged(
        "disk",
        free_mb >= _LEAST_FREE_MB,
        f"{free_mb:,} MB are free for {data}.",
        f"Free at least {_LEAST_FREE_MB} MB, or {'use a larger card' if is_a_pi() else 'choose another --data'}.",
        free_mb=free_mb,
    )


def check_clock() -> Finding:
    """On Windows, Python before 3.13 reads one that ticks 64 times a second."""
    tick_ms = time.get_clock_info("monotonic").resolution * 1000
    fine = tick_ms <= _COARSEST_TICK_MS
    fact = f"The clock ticks every {f'{_COARSEST_TICK_MS} ms or faster' if fine else f'{tick_ms:.0f} ms'}."
    return judged("clock", fine, fact, "That blurs the time of every card: use Python 3.13.", tick_ms=tick_ms)


def check_throttling() -> Finding:
    if not shutil.which("vcgencmd"):
        return Finding("throttling", None, "Only a Raspberry Pi tells of it, through vcgencmd.")
    flags = re.search(r"throttled=(0x[0-9a-f]+)", _answer("vcgencmd", "get_throttled"))
    if not flags:
        return Finding("throttling", False, "vcgencmd got no answer: run `sudo adduser $USER video` and log in again.")
    if int(flags[1], 16) & _LOW_VOLTAGE:
        return Finding("throttling", False, "The voltage has been too low since boot: use the official power supply.")
    if int(flags[1], 16) & _SLOWED:
        return Finding("throttling", False, "The Pi has slowed down for heat since boot: fit a heat sink or a fan.")
    return Finding("throttling", True, "The Pi has had enough power and cooling since boot.")


def service_is_running() -> bool:
    return _answer("systemctl", "is-active", "cardref").strip() == "active"


def _answer(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=10).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
