"""Slap buttons on input devices, which may be pulled out and plugged in at any time."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path

from hardware.buttons.debounce import STUCK_S, Debouncer, Edge, Press
from hardware.buttons.evdev import InputDevice, Plugged, plugged_in
from hardware.errors import Message, message

_LOOK_EVERY_S = 1.0
_DOUBT_S = 2.0  # A race lasts no longer.
# Escape, Tab, Enter, the power and sleep keys, a mouse and a touchpad work the set-up page or the computer.
_NOT_FOR_SLAPS = {1, 15, 28, 96, 116, 142, *range(0x110, 0x120), *range(0x140, 0x150)}


@dataclass(frozen=True)
class Key:
    device: str
    port: str
    code: int


class _Devices:
    """Keeps the devices that are wanted open, and debounces the keys that are."""

    def __init__(self) -> None:
        self._open: dict[Path, InputDevice] = {}
        self._debouncers: dict[Key, Debouncer] = {}
        self._poll_ms: dict[Key, float] = {}
        self._forbidden: list[Plugged] = []
        self._looked_at = self._lost_at = -inf

    def _wanted(self, plugged: list[Plugged]) -> list[Plugged]:
        return plugged

    def _key(self, plugged: Plugged, code: int) -> Key | None:
        return None if code in _NOT_FOR_SLAPS else Key(plugged.name, plugged.port, code)

    def _look(self) -> None:
        self._forbidden = []
        for plugged in self._wanted(plugged_in()):
            try:
                if plugged.node not in self._open:
                    self._open[plugged.node] = InputDevice(plugged)
            except PermissionError:
                self._forbidden.append(plugged)
            except OSError:  # It has just been pulled out.
                continue

    def _presses(self, now: float, *, looking: bool) -> list[tuple[Key, Press]]:
        if looking and now - self._looked_at >= _LOOK_EVERY_S:
            self._looked_at = now
            self._look()
        for node, device in list(self._open.items()):
            try:
                self._read(device)
            except OSError:
                self._open.pop(node).close()
                self._let_go(device.plugged, now)
        presses = (
            (key, replace(press, doubtful=press.t <= self._lost_at + _DOUBT_S, resolution_ms=self._poll_ms[key]))
            for key, debouncer in self._debouncers.items()
            for press in debouncer.presses(now)
        )
        return sorted(presses, key=lambda each: each[1].t)

    def _read(self, device: InputDevice) -> None:
        for code, edge in device.edges():
            if code is None:
                self._let_go(device.plugged, edge.t)
            elif key := self._key(device.plugged, code):
                self._debouncers.setdefault(key, Debouncer("")).add(edge)
                self._poll_ms[key] = device.plugged.poll_ms

    def _let_go(self, plugged: Plugged, t: float) -> None:
        """Some of its edges are lost, and a release may be among them."""
        self._lost_at = t
        for key, debouncer in self._debouncers.items():
            if self._key(plugged, key.code) == key and debouncer.down_for(t) is not None:
                debouncer.add(Edge(t, False))

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()


class KeyListener(_Devices):
    """Listens to every device, to find out which key is whose button."""

    @property
    def forbidden(self) -> bool:
        """Whether there are devices, and none is ours to read."""
        return bool(self._forbidden) and not self._open

    def pressed(self, now: float) -> list[tuple[Key, Press]]:
        return self._presses(now, looking=True)


class DeviceButtons(_Devices):
    """`keys` are by button. No other key is looked at, so what is typed on a keyboard goes no further."""

    def __init__(self, keys: Mapping[str, Key]) -> None:
        super().__init__()
        self._keys = keys
        self._look()

    def _on(self, plugged: Plugged) -> Collection[Key]:
        """A device may have changed sockets, unless that is all that tells it from another in use."""
        keys = [key for key in self._keys.values() if key.device == plugged.name]
        return keys if len({key.port for key in keys}) == 1 else [key for key in keys if key.port == plugged.port]

    def _wanted(self, plugged: list[Plugged]) -> list[Plugged]:
        ports = {(key.device, key.port) for key in self._keys.values()}
        in_place = [each for each in plugged if (each.name, each.port) in ports]
        names = {each.name for each in in_place}
        return in_place + [each for each in plugged if each.name not in names and self._on(each)]

    def _key(self, plugged: Plugged, code: int) -> Key | None:
        return next((key for key in self._on(plugged) if key.code == code), None)

    @property
    def problem(self) -> Message | None:
        """Why a button cannot be heard."""
        heard = {key for device in self._open.values() for key in self._on(device.plugged)}
        if not (missing := [key for key in self._keys.values() if key not in heard]):
            return None
        if any(missing[0] in self._on(plugged) for plugged in self._forbidden):
            return message(
                "%(device)s is not ours to read: add this user to the group “input”, and log in again.",
                device=missing[0].device,
            )
        return message("%(device)s is unplugged: plug it in where it was.", device=missing[0].device)

    @property
    def poll_ms(self) -> float:
        """Of the slowest device that is plugged in."""
        return max((device.plugged.poll_ms for device in self._open.values()), default=0)

    def presses(self, now: float) -> list[Press]:
        """As `Buttons.presses`."""
        buttons = {key: button for button, key in self._keys.items()}
        pressed = self._presses(now, looking=self.problem is not None)
        return [replace(press, button=buttons[key]) for key, press in pressed]

    def held(self, now: float) -> dict[str, float]:
        return {button: seconds for button, seconds in self._down(now).items() if seconds < STUCK_S}

    def stuck(self, now: float) -> set[str]:
        return {button for button, seconds in self._down(now).items() if seconds >= STUCK_S}

    def _down(self, now: float) -> dict[str, float]:
        down = {
            name: self._debouncers[key].down_for(now) for name, key in self._keys.items() if key in self._debouncers
        }
        return {button: seconds for button, seconds in down.items() if seconds is not None}
