"""A simulated table in the live loop, for benchmarks that need more than the referee."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from cardref.bench.trial import PINS
from cardref.choices import Choices
from cardref.live import LiveTable
from cardref.panel import Panel
from cardref.recording.recorder import Recorder
from cardref.recovery import Recovered
from cardref.rig import Rig
from cardref.scribe import Scribe
from cardref.sim.rig import SimulatedTable
from hardware.feed import SimulatedFeed
from referee.stress.rules import Rules
from vision.eyes import Eyes


def easy_table(seed: int) -> SimulatedTable:
    return SimulatedTable(seed, Rules(), PINS, headless=True)


@contextmanager
def demo_table(
    simulated: SimulatedTable, choices: Choices, *, paced: bool, game: str | None = None
) -> Iterator[tuple[LiveTable, Rig, Scribe]]:
    """Paced, it waits for the disk no more than a real table does."""
    with (
        simulated,
        Scribe(choices.data, patient=not paced) as scribe,
        Panel(lambda: nullcontext(simulated.pins), choices.wiring) as panel,
        Recorder(choices.data, choices.settings.recording, patient=not paced) as recorder,
    ):
        rig = Rig(SimulatedFeed(simulated, paced=paced), panel, simulated.clock, None, simulated)
        table = LiveTable(rig, scribe, recorder, Eyes(), choices, Recovered(), game)
        try:
            yield table, rig, scribe
        finally:
            table.stop()
