"""Plays synthetic races to the recogniser, and counts what it hears."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from time import process_time
from typing import get_args

from cardref.hearing.races import AFTER_S, BEFORE_S
from cardref.hearing.recogniser import Recogniser
from cardref.sim.sound.scenes import NoisyTable, Said
from cardref.sim.sound.voices import Speaker
from hardware.sound.sound import Sound

ALL = "all"
_IN_PLACE_S = 0.25


@dataclass
class Tally:
    """Races, and those in which a call was heard, by condition and then by what was said."""

    races: defaultdict[str, Counter[Said]] = field(default_factory=lambda: defaultdict(Counter))
    heard: defaultdict[str, Counter[Said]] = field(default_factory=lambda: defaultdict(Counter))
    errors_ms: list[float] = field(default_factory=list)
    took_ms: list[float] = field(default_factory=list)

    def shares(self, condition: str) -> dict[str, float]:
        return {said: round(self.heard[condition][said] / n, 4) for said, n in self.races[condition].items()}


def hear_races(speakers: Sequence[Speaker], each: int, seed: int) -> Tally:
    """A call counts as heard only if it is placed where it was."""
    table, recogniser, tally = NoisyTable(speakers, seed), Recogniser(), Tally()
    for said in get_args(Said) * each:
        scene, began = table.scene(said, BEFORE_S + AFTER_S), process_time()
        found = recogniser.calls(Sound(scene.samples, 0))
        tally.took_ms.append((process_time() - began) * 1000)
        errors_s = [abs(t - true) for t in found for true in scene.calls if abs(t - true) <= _IN_PLACE_S]
        tally.errors_ms += [min(errors_s) * 1000] if errors_s else []
        for condition in (ALL, *scene.conditions):
            tally.races[condition][said] += 1
            tally.heard[condition][said] += bool(errors_s if scene.calls else found)
    return tally
