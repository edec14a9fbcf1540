"""The date, and which boot this is. A Pi has no clock: offline it wakes at the time when it was switched off."""

import ctypes
import sys
import time
from datetime import datetime
from pathlib import Path

_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
_BOOT_KNOWN_TO_S = 600
_EARLIEST_S, _LATEST_S = 1_735_689_600, 4_102_444_800  # 2025 and 2100. A device that says otherwise has no clock.
_TIMEX_BYTES, _TIME_ERROR = 512, 5

_booted_at_s: float | None = None  # By a phone: the Unix time at which the monotonic clock read 0.


def boot_id() -> str:
    """The same in every process, for as long as readings of `time.monotonic` can be compared."""
    try:
        return _BOOT_ID.read_text().strip()
    except OSError:  # A laptop, whose clock tells when it started.
        return f"booted-{round((time.time() - time.monotonic()) / _BOOT_KNOWN_TO_S)}"


def now() -> datetime:
    """In the local time zone. By a phone's clock, if one has been heard and the system's has not been set."""
    if _booted_at_s is None or _system_is_set():
        return datetime.fromtimestamp(time.time()).astimezone()
    return datetime.fromtimestamp(_booted_at_s + time.monotonic()).astimezone()


def is_set() -> bool:
    """Whether `now` can be believed."""
    return _booted_at_s is not None or _system_is_set()


def hear(unix_s: float) -> None:
    """Takes a device's word for the time. The later of two counts, since a television may have stood still too."""
    global _booted_at_s
    if not _EARLIEST_S < unix_s < _LATEST_S:
        return
    booted_at_s = unix_s - time.monotonic()
    if _booted_at_s is None or booted_at_s > _booted_at_s:
        _booted_at_s = booted_at_s


def _system_is_set() -> bool:
    """Linux knows whether a time server has set it. Whatever runs another system has a battery for its clock."""
    if sys.platform != "linux":
        return True
    changing_nothing = ctypes.create_string_buffer(_TIMEX_BYTES)
    return ctypes.CDLL(None).adjtimex(changing_nothing) not in (-1, _TIME_ERROR)
