"""A few seconds at a noisy table, as one microphone would catch them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator

from cardref.sim.sound.voices import Speaker
from hardware.sound.sound import RATE, Samples

Said = Literal["call", "talk", "sound-alike", "nothing"]
_BANK = 64  # How many rooms, slaps and tunes a table has, since making them is slow.


@dataclass(frozen=True)
class Scene:
    """`calls` are the times of their middles."""

    samples: Samples
    calls: tuple[float, ...]
    conditions: tuple[str, ...]


class NoisyTable:
    """A player's voice has a power of 1. Chatter and music lie 5 to 20 dB under it, and a slap peaks above it."""

    def __init__(self, speakers: Sequence[Speaker], seed: int) -> None:
        self._dice = dice = np.random.default_rng(seed)
        self._makes = [[each for each in speakers if each.voice.make == make] for make in _makes_of(speakers)]
        self._rooms, self._slaps = [_room(dice) for _ in range(4 * _BANK)], [_slap(dice) for _ in range(4 * _BANK)]
        self._tunes, self._hums = [_tune(dice) for _ in range(_BANK)], [_hum(dice) for _ in range(_BANK // 4)]

    def scene(self, said: Said, seconds: float) -> Scene:
        dice, mix = self._dice, np.zeros(round(seconds * RATE), np.float32)
        first, child, two = self._speaker(), dice.random() < 0.4, dice.random() < 0.4
        at, calls = dice.uniform(0.5, seconds - 0.7), list[float]()
        for speaker, middle, level_db in [(first, at, 0.0), (self._speaker(), at + dice.uniform(0, 0.25), -3.0)][
            : 1 + two
        ]:
            # Against a call, the other player says something else now and then.
            calling = said == "call" and (not calls or dice.random() < 0.75)
            words = speaker.calls if calling else speaker.talk if said == "talk" else speaker.sound_alikes
            _add(mix, self._spoken(words, child) * _gain(level_db + dice.uniform(-3, 3)), middle)
            calls += [middle] * calling
        if dice.random() < 0.5:
            aside = self._spoken(first.talk, child)
            _add(mix, aside, at + dice.choice((-1, 1)) * (len(aside) / RATE / 2 + dice.uniform(0.35, 0.8)))
        if said == "nothing":
            mix[:] = 0
        for _ in range(dice.integers(1, 3)):
            slap = self._one_of(self._slaps)
            _add(mix, slap * _gain(dice.uniform(10, 26)), at + dice.uniform(-0.5, 0.3) + len(slap) / RATE / 2)
        behind = ("quiet", "chatter", "music", "chatter and music")[dice.integers(4)]
        if "chatter" in behind:
            mix += self._chatter(len(mix)) * _gain(dice.uniform(-20, -5))
        if "music" in behind:
            mix += self._piece_of(self._tunes, len(mix)) * _gain(dice.uniform(-20, -5))
        mix = _convolved(mix, self._one_of(self._rooms))
        mix += self._piece_of(self._hums, len(mix)) * mix.std() * _gain(dice.uniform(-40, -15))
        voice, age, voices = first.voice, "child-like" if child else "adult", "two at once" if two else "one voice"
        loudest = np.abs(mix).max() * min(dice.uniform(0.2, 2), 1)  # Cheap microphones clip.
        samples = np.asarray(np.clip(mix / loudest, -1, 1) * _gain(dice.uniform(-25, 0)), np.float32)
        return Scene(samples, tuple(calls), (voice.make, voice.language, age, voices, behind))

    def _speaker(self) -> Speaker:
        make = self._makes[self._dice.integers(len(self._makes))]
        return make[self._dice.integers(len(make))]

    def _one_of(self, sounds: Sequence[Samples]) -> Samples:
        return sounds[int(self._dice.integers(len(sounds)))]

    def _piece_of(self, sounds: Sequence[Samples], length: int) -> Samples:
        whole = self._one_of(sounds)
        return whole[(first := self._dice.integers(len(whole) - length)) : first + length]

    def _spoken(self, words: Sequence[Samples], child: bool) -> Samples:
        """Played faster, a voice has the higher pitch and the shorter throat of a child."""
        return _faster(self._one_of(words), self._dice.uniform(*((1.18, 1.42) if child else (0.88, 1.12))))

    def _chatter(self, length: int) -> Samples:
        chatter = np.zeros(length, np.float32)
        for _ in range(self._dice.integers(1, 4)):
            speaker, at = self._speaker(), self._dice.uniform(-0.2, 0.4)
            while at < length / RATE:
                _add(chatter, words := self._one_of(speaker.talk), at + len(words) / RATE / 2)
                at += len(words) / RATE + self._dice.uniform(0, 0.3)
        return _levelled(chatter)


def _makes_of(speakers: Sequence[Speaker]) -> list[str]:
    return sorted({each.voice.make for each in speakers})


def _gain(db: float) -> float:
    return float(10 ** (db / 20))


def _levelled(sound: Samples) -> Samples:
    return np.asarray(sound / sound.std(), np.float32)


def _add(mix: Samples, sound: Samples, middle_s: float) -> None:
    begins = round(middle_s * RATE) - len(sound) // 2
    first, last = max(begins, 0), min(begins + len(sound), len(mix))
    if first < last:
        mix[first:last] += sound[first - begins : last - begins]


def _faster(sound: Samples, times: float) -> Samples:
    length = -(-len(sound) // 1024) * 1024  # Round lengths are much quicker to transform.
    shorter = round(length / times / 128) * 128
    return np.asarray(
        np.fft.irfft(np.fft.rfft(sound, length), shorter)[: len(sound) * shorter // length] / times, np.float32
    )


def _convolved(sound: Samples, response: Samples) -> Samples:
    length = -(-(len(sound) + len(response)) // 4096) * 4096
    return np.fft.irfft(np.fft.rfft(sound, length) * np.fft.rfft(response, length))[: len(sound)].astype(np.float32)


def _coloured(dice: Generator, sound: Samples, spread_db: float, tilt_db: float = 0) -> Samples:
    """`tilt_db` is the change from the lowest pitches to the highest."""
    hz, points = np.fft.rfftfreq(len(sound), 1 / RATE), np.geomspace(100, 8000, 9)
    db = np.interp(hz, points, dice.normal(0, spread_db, 9) + np.linspace(0, tilt_db, 9))
    return np.fft.irfft(np.fft.rfft(sound) * 10 ** (db / 20), len(sound)).astype(np.float32)


def _dying(dice: Generator, seconds: float, within_s: float) -> Samples:
    """Noise that falls by 60 dB `within_s`."""
    t = np.arange(round(seconds * RATE)) / RATE
    return (dice.normal(size=len(t)) * 10 ** (-3 * t / within_s)).astype(np.float32)


def _room(dice: Generator) -> Samples:
    """The echo of a living room, and the microphone's own colour."""
    response = _dying(dice, 0.4, dice.uniform(0.15, 0.7))
    response *= _gain(dice.uniform(-18, 0)) / np.linalg.norm(response)
    response[:64], response[32] = 0, 1
    return _coloured(dice, response, 3, dice.uniform(-10, 14))


def _slap(dice: Generator) -> Samples:
    slap = _coloured(dice, _dying(dice, 0.25, dice.uniform(0.04, 0.25)), 5, dice.uniform(-30, 0))
    return np.asarray(slap / np.abs(slap).max(), np.float32)


def _hum(dice: Generator) -> Samples:
    hum = _coloured(dice, dice.normal(size=5 * RATE).astype(np.float32), 3, dice.uniform(-30, 0))
    return _levelled(hum)


def _tune(dice: Generator) -> Samples:
    """Three parts, with drums and cymbals, which hiss as the call does."""
    tune, beat_s, key_hz = np.zeros(5 * RATE, np.float32), dice.uniform(0.18, 0.4), dice.uniform(55, 110)
    t, cymbal = np.arange(round(2 * beat_s * RATE), dtype=np.float32) / RATE, _dying(dice, 0.3, dice.uniform(0.1, 0.6))
    drums = _coloured(dice, cymbal, 3, 25), _slap(dice)
    timbres = dice.random((3, 6), np.float32) / np.arange(1, 7, dtype=np.float32)
    for beat in np.arange(0, 5, beat_s):
        for octave, timbre in enumerate(timbres):
            hz = float(key_hz * 2 ** (1.5 * octave + dice.choice((0, 2, 4, 7, 9)) / 12))
            note = timbre @ np.sin(np.outer(np.arange(1, 7, dtype=np.float32), t * (2 * np.pi * hz)))
            _add(tune, note * np.exp(-t * dice.uniform(2, 12)), beat + beat_s)
        drum = drums[dice.integers(2)]
        _add(tune, drum / np.abs(drum).max() * dice.uniform(0, 4), beat + len(drum) / RATE / 2)
    return _levelled(tune)
