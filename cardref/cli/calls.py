"""`bench calls`, and the training of what it measures."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import click
from platformdirs import user_cache_path
from rich.console import Console
from rich.progress import track

from cardref.bench.calls import ALL, hear_races
from cardref.cli.common import json_option, tell
from cardref.hearing.recogniser import SHIPPED
from cardref.sim.sound.voices import HELD_OUT, TRAINING, TUNING, Speaker, Voice, VoiceError, speaker

_VOICES = {"held-out": HELD_OUT, "tuning": TUNING}
_SHARES = (
    "{call:.1%} of calls heard; a call heard in {talk:.1%} of other talk, {sound-alike:.1%} of sound-alikes "
    "and {nothing:.1%} of wordless races"
)


def _speakers(voices: Sequence[Voice]) -> list[Speaker]:
    tell(f"Recording {len(voices)} synthetic voices, which takes some minutes the first time.")
    try:
        return [speaker(voice, user_cache_path("cardref") / "voices") for voice in voices]
    except (OSError, VoiceError) as error:
        raise click.ClickException(str(error)) from None


@click.command()
@click.option("--voices", type=click.Choice(list(_VOICES)), default="held-out", show_default=True)
@click.option("--races", type=click.IntRange(100, 100_000), default=1000, show_default=True, help="Of each kind.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@json_option
def calls(voices: str, races: int, seed: int, as_json: bool) -> None:
    """Listen for the call in races with synthetic voices, slaps, chatter and music."""
    tally = hear_races(_speakers(_VOICES[voices]), races, seed)
    shares = {condition: tally.shares(condition) for condition in sorted(tally.races)}
    took_ms, error_ms = round(median(tally.took_ms), 1), round(median(tally.errors_ms or [0]))
    if not as_json:
        for condition in (each for each in shares if each != ALL):
            click.echo(f"{condition:18} {_SHARES.format_map(shares[condition])}")
        click.echo(f"Synthetic, {races} races of each kind: {_SHARES.format_map(shares[ALL])}.")
        click.echo(f"At the median, a call was placed within {error_ms} ms, and a race took {took_ms} ms to hear.")
    figures = {"races": races, "heard": shares.pop(ALL), "placed_ms": error_ms, "race_ms": took_ms}
    click.echo(json.dumps({"simulated": True, "voices": voices, **figures, "by_condition": shares}))


def train_the_call(seed: int, out: Path, steps: int | None, *, install: bool) -> None:
    from cardref.hearing.training import STEPS, fit  # PyTorch is optional.

    out.mkdir(parents=True, exist_ok=True)
    losses = fit(_speakers(TRAINING), steps or STEPS, seed, out / SHIPPED.name)
    for _ in track(losses, "call", steps or STEPS, console=Console(stderr=True)):
        pass
    if install:
        shutil.copy(out / SHIPPED.name, SHIPPED)
