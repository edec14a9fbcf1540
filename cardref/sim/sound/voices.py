"""Speech from synthesisers of four makes. No voice that measures the recogniser has any part in making it."""

import hashlib
import subprocess
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from cardref.sim.sound.words import CALL, SOUND_ALIKES, TALK, Language
from hardware.sound.sound import RATE, Samples, Sound, resampled

_Line = tuple[str, float]  # The words, and how many times longer than usual they take.
_PLAIN_LETTERS = str.maketrans("åäö'", "oee ")


@dataclass(frozen=True)
class Voice:
    """A Czech, Finnish or Italian voice reads the Swedish words, since it rolls its r as many Swedes do."""

    make: str
    name: str
    language: Language
    calls: int
    others: int


@dataclass(frozen=True)
class Speaker:
    voice: Voice
    calls: Sequence[Samples]
    talk: Sequence[Samples]
    sound_alikes: Sequence[Samples]


def _espeaks(variants: str) -> list[Voice]:
    accents: dict[Language, list[str]] = {"swedish": ["sv"], "english": ["en-us", "en-gb", "en-gb-scotland"]}
    return [
        Voice("espeak", f"{names[number % len(names)]}+{variant}", language, 6, 24)
        for number, variant in enumerate(variants.split())
        for language, names in accents.items()
    ]


TRAINING = [
    *_espeaks("m1 m2 m3 m5 m7 f1 f2 f4 klatt klatt3 Annie Andy anika linda steph max paul grandma zac croak"),
    *(Voice("flite", name, "english", 12, 120) for name in ("slt", "awb")),
    Voice("festival", "kal_diphone", "english", 10, 90),
    *(Voice("festival", name, "swedish", 10, 90) for name in ("czech_dita", "czech_machac", "hy_fi_mv_diphone")),
    Voice("festival", "lp_diphone", "swedish", 10, 90),
    *(Voice("piper", "en_US-ljspeech-medium", language, 50, 130) for language in ("english", "swedish")),
    *(Voice("piper", "en_US-john-medium", language, 50, 130) for language in ("english", "swedish")),
]
TUNING = [
    *_espeaks("m6 f3 belinda"),
    *(Voice("festival", name, "swedish", 8, 60) for name in ("czech_ph", "pc_diphone")),
]
HELD_OUT = [
    *_espeaks("m4 f5 Alicia klatt4"),
    Voice("flite", "rms", "english", 10, 60),
    Voice("festival", "ked_diphone", "english", 10, 60),
    *(Voice("festival", name, "swedish", 10, 60) for name in ("czech_krb", "suo_fi_lj_diphone")),
    Voice("piper", "en_GB-cori-high", "english", 12, 30),  # Given Swedish sounds, it says other words.
]


class VoiceError(Exception):
    """The message says what to install."""


def speaker(voice: Voice, cache: Path) -> Speaker:
    """What it says is kept in `cache`, since some voices are slow."""
    name = hashlib.sha256(repr((voice, TALK, SOUND_ALIKES)).encode()).hexdigest()[:12]
    dice, alike = np.random.default_rng(int(name, 16)), voice.others // 3
    words = [
        *(CALL + "!.?!"[number % 4] for number in range(voice.calls)),
        *np.resize(dice.permutation(SOUND_ALIKES[voice.language]), alike),
        *np.resize(dice.permutation(TALK[voice.language]), voice.others - alike),
    ]
    if not (path := cache / f"{name}.npz").exists():
        lines = [(str(each), round(dice.uniform(0.75, 1.45), 2)) for each in words]
        cache.mkdir(parents=True, exist_ok=True)
        np.savez(path, *map(_trimmed, _MAKES[voice.make](voice, lines)))
    with np.load(path) as stored:
        said = [stored[f"arr_{number}"] for number in range(len(words))]
    return Speaker(voice, said[: voice.calls], said[voice.calls + alike :], said[voice.calls : voice.calls + alike])


def _trimmed(samples: Samples) -> Samples:
    """Without the silence around it, and with a mean power of 1."""
    loudness = np.convolve(np.abs(samples), np.ones(RATE // 100), "same")
    first, *_, last = np.flatnonzero(loudness > 0.015 * loudness.max())
    return np.asarray(samples[first:last] / samples[first:last].std(), np.float32)


def _run(voice: Voice, *command: object) -> None:
    try:
        subprocess.run([str(part) for part in command], stdin=subprocess.DEVNULL, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        raise VoiceError(f"{command[0]} cannot speak as {voice.name}: see docs/developing/hearing.md") from None


def _espeak(voice: Voice, lines: Sequence[_Line]) -> Iterator[Samples]:
    with TemporaryDirectory() as folder:
        for number, (words, stretch) in enumerate(lines):
            path, pitch = Path(folder, "said.wav"), 30 + number * 37 % 70
            _run(voice, "espeak-ng", "-v", voice.name, "-s", round(175 / stretch), "-p", pitch, "-w", path, words)
            yield Sound.from_wav(path.read_bytes()).samples


def _flite(voice: Voice, lines: Sequence[_Line]) -> Iterator[Samples]:
    with TemporaryDirectory() as folder:
        for words, stretch in lines:
            path = Path(folder, "said.wav")
            _run(voice, "flite", "-voice", voice.name, "--setf", f"duration_stretch={stretch}", "-t", words, "-o", path)
            yield Sound.from_wav(path.read_bytes()).samples


def _festival(voice: Voice, lines: Sequence[_Line]) -> Iterator[Samples]:
    with TemporaryDirectory() as folder:
        script, paths = Path(folder, "say.scm"), [Path(folder, f"{number}.wav") for number in range(len(lines))]
        steps = (
            f"(Parameter.set 'Duration_Stretch {stretch})"
            f'(utt.save.wave (SynthText "{words.translate(_PLAIN_LETTERS)}") "{path}" \'riff)'
            for (words, stretch), path in zip(lines, paths, strict=True)
        )
        script.write_text("\n".join([f"(voice_{voice.name})", *steps]), "ascii")
        _run(voice, "festival", "--batch", script)
        yield from (Sound.from_wav(path.read_bytes()).samples for path in paths)


def _piper(voice: Voice, lines: Sequence[_Line]) -> Iterator[Samples]:
    """Its voices are English ones, which are given Swedish sounds to say."""
    try:
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from piper import PiperVoice, SynthesisConfig
    except ModuleNotFoundError as error:
        raise VoiceError(f"Piper's voices need {error.name}: in a clone, run pip install '.[voices]'") from None
    stem = f"en/{voice.name.replace('-', '/')}/{voice.name}"
    model, config = (hf_hub_download("rhasspy/piper-voices", f"{stem}.{ending}") for ending in ("onnx", "onnx.json"))
    piper, options = PiperVoice.load(model, config), onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    piper.session = onnxruntime.InferenceSession(model, options)
    if voice.language == "swedish":
        piper.config.espeak_voice = "sv"
    for words, stretch in lines:
        chunks = piper.synthesize(words, SynthesisConfig(length_scale=stretch))
        yield resampled(np.concatenate([chunk.audio_float_array for chunk in chunks]), piper.config.sample_rate)


_MAKES: dict[str, Callable[[Voice, Sequence[_Line]], Iterator[Samples]]] = {
    "espeak": _espeak,
    "flite": _flite,
    "festival": _festival,
    "piper": _piper,
}
