"""A simulated table in the live loop, for benchmarks that need more than the referee."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from cardref.live.loop import Loop
from cardref.live.panel import Panel
from cardref.live.rig import Rig
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.sim.rig import SimulatedTable
from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.recording.recorder import Recorder
from cardref.storage.recovery import Recovered
from hardware.cameras.feed import SimulatedFeed
from vision.eyes import Eyes


@contextmanager
def demo_table(seed: int, runtime: RuntimeSettings, *, paced: bool) -> Iterator[tuple[Loop, Rig, ArchiveWriter]]:
    """Paced, it waits for the disk no more than a real table does."""
    with (
        SimulatedTable(seed, headless=True) as simulated,
        ArchiveWriter(runtime.data, patient=not paced) as writer,
        Panel(lambda: nullcontext(simulated.pins), runtime.wiring) as panel,
        Recorder(runtime.data, runtime.settings.recording, patient=not paced) as recorder,
    ):
        rig = Rig(SimulatedFeed(simulated, paced=paced), panel, simulated.clock, None, simulated)
        loop = Loop(rig, writer, recorder, Eyes(), runtime, Recovered())
        try:
            yield loop, rig, writer
        finally:
            loop.stop()
