"""In the guest: 1,000 races through the real kernel, lgpio and gpiozero. The argument is a seed."""

import json
import math
import os
import platform
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from random import Random

from hardware.buttons.edge_queue import QUEUE_LENGTH
from hardware.buttons.presses import Buttons
from tests.kernel.rig import PINS, Generator, Race, Step, bounce, referee, stall

RACES = {"idle": 500, "stalled": 300, "loaded": 150, "interpreter_busy": 50}
SHORTEST_GAP_S, LONGEST_GAP_S = 0.0002, 0.05
ERROR_LIMIT_MS = 0.1


def plan(number: int, condition: str, rng: Random) -> list[Step]:
    """Gaps spread evenly over a logarithmic scale with both its ends, each one run in both orders."""
    share = number // 2 / (RACES[condition] // 2 - 1)
    gap_s = SHORTEST_GAP_S * (LONGEST_GAP_S / SHORTEST_GAP_S) ** share
    start, steps = rng.uniform(0.005, 0.04), []
    for pin, t in zip(sorted(PINS.values(), reverse=bool(number % 2)), (start, start + gap_s), strict=True):
        closing_edges = rng.randrange(3, 16, 2)
        most = QUEUE_LENGTH - closing_edges if condition == "stalled" else 15
        steps += bounce(pin, t, "down", closing_edges, rng)
        steps += bounce(pin, t + rng.uniform(0.03, 0.09), "up", rng.randrange(1, most + 1, 2), rng)
    if condition == "stalled":
        before, between, after = 0.001, start + gap_s / 2, start + gap_s + rng.uniform(0, 0.12)
        frozen = rng.choice([before, before, between, after])
        steps += stall(frozen, frozen + rng.uniform(0.05, 3))
    return steps


@contextmanager
def other_processes_burning_cpu() -> Iterator[None]:
    burners = [subprocess.Popen(["edges", "burn"]) for _ in range(4)]
    try:
        yield
    finally:
        for burner in burners:
            burner.send_signal(signal.SIGKILL)
            burner.wait()


@contextmanager
def a_thread_holding_the_interpreter() -> Iterator[None]:
    done = threading.Event()

    def work() -> None:
        while not done.is_set():
            bytes(1_000_000).count(1)

    threading.Thread(target=work).start()
    try:
        yield
    finally:
        done.set()


def is_right(race: Race) -> bool:
    return race.calls == [("stress", race.first)] and race.rulings[0].margin_ms is not None


def summary(races: list[Race]) -> dict[str, float | None]:
    """A race that is not right counts as an unbounded error, which JSON has to write as null."""
    errors = sorted(abs(race.rulings[0].margin_ms - race.gap_ms) if is_right(race) else math.inf for race in races)
    ranked = [round(error, 4) if error < math.inf else None for error in errors]
    return {
        "races": len(races),
        "right": sum(map(is_right, races)),
        "margin_error_ms_p99": ranked[math.ceil(0.99 * len(ranked)) - 1],
        "margin_error_ms_max": ranked[-1],
        "gap_ms_min": round(min(race.gap_ms for race in races), 3),
        "gap_ms_max": round(max(race.gap_ms for race in races), 3),
    }


def main(seed: int) -> bool:
    print(f"Simulated pins on Linux {platform.release()} in QEMU, {os.cpu_count()} core, seed {seed}.")
    loads = {"loaded": other_processes_burning_cpu, "interpreter_busy": a_thread_holding_the_interpreter}
    rng, all_races = Random(seed), []
    with Buttons(PINS) as buttons, closing(Generator()) as generator:
        for condition, count in RACES.items():
            with loads.get(condition, nullcontext)():
                races = [referee(buttons, generator, plan(number, condition, rng)) for number in range(count)]
            for race in races:
                if not is_right(race):
                    print(f"Wrong: {race.first} was first by {race.gap_ms:.3f} ms, and the referee said {race.rulings}")
            print(json.dumps({"condition": condition, **summary(races)}))
            all_races += races
    total = summary(all_races)
    print(json.dumps({"condition": "all", **total}))
    print(json.dumps({key: total[key] for key in ("races", "right", "margin_error_ms_p99")}))
    return total["right"] == total["races"] and total["margin_error_ms_p99"] <= ERROR_LIMIT_MS


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1])))
