"""The players' buttons and the table button, of whatever kind, and the lights and the buzzer on the Pi's pins."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from math import inf
from typing import Self

from gpiozero import Factory

from cardref.live.game_log import precision_of
from cardref.live.posted import PostedPresses
from cardref.setup.settings import Wiring
from dashboard.live.sources import Source
from hardware.buttons.device_buttons import DeviceButtons, Key, KeyListener
from hardware.buttons.outputs import Outputs
from hardware.buttons.pin_listener import PinListener
from hardware.buttons.presses import Buttons, Press
from hardware.errors import HardwareError, NoPinsError
from referee.log import TABLE
from referee.phrases import worded
from referee.precision import Precision

_RETRY_S = 5.0
_LET_GO_S = 1.5  # A button that the set-up page has just asked for is still down when it is opened.


@dataclass(frozen=True)
class Touches:
    """What the buttons are doing. They go by the names that their game gives them, or `TABLE`."""

    presses: list[Press] = field(default_factory=list)
    held: dict[str, float] = field(default_factory=dict)
    stuck: set[str] = field(default_factory=set)


class Panel:
    """A pin that cannot be opened is named in `problems`. Missing buttons are tried again every few seconds.

    `sources` are those of the buttons in use that are on no pin.
    """

    def __init__(
        self,
        open_pins: Callable[[], AbstractContextManager[Factory]],
        wiring: Wiring,
        sources: Mapping[str, Source] | None = None,
    ) -> None:
        self.problems: list[str] = []
        self.posted = PostedPresses()
        self._open_pins, self._wiring = open_pins, wiring
        self._header, self._devices = ExitStack(), ExitStack()
        self._factory: Factory | None = None
        self._players: Buttons | None = None
        self._table: Buttons | None = None
        self._plugged: list[DeviceButtons] = []
        self._outputs: Outputs | None = None
        self._listener: PinListener | None = None
        self._key_listener: KeyListener | None = None
        self._listening = False
        self._wired_at: float | None = None  # Known from the first time that the clock is passed in.
        self.wire(wiring, sources=sources)

    @property
    def has_pins(self) -> bool:
        return self._factory is not None

    @property
    def has_buttons(self) -> bool:
        """Whether every player can be heard."""
        plugged_in = not (self._plugged and self._plugged[0].problem)
        return self._listening or (plugged_in and (self._players is not None or not self._pins))

    @property
    def unplugged(self) -> str | None:
        return next((worded(HardwareError(each.problem)) for each in self._plugged if each.problem), None)

    @property
    def devices_forbidden(self) -> bool:
        return self._key_listener is not None and self._key_listener.forbidden

    def use(self, buttons: Mapping[str, int], sources: Mapping[str, Source]) -> None:
        """Listen to a game's buttons, by name. Each is on its pin, unless it has a source."""
        if (buttons, _of(buttons, sources)) != (self._buttons, self.sources):
            self.wire(self._wiring, buttons, sources)

    def wire(
        self, wiring: Wiring, buttons: Mapping[str, int] | None = None, sources: Mapping[str, Source] | None = None
    ) -> None:
        self._release()
        self._wiring, self._buttons = wiring, buttons or wiring.buttons.model_dump()
        self.sources = _of(self._buttons, sources or {})
        self._pins = {name: pin for name, pin in self._buttons.items() if name not in self.sources}
        if keys := keys_of(self.sources):
            players = {name: key for name, key in keys.items() if name != TABLE}
            self._plugged = [DeviceButtons(players), DeviceButtons({TABLE: keys[TABLE]} if TABLE in keys else {})]
        self._open_the_pins()

    def _open_the_pins(self) -> None:
        self._release_the_pins()
        self._wired_at, self.problems, extras = None, [], self._wiring.extras
        outputs = extras.model_dump(exclude={"table_button"}, exclude_none=True)
        table = None if TABLE in self.sources else extras.table_button
        try:
            self._factory = self._factory or self._header.enter_context(self._open_pins())
            self._players = self._devices.enter_context(Buttons(self._pins, self._factory))
            self._outputs = self._devices.enter_context(closing(Outputs(outputs, self._factory)))
            if table:
                # Apart from the players' buttons, so that its noise casts no doubt on their races.
                self._table = self._devices.enter_context(Buttons({TABLE: table}, self._factory))
        except HardwareError as error:
            expected = self._pins and not isinstance(error, NoPinsError)  # A laptop has none, and is none the worse.
            self.problems = [worded(error)] if expected or outputs or table else []

    def listen(self, *, only_pins: bool) -> None:
        """Listen to whatever can be pressed, until the next `wire`."""
        self._release()
        self._listening, self.problems, self._key_listener = True, [], None if only_pins else KeyListener()
        if self._factory:
            self._listener = self._devices.enter_context(closing(PinListener(self._factory)))

    def pressed(self, now: float) -> dict[int | Source, Precision | None]:
        """While listening, the pins and the other things that have been pressed, each with how finely it is timed."""
        pressed: dict[int | Source, Precision | None] = {}
        with self._giving_up_on_failure():
            pressed.update((pin, None) for pin in (self._listener.pressed(now) if self._listener else ()))
        posted = self.posted.presses(now)
        if self._key_listener:
            for key, press in self._key_listener.pressed(now):
                source = Source(kind="evdev", code=str(key.code), device=key.device, port=key.port)
                pressed[source] = precision_of(press)
            pressed.update((source, precision_of(press)) for source, press in posted)
        return pressed

    def touches(self, now: float) -> Touches:
        since = self._wired_at = now if self._wired_at is None else self._wired_at
        if self._listening:
            return Touches()
        if self._pins and not self._players and now - since >= _RETRY_S:
            self._open_the_pins()
        touches = Touches()
        with self._giving_up_on_failure():
            heard: list[Buttons | DeviceButtons | None] = [self._players, self._table, *self._plugged]
            for buttons in filter(None, heard):
                touches.presses.extend(buttons.presses(now))
                touches.held.update(buttons.held(now))
                touches.stuck.update(buttons.stuck(now) if now - since >= _LET_GO_S else ())
        if not self.has_buttons:  # The rival may have slapped a button that is out of use.
            touches.presses[:] = [replace(press, doubtful=True) for press in touches.presses]
        touches.presses.extend(press for _, press in self.posted.presses(now) if press.button)
        touches.presses.sort(key=lambda press: press.t)
        return touches

    @contextmanager
    def _giving_up_on_failure(self) -> Iterator[None]:
        """Buttons that open and then prove unusable would do so again, so they are not retried."""
        try:
            yield
        except HardwareError as error:
            self._release_the_pins()
            self.problems, self._wired_at = [worded(error)], inf

    def switch(self, on: Collection[str]) -> None:
        if self._outputs:
            self._outputs.switch(on)

    def _release_the_pins(self) -> None:
        self._devices.close()
        self._players = self._table = self._outputs = self._listener = None

    def _release(self) -> None:
        self._release_the_pins()
        for devices in filter(None, (*self._plugged, self._key_listener)):
            devices.close()
        self._plugged, self._key_listener, self._listening = [], None, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._release()
        self._header.close()


def keys_of(sources: Mapping[str, Source]) -> dict[str, Key]:
    """Those that the kernel reports."""
    return {name: Key(each.device, each.port, int(each.code)) for name, each in sources.items() if each.kind == "evdev"}


def _of(buttons: Collection[str], sources: Mapping[str, Source]) -> dict[str, Source]:
    return {name: source for name, source in sources.items() if name in buttons or name == TABLE}
