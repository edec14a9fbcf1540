"""The set-up page's question about the lights, which is answered by looking."""

from cardref.live.cues import BUZZ, OFF, Signals, lights
from cardref.live.panel import Panel
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import Wiring
from dashboard.setup.view import Lit

_IN_THE_DIAGRAM = {"north_light": 23, "south_light": 24, "buzzer": 25}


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
        panel.wire(_with_outputs(wiring, self._pins), sources=runtime.setup.sources)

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
