"""The set-up page's questions about the wiring, which are answered by pressing and looking."""

from cardref.choices import Choices
from cardref.cues import BUZZ, OFF, Signals, lights
from cardref.panel import TABLE, Panel
from cardref.settings import ButtonSettings, ExtraSettings, Wiring
from dashboard.setup import Lit
from referee.phrases import phrase
from referee.player_words import possessive, seat_name

_BUTTONS = ("north", "south", TABLE)
_IN_THE_DIAGRAM = {"north_light": 23, "south_light": 24, "buzzer": 25}


class ButtonFinder:
    """Asks for each button in turn. The wiring is kept once both players have pressed."""

    def __init__(self, panel: Panel, choices: Choices) -> None:
        self.pins: dict[str, int] = {}
        self.problem: str | None = None
        self._panel, self._choices = panel, choices
        panel.listen()

    @property
    def awaited(self) -> str | None:
        return next((button for button in _BUTTONS if button not in self.pins), None)

    def listen(self, now: float) -> None:
        pressed = self._panel.pins_pressed(now)
        if not pressed or not self.awaited:
            return
        owner = next((button for button, pin in self.pins.items() if pin == pressed[0]), None)
        if len(set(pressed)) > 1:
            self.problem = phrase("Several buttons were pressed together. Press just one.")
        elif owner:
            self.problem = phrase("That was %(whose)s button again.", whose=possessive(seat_name(owner)))
        else:
            self.pins[self.awaited], self.problem = pressed[0], None
            if "south" in self.pins:
                self._keep()

    def _keep(self) -> None:
        extras = {name: pin for name, pin in self._choices.settings.extras if pin not in self.pins.values()}
        if TABLE in self.pins:
            extras["table_button"] = self.pins[TABLE]
        buttons = ButtonSettings(north=self.pins["north"], south=self.pins["south"])
        self._choices.decide(wiring=Wiring(buttons=buttons, extras=ExtraSettings(**extras)))


class LightTest:
    """Lights one LED and asks whose it is, so that the two may be wired either way round."""

    def __init__(self, panel: Panel, choices: Choices, now: float) -> None:
        self._choices, self._began = choices, now
        wiring = choices.wiring
        taken = {pin for _, pin in (*wiring.buttons, *wiring.extras)}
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
        self._choices.decide(wiring=_with_outputs(self._choices.wiring, pins))


def _with_outputs(wiring: Wiring, pins: dict[str, int | None]) -> Wiring:
    return Wiring(buttons=wiring.buttons, extras=wiring.extras.model_copy(update=pins))
