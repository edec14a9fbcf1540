import time
from contextlib import nullcontext
from random import Random

from cardref.importing.uploads import Uploads
from cardref.live.loop import Loop
from cardref.live.panel import Panel
from cardref.live.remote import Remote
from cardref.live.rig import Rig
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import ExtraSettings, load_setup
from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.library import GameLibrary
from cardref.storage.recording.recorder import Recorder
from cardref.storage.recovery import in_charge_of
from hardware.cameras.frame import Frame
from hardware.errors import HardwareError
from hardware.mock import SimulatedPins, bouncing_press
from vision.eyes import Eyes

FPS = 20
EXTRAS = ExtraSettings(table_button=22, north_light=23, south_light=24, buzzer=25)


class AtOnce:
    """Stands in for the thread that saves the settings."""

    def offer(self, job):
        job()


class Evening:
    """The live loop on a clock that the test turns, with drawn pictures and mock pins. It is its own camera feed."""

    def __init__(self, stack, data, photo, settings, *, plugged_in=True, held=(), game=None):
        self.now, self.problem, self.dropped, self.plugged_in = 0.0, None, 0, plugged_in
        self.rulings, self.signals, self.power_offs, self._edges = [], [], [], []
        self.pins, self._photo, self.eyes = stack.enter_context(SimulatedPins()), photo, Eyes()
        for pin in held:
            self.pins.edge(pin, 0, True)
        with in_charge_of(data) as recovered:  # Let go at once, so that another evening can follow a "crash".
            self.runtime, self.writer = (
                RuntimeSettings(settings, load_setup(data), data, AtOnce()),
                stack.enter_context(ArchiveWriter(data)),
            )
        panel = stack.enter_context(Panel(self._open_pins, self.runtime.wiring))
        rig = Rig(self, panel, lambda: self.now, lambda: self.power_off())
        self.recorder = stack.enter_context(Recorder(data, settings.recording, patient=True))
        self.loop = Loop(rig, self.writer, self.recorder, self.eyes, self.runtime, recovered, game)
        self.table = Remote(self.loop)
        uploads = stack.enter_context(Uploads(self.runtime, under_way=lambda: self.recorder.filming))
        self.library = GameLibrary(self.table, self.writer, uploads)
        self.archive = stack.enter_context(self.library.archive())
        stack.callback(self.loop.stop)
        self.show(size=(320, 240))  # A bare table is searched all over, which is slow.

    def _open_pins(self):
        if not self.plugged_in:
            raise HardwareError("There are no pins.")
        return nullcontext(self.pins)

    def hold(self, held):
        pass

    def power_off(self):
        self.power_offs.append(self.table.view().rig.state)

    @property
    def rig(self):
        return self.table.view().rig

    @property
    def notices(self):
        return " ".join(f"{notice.title}: {notice.text}" for notice in self.rig.notices)

    @property
    def calls(self):
        return [(ruling.ruling, ruling.player) for ruling in self.rulings]

    def show(self, *cards, **options):
        self.pixels = self._photo(*cards, **{"size": (960, 540), "length": 105} | options)

    def press(self, pin, after=0.01, hold_s=0.08):
        self._edges += [(edge, pin) for edge in bouncing_press(self.now + after, hold_s, Random(pin))]

    def wait(self, seconds, fps=FPS):
        """Gives the outputs that were on in each turn meanwhile."""
        before = len(self.signals)
        for _ in range(round(seconds * fps)):
            self.now += 1 / fps
            for edge, pin in [each for each in self._edges if each[0].t <= self.now]:
                self._edges.remove((edge, pin))
                self.pins.edge(pin, edge.t, edge.pressed)
            self.rulings += self.loop.step(None if self.problem else Frame(self.pixels, self.now))
            outputs = {name: self.pins.pin(pin) for name, pin in EXTRAS}
            driven = {name: pin.states[-1].state for name, pin in outputs.items() if pin.function == "output"}
            self.signals.append({name for name, on in driven.items() if on})
        return self.signals[before:]

    def until(self, condition):
        """For what the set-up page's worker does in its own time."""
        give_up = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < give_up
            time.sleep(0.02)
            self.wait(1 / FPS)
