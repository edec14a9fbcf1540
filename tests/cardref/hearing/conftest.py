from pathlib import Path

import numpy as np
import pytest

from hardware.sound.sound import RATE, Sound


@pytest.fixture(scope="session")
def room():
    """Gives a quiet room's sound, with words whose middles are at given times. eSpeak NG said them, as sv+f5."""

    def room(seconds, **words):
        samples = np.random.default_rng(0).normal(0, 0.002, round(seconds * RATE)).astype(np.float32)
        for word, t in words.items():
            said = Sound.from_wav(Path(__file__).with_name(f"{word}.wav").read_bytes()).samples
            samples[round(t * RATE) - len(said) // 2 :][: len(said)] += said
        return Sound(samples, 0)

    return room
