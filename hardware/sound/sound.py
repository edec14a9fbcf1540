"""A stretch of sound, as every source gives it."""

import wave
from dataclasses import dataclass
from io import BytesIO
from typing import Protocol

import av
import numpy as np
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.float32]


@dataclass(frozen=True)
class Sound:
    """One channel at `RATE`, from -1 to 1. `t` is the time of its first sample."""

    samples: Samples
    t: float

    @property
    def until(self) -> float:
        return self.t + len(self.samples) / RATE

    def between(self, since: float, until: float) -> "Sound":
        first, last = (max(round((t - self.t) * RATE), 0) for t in (since, until))
        return Sound(self.samples[first:last], self.t + first / RATE)

    def as_wav(self) -> bytes:
        content = BytesIO()
        with wave.open(content, "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((np.clip(self.samples, -1, 1) * 32767).astype("<i2").tobytes())
        return content.getvalue()

    @staticmethod
    def from_wav(content: bytes, t: float = 0) -> "Sound":
        """Of one channel and 16 bits."""
        with wave.open(BytesIO(content)) as file:
            samples = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32767
            return Sound(resampled(samples.astype(np.float32), file.getframerate()), t)


class Source(Protocol):
    def between(self, since: float, until: float) -> Sound | None:
        """None unless all of it was caught."""


def resampled(samples: Samples, rate: int) -> Samples:
    """From `rate` to `RATE`."""
    if rate == RATE or not len(samples):
        return samples
    resampler = av.AudioResampler("flt", "mono", RATE)
    frames = [*resampler.resample(as_frame(samples, rate)), *resampler.resample(None)]
    return np.concatenate([samples[:0], *(frame.to_ndarray()[0] for frame in frames)], dtype=np.float32)


def as_frame(samples: Samples, rate: int = RATE) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples[None], np.float32), "flt", "mono")
    frame.sample_rate = rate
    return frame
