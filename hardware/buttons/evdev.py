"""One of Linux's input devices: a USB arcade encoder, a gamepad or a keyboard."""

import os
import re
import struct
import sys
import time
from array import array
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hardware.buttons.debounce import Edge

SYSFS, NODES = Path("/sys/class/input"), Path("/dev/input")
UNKNOWN_POLL_MS = 20.0  # An estimate, for Bluetooth and a laptop's own keyboard.

_EVENT = struct.Struct("LLHHi")  # Seconds, microseconds, type, code, value.
_EV_SYN, _EV_KEY, _SYN_DROPPED, _REPEAT = 0, 1, 3, 2
_EVIOCSCLOCKID, _EVIOCSMASK = 0x400445A0, 0x40104593
if sys.platform == "win32":
    _NONBLOCK = 0
else:
    _NONBLOCK = os.O_NONBLOCK


@dataclass(frozen=True)
class Plugged:
    """`port` tells two of one make apart. A press waits up to `poll_ms` to be fetched from it."""

    node: Path
    name: str
    port: str
    poll_ms: float


def plugged_in() -> list[Plugged]:
    """Those that have keys or buttons. On other systems there are none."""
    found = []
    for entry in sorted(SYSFS.glob("event*")):
        with suppress(OSError):  # It has just been pulled out.
            device = (entry / "device").resolve()
            if _read(device / "capabilities" / "key") != "0":
                port = f"{_read(device / 'phys')} {_read(device / 'uniq')}".strip()
                found.append(Plugged(NODES / entry.name, _read(device / "name"), port, _poll_ms(device)))
    return found


def _read(path: Path) -> str:
    return " ".join(path.read_text(encoding="utf-8", errors="replace").split())[:140]


def _poll_ms(device: Path) -> float:
    """A USB interface lists its endpoints. Bluetooth's lies further up, and says nothing of the radio."""
    endpoints = (each for parent in device.parents[:3] for each in parent.glob("ep_8*"))
    intervals = (re.fullmatch(r"(\d+)(ms|us)", _read(each / "interval")) for each in endpoints)
    known = [int(each[1]) / (1 if each[2] == "ms" else 1000) for each in intervals if each]
    return max(known, default=0) or UNKNOWN_POLL_MS


def _configure(descriptor: int) -> None:
    if sys.platform == "linux":
        import fcntl

        fcntl.ioctl(descriptor, _EVIOCSCLOCKID, struct.pack("i", time.CLOCK_MONOTONIC))
        # Keys only: a trembling stick would fill the kernel's queue while we are busy.
        types = array("L", [1 << _EV_KEY])
        fcntl.ioctl(descriptor, _EVIOCSMASK, struct.pack("IIQ", _EV_SYN, types.itemsize, types.buffer_info()[0]))


class InputDevice:
    """The kernel stamps and queues its events, so nothing needs a thread. Raises OSError once it is unplugged."""

    def __init__(self, plugged: Plugged) -> None:
        self.plugged = plugged
        self._descriptor = os.open(plugged.node, os.O_RDONLY | _NONBLOCK)
        try:
            _configure(self._descriptor)
        except OSError:
            self.close()
            raise

    def edges(self) -> Iterator[tuple[int | None, Edge]]:
        """Those since the last call, each with its key's code. The code is None where some have been lost."""
        with suppress(BlockingIOError):
            while events := os.read(self._descriptor, _EVENT.size * 64):
                for seconds, microseconds, kind, code, value in _EVENT.iter_unpack(events):
                    edge = Edge(seconds + microseconds / 1e6, bool(value))
                    if kind == _EV_KEY and value != _REPEAT:
                        yield code, edge
                    elif (kind, code) == (_EV_SYN, _SYN_DROPPED):
                        yield None, edge
            raise OSError("the device has gone")

    def close(self) -> None:
        os.close(self._descriptor)
