"""Finds the call in a few seconds of sound, with a small network that knows that one word."""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hardware.sound.sound import RATE, Samples, Sound
from vision.onnx_model import OnnxModel

SHIPPED = Path(__file__).with_name("call.onnx")
BANDS, STEP_S = 40, 0.04  # The network gives a score for each step.

_THRESHOLD = -1.15  # Where the tuning voices give over 95 % of calls, and under 2 % of other talk.
_NUDGES = (0, -1), (-1, 0), (1, 1), (0, 2)  # In bands and frames. Their mean score is steadier than any one.
_APART_S = 0.4
_VOWEL_FRAMES, _STANDS_OUT_BY = 31, 0.35  # About 6 dB.
_WINDOW, _HOP = 400, 160
_RANGE = 1e-5  # Of power: what lies 50 dB under the loud moments is all alike.


def _mel_filters() -> Samples:
    edges_hz = 700 * np.expm1(np.linspace(np.log1p(100 / 700), np.log1p(7600 / 700), BANDS + 2))
    hz = np.fft.rfftfreq(_WINDOW, 1 / RATE)
    return np.stack([np.interp(hz, edges_hz[n : n + 3], (0, 1, 0)) for n in range(BANDS)], 1).astype(np.float32)


_MEL, _TAPER = _mel_filters(), np.hanning(_WINDOW).astype(np.float32)


def spectrogram(samples: Samples) -> Samples:
    """Bands by hundredths of a second. It is the same however loud the microphone is set."""
    frames = sliding_window_view(np.pad(samples, (_WINDOW // 2, _WINDOW // 2 - 1)), _WINDOW)[::_HOP]
    power = np.abs(np.fft.rfft(frames * _TAPER)).astype(np.float32) ** 2 @ _MEL
    loud = np.percentile(power.max(axis=1), 95) + 1e-12
    return np.asarray(np.log(power / loud + _RANGE).T / 4 + 1.5, np.float32)


def _stands_out(picture: Samples) -> NDArray[np.bool_]:
    """By step. With nothing louder to go by, a steady hiss is turned up until the network hears words in it."""
    over_the_floor = (picture - np.percentile(picture, 20, axis=1, keepdims=True)).mean(axis=0)
    around = sliding_window_view(np.pad(over_the_floor, _VOWEL_FRAMES // 2), _VOWEL_FRAMES)[:: round(STEP_S * 100)]
    return np.asarray(np.median(around, axis=1) > _STANDS_OUT_BY)


class Recogniser:
    def __init__(self, model: Path = SHIPPED) -> None:
        self._model = OnnxModel(model)

    def scores(self, samples: Samples) -> Samples:
        """For each step, the log-odds that it is the middle of a call."""
        picture, bands = spectrogram(samples), np.arange(BANDS)
        nudged = (np.roll(picture.take(bands + up, 0, mode="clip"), later, 1) for up, later in _NUDGES)
        scores = np.mean([self._model(each[None])[0][0] for each in nudged], 0)
        return np.asarray(np.where(_stands_out(picture), scores, -np.inf), np.float32)

    def calls(self, sound: Sound) -> tuple[float, ...]:
        """The time of each one's middle. Two that are said together count as one."""
        scores, found = self.scores(sound.samples), list[float]()
        for step in np.argsort(-scores):
            t = round(sound.t + int(step) * STEP_S, 3)
            if scores[step] > _THRESHOLD and all(abs(t - other) > _APART_S for other in found):
                found.append(t)
        return tuple(sorted(found))
