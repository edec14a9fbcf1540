"""Finds out which button is whose: "North, press yours"."""

from math import inf

from cardref.live.panel import Panel
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import ButtonSettings, ExtraSettings, Wiring
from dashboard.live.sources import Source
from referee.games import OWN_BUTTONS
from referee.log import SEATS, TABLE
from referee.phrases import phrase
from referee.player_words import possessive, seat_name
from referee.precision import Precision, finest_ms

_ECHO_S = 0.4  # A key that the kernel reports comes from the browser too, within this long.


class ButtonFinder:
    """Asks for each button in turn: north's, south's and the table button, or else those of `game`.

    What is `found` is a pin or another source. It is kept once all but the table button have been pressed.
    """

    def __init__(self, panel: Panel, runtime: RuntimeSettings, game: str | None, *, only_pins: bool) -> None:
        self.found: dict[str, int | Source] = {}
        self.problem: str | None = None
        self.game, self._panel, self._runtime = game, panel, runtime
        self._buttons = tuple(OWN_BUTTONS[game]) if game else (*SEATS, TABLE)
        self._from_a_page: list[tuple[float, Source]] = []
        self._heard_here_at = -inf
        self._precisions: dict[int | Source, Precision | None] = {}
        panel.listen(only_pins=only_pins)

    @property
    def awaited(self) -> str | None:
        return next((button for button in self._buttons if button not in self.found), None)

    @property
    def finest_ms(self) -> float:
        """Slaps this close cannot be told apart by the players' buttons that have been found."""
        return finest_ms(*(self._precisions[each] for name, each in self.found.items() if name != TABLE))

    def listen(self, now: float) -> None:
        pressed, button = self._pressed(now), self.awaited
        if not pressed or not button:
            return
        first, table_button = pressed[0], self._runtime.setup.sources.get(TABLE)
        owner = next((name for name, each in self.found.items() if each == first), None)
        if len(set(pressed)) > 1:
            self.problem = phrase("Several buttons were pressed together. Press just one.")
        elif self.game and first == (table_button or self._runtime.settings.extras.table_button):
            self.problem = phrase("That was the table button.")
        elif owner and self.game:
            self.problem = phrase("That button has been pressed already.")
        elif owner:
            self.problem = phrase("That was %(whose)s button again.", whose=possessive(seat_name(owner)))
        elif isinstance(first, Source) and first.kind == "touch" and first.code != button:
            self.problem = phrase("That half of the table view is somebody else's.")
        else:
            self.found[button], self.problem = first, None
            if self.awaited in (None, TABLE):
                self._keep()

    def _pressed(self, now: float) -> list[int | Source]:
        """The kernel's stamp is the better, so a page's key or gamepad waits to see if it is only an echo."""
        pressed = []
        for each, precision in self._panel.pressed(now).items():
            self._precisions[each] = precision
            if isinstance(each, Source) and each.kind in ("key", "gamepad"):
                self._from_a_page.append((now, each))
            else:
                pressed.append(each)
                self._heard_here_at = now if isinstance(each, Source) and each.kind == "evdev" else self._heard_here_at
        due = [(t, source) for t, source in self._from_a_page if now - t >= _ECHO_S]
        del self._from_a_page[: len(due)]
        return [*pressed, *(source for t, source in due if abs(t - self._heard_here_at) > _ECHO_S)]

    def _keep(self) -> None:
        runtime, settings = self._runtime, self._runtime.settings
        on_pins = {name: each for name, each in self.found.items() if isinstance(each, int)}
        # Every player's button has a pin of its own in the settings, whether it uses it or not.
        before = settings.buttons_for(self.game) if self.game else settings.buttons.model_dump()
        spare = (pin for pin in (*before.values(), *range(2, 28)) if pin not in on_pins.values())
        pins = {name: on_pins.get(name) or next(spare) for name in before}
        extras = {name: pin for name, pin in settings.extras if pin not in (*on_pins.values(), *pins.values())}
        if TABLE in on_pins:
            extras["table_button"] = on_pins[TABLE]
        sources = {
            name: source
            for name, source in runtime.setup.sources.items()
            if name not in self.found and not (name == TABLE and source in self.found.values())
        } | {name: each for name, each in self.found.items() if isinstance(each, Source)}
        buttons, others = settings.buttons, runtime.setup.game_buttons
        if self.game:
            others = others | {self.game: pins}
        else:
            buttons = ButtonSettings(**pins)
        wiring = Wiring(buttons=buttons, extras=ExtraSettings(**extras))
        runtime.decide(wiring=wiring, game_buttons=others, sources=sources)
