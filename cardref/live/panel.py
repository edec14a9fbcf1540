"""Everything on the Pi's pins: the players' buttons, the table button, the lights and the buzzer."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from math import inf
from typing import Self

from gpiozero import Factory

from cardref.setup.settings import Wiring
from hardware.buttons.outputs import Outputs
from hardware.buttons.pin_listener import PinListener
from hardware.buttons.presses import Buttons, Press
from hardware.errors import HardwareError
from referee.log import TABLE
from referee.phrases import worded

_RETRY_S = 5.0
_LET_GO_S = 1.5  # A button that the set-up page has just asked for is still down when it is opened.


@dataclass(frozen=True)
class Touches:
    """What the buttons are doing. They go by the names that their game gives them, or `TABLE`."""

    presses: list[Press] = field(default_factory=list)
    held: dict[str, float] = field(default_factory=dict)
    stuck: set[str] = field(default_factory=set)


class Panel:
    """Whatever cannot be opened is named in `problems`. Missing buttons are tried again every few seconds."""

    def __init__(self, open_pins: Callable[[], AbstractContextManager[Factory]], wiring: Wiring) -> None:
        self.problems: list[str] = []
        self._open_pins, self._wiring = open_pins, wiring
        self._header, self._devices = ExitStack(), ExitStack()
        self._factory: Factory | None = None
        self._players: Buttons | None = None
        self._table: Buttons | None = None
        self._outputs: Outputs | None = None
        self._listener: PinListener | None = None
        self._wired_at: float | None = None  # Known from the first time that the clock is passed in.
        self.wire(wiring)

    @property
    def has_pins(self) -> bool:
        return self._factory is not None

    @property
    def has_buttons(self) -> bool:
        return self._players is not None or self._listener is not None

    def use(self, buttons: Mapping[str, int]) -> None:
        """Listen to a game's buttons, by name and pin."""
        if buttons != self._buttons:
            self.wire(self._wiring, buttons)

    def wire(self, wiring: Wiring, buttons: Mapping[str, int] | None = None) -> None:
        self._release()
        self._buttons = buttons or wiring.buttons.model_dump()
        self._wiring, self._wired_at, self.problems = wiring, None, []
        outputs = wiring.extras.model_dump(exclude={"table_button"}, exclude_none=True)
        try:
            self._factory = self._factory or self._header.enter_context(self._open_pins())
            self._players = self._devices.enter_context(Buttons(self._buttons, self._factory))
            self._outputs = self._devices.enter_context(closing(Outputs(outputs, self._factory)))
            if pin := wiring.extras.table_button:
                # Apart from the players' buttons, so that its noise casts no doubt on their races.
                self._table = self._devices.enter_context(Buttons({TABLE: pin}, self._factory))
        except HardwareError as error:
            self.problems = [worded(error)]

    def listen(self) -> None:
        """Listen on all pins, until the next `wire`."""
        if self._factory:
            self._release()
            self._listener, self.problems = self._devices.enter_context(closing(PinListener(self._factory))), []

    def pins_pressed(self, now: float) -> list[int]:
        with self._giving_up_on_failure():
            return self._listener.pressed(now) if self._listener else []
        return []

    def touches(self, now: float) -> Touches:
        since = self._wired_at = now if self._wired_at is None else self._wired_at
        if not self.has_buttons and now - since >= _RETRY_S:
            self.wire(self._wiring, self._buttons)
        touches = Touches()
        with self._giving_up_on_failure():
            for buttons in filter(None, (self._players, self._table)):
                touches.presses.extend(buttons.presses(now))
                touches.held.update(buttons.held(now))
                touches.stuck.update(buttons.stuck(now) if now - since >= _LET_GO_S else ())
        return touches

    @contextmanager
    def _giving_up_on_failure(self) -> Iterator[None]:
        """Buttons that open and then prove unusable would do so again, so they are not retried."""
        try:
            yield
        except HardwareError as error:
            self._release()
            self.problems, self._wired_at = [worded(error)], inf

    def switch(self, on: Collection[str]) -> None:
        if self._outputs:
            self._outputs.switch(on)

    def _release(self) -> None:
        self._devices.close()
        self._players = self._table = self._outputs = self._listener = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._release()
        self._header.close()
