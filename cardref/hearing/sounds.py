"""The sound around each race. It lies among the game's video, and so goes when that does."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cardref.storage.disk import append, make_folder
from hardware.sound.dubbing import dub
from hardware.sound.sound import Sound
from hardware.video.fragments import USUAL_FPS

_NAME = re.compile(r"(\d+\.\d{6})-from-(\d+\.\d{6})\.wav")


def save(folder: Path, race: float, sound: Sound) -> None:
    """It gets its name once it is whole."""
    make_folder(folder)
    unfinished = folder / "sound.part"
    unfinished.unlink(missing_ok=True)
    append(unfinished, sound.as_wav())
    unfinished.replace(folder / f"{race:012.6f}-from-{sound.t:.6f}.wav")


def sounds_in(folder: Path) -> dict[float, Path]:
    """By the time of the race."""
    return {race: path for race, _, path in _listed(folder)}


def _listed(folder: Path) -> list[tuple[float, float, Path]]:
    names = filter(None, (_NAME.fullmatch(path.name) for path in sorted(folder.glob("*.wav"))))
    return [(float(name[1]), float(name[2]), folder / name[0]) for name in names]


def with_sound(clip: Path, folder: Path, runs: Sequence[tuple[float, float]]) -> Path:
    """The clip that was joined of runs between these times, or a copy beside it with whatever sound was kept."""
    kept, placed, at = list[Sound](), list[Sound](), 0.0
    for _, t, path in _listed(folder):
        with suppress(FileNotFoundError):  # The cap has just taken it.
            kept.append(Sound.from_wav(path.read_bytes(), t))
    for since, until in runs:
        within = (sound.between(since, until) for sound in kept)
        placed += [Sound(sound.samples, at + sound.t - since) for sound in within if len(sound.samples)]
        at += until - since + 1 / USUAL_FPS
    if placed:
        dub(clip, placed, clip := clip.with_stem("dubbed"))
    return clip
