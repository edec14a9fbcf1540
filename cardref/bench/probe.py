"""`cardref run` with mock pins, which also prints what its frames cost. `process.py` starts it."""

import json
import os
import sys
import threading
import time
from collections import Counter
from contextlib import nullcontext
from random import Random
from unittest.mock import patch

from cardref.bench.peak_memory import peak_mb
from cardref.cli import main as cardref
from cardref.live.loop import Loop
from cardref.setup.settings import Settings
from hardware.cameras.frame import Frame
from hardware.mock import SimulatedPins, bouncing_press
from referee.rulings import Ruling

_PARTS = {"MainThread": "loop", "camera": "camera", "video": "video", "stills": "stills", "archive writer": "archive"}


def _spent_ms() -> Counter[str]:
    """Of the whole process and its children, and of each of its lasting threads where the system tells."""
    times = os.times()
    spent_s = {"process": time.process_time() + times.children_user + times.children_system}
    for thread in threading.enumerate():
        if sys.platform == "linux" and thread.name in _PARTS:
            spent_s[_PARTS[thread.name]] = time.clock_gettime(time.pthread_getcpuclockid(thread.ident or 0))
    return Counter({part: round(seconds * 1000) for part, seconds in spent_s.items()})


class _Probe:
    def __init__(self, presses: list[tuple[str, float]], busy_s: float, idle_from_s: float) -> None:
        self.pins, self._busy_s, self._idle_from_s, pins = (
            SimulatedPins(),
            busy_s,
            idle_from_s,
            dict(Settings().buttons),
        )
        edges = ((edge, pins[button]) for button, t in presses for edge in bouncing_press(t, 0.1, Random(0)))
        self._edges = sorted(edges, key=lambda each: each[0].t)
        self._began: float | None = None
        self._frames: Counter[str] = Counter()
        self._spans: dict[str, tuple[Counter[str], Counter[str]]] = {}

    def note(self, frame: Frame) -> None:
        self._began = self._began or frame.t
        t = frame.t - self._began
        while self._edges and self._edges[0][0].t <= t:
            edge, pin = self._edges.pop(0)
            self.pins.edge(pin, self._began + edge.t, edge.pressed)
        if span := "busy" if t <= self._busy_s else "idle" if t >= self._idle_from_s else None:
            spent = _spent_ms()
            self._frames[span] += 1
            first, last = self._spans.get(span, (spent, spent))
            self._spans[span] = first, last | spent  # A thread that has ended keeps its time.

    def _each_frame_ms(self, span: str) -> dict[str, float]:
        first, last = self._spans[span]
        return {part: ms / max(self._frames[span] - 1, 1) for part, ms in (last - first).items()}

    def figures(self) -> dict[str, float]:
        busy, idle = map(self._each_frame_ms, ("busy", "idle"))
        whole = busy.pop("process")
        parts = busy | {"dashboard": whole - sum(busy.values())} if busy else {}
        return {
            "process_ms_mean": round(whole, 2),
            **{f"process_{part}_ms": round(ms, 2) for part, ms in parts.items()},
            "process_idle_ms": round(idle["process"], 2),
            "process_frames": self._frames["busy"],
            "process_peak_mb": peak_mb(),
        }


def main() -> None:
    probe, step = _Probe(**json.loads(sys.argv[1])), Loop.step

    def noted(loop: Loop, frame: Frame | None) -> list[Ruling]:
        if frame:
            probe.note(frame)
        return step(loop, frame)

    with patch("cardref.cli.play.open_header", lambda: nullcontext(probe.pins)), patch.object(Loop, "step", noted):
        cardref(["run", *sys.argv[2:]], standalone_mode=False)
    print(json.dumps(probe.figures()))


if __name__ == "__main__":
    main()
