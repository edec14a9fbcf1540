"""The set-up page's questions about the wiring, which are answered by pressing and looking."""

from cardref.live.cues import BUZZ, OFF, Signals, lights
from cardref.live.panel import Panel
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import ButtonSettings, ExtraSettings, Wiring
from dashboard.setup.view import Lit
from referee.games import OWN_BUTTONS
from referee.log import SEATS, TABLE
from referee.phrases import phrase
from referee.player_words import possessive, seat_name

_IN_THE_DIAGRAM = {"north_light": 23, "south_light": 24, "buzzer": 25}


class ButtonFinder:
    """Asks for each button in turn: north's, south's and the table button, or else those of `game`.

    The wiring is kept once all but the table button have been pressed.
    """

    def __init__(self, panel: Panel, runtime: RuntimeSettings, game: str | None = None) -> None:
        self.pins: dict[str, int] = {}
        self.problem: str | None = None
        self.game, self._panel, self._runtime = game, panel, runtime
        self._buttons = tuple(OWN_BUTTONS[game]) if game else (*SEATS, TABLE)
        panel.listen()

    @property
    def awaited(self) -> str | None:
        return next((button for button in self._buttons if button not in self.pins), None)

    def listen(self, now: float) -> None:
        pressed = self._panel.pins_pressed(now)
        if not pressed or not self.awaited:
            return
        owner = next((button for button, pin in self.pins.items() if pin == pressed[0]), None)
        if len(set(pressed)) > 1:
            self.problem = phrase("Several buttons were pressed together. Press just one.")
        elif self.game and pressed[0] == self._runtime.settings.extras.table_button:
            self.problem = phrase("That was the table button.")
        elif owner and self.game:
            self.problem = phrase("That button has been pressed already.")
        elif owner:
            self.problem = phrase("That was %(whose)s button again.", whose=possessive(seat_name(owner)))
        else:
            self.pins[self.awaited], self.problem = pressed[0], None
            if self.awaited in (None, TABLE):
                self._keep()

    def _keep(self) -> None:
        runtime = self._runtime
        extras = {name: pin for name, pin in runtime.settings.extras if pin not in self.pins.values()}
        if TABLE in self.pins:
            extras["table_button"] = self.pins[TABLE]
        buttons, others = runtime.settings.buttons, runtime.setup.game_buttons
        if self.game:
            others = others | {self.game: self.pins}
        else:
            buttons = ButtonSettings(north=self.pins["north"], south=self.pins["south"])
        runtime.decide(wiring=Wiring(buttons=buttons, extras=ExtraSettings(**extras)), game_buttons=others)


class LightTest:
    """Lights one LED and asks whose it is, so that the two may be wired either way round."""

    def __init__(self, panel: Panel, runtime: RuntimeSettings, now: float) -> None:
        self._runtime, self._began = runtime, now
        wiring = runtime.wiring
        taken = {pin for _, pin in (*wiring.buttons, *wiring.extras)}
        taken.update(*(pins.values() for pins in runtime.settings.game_buttons.values()))
        self._pins = {
            name: getattr(wiring.extras, name) or (None if pin in taken else pin)
            for name, pin in _IN_THE_DIAGRAM.items()
        }
        panel.wire(_with_outputs(wiring, self._pins))

    def signals(self, now: float) -> Signals:
        return lights("north") | (BUZZ if (now - self._began) % 3 < 0.15 else OFF)

    def answer(self, lit: Lit) -> None:
        pins = self._pins
        if lit == "south":
            pins = pins | {"north_light": pins["south_light"], "south_light": pins["north_light"]}
        elif lit != "north":
            pins = dict.fromkeys(pins) | ({"buzzer": pins["buzzer"]} if lit == "buzzer" else {})
        self._runtime.decide(wiring=_with_outputs(self._runtime.wiring, pins))


def _with_outputs(wiring: Wiring, pins: dict[str, int | None]) -> Wiring:
    return Wiring(buttons=wiring.buttons, extras=wiring.extras.model_copy(update=pins))
