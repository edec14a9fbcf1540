"""`train`."""

import shutil
from pathlib import Path

import click
import cv2
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn

from cardref.cli.calls import train_the_call
from cardref.cli.common import PATH, tell
from vision.onnx_model import SHIPPED
from vision.training.art import Art

STEPS = {"finder": 8_500, "reader": 16_000, "segmenter": 15_000}


@click.command()
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--out", type=PATH, metavar="DIR", default="training-run", show_default=True, help="For checkpoints and models."
)
@click.option(
    "--only", type=click.Choice([*STEPS, "call"]), help="Train one model. That of the call is trained only so."
)
@click.option("--steps", type=click.IntRange(min=1), help="In place of the recipe's number.")
@click.option("--drawn-only", is_flag=True, help="Do without Debian's card art and fonts. The models come out worse.")
@click.option("--install", is_flag=True, help="When done, replace the models that this cardref uses.")
def train(seed: int, out: Path, only: str | None, steps: int | None, drawn_only: bool, install: bool) -> None:
    """Rebuild the models from generated pictures. Run it again to resume."""
    try:
        from vision.training.fit import fit  # PyTorch is optional.
    except ModuleNotFoundError as error:
        raise click.ClickException(f"Training needs {error.name}: in a clone, run pip install '.[train]'") from None
    cv2.setNumThreads(1)
    try:
        if only == "call":
            train_the_call(seed, out, steps, install=install)
            tell(f"The model is in {out}" + (", and installed." if install else ". Add --install to use it."))
            return
        art = Art([], [None], []) if drawn_only else Art.packaged(out / "art")
        columns = *Progress.get_default_columns(), MofNCompleteColumn(), TextColumn("{task.fields[loss]}")
        with Progress(*columns, console=Console(stderr=True)) as progress:
            for model in [only] if only else STEPS:
                total = steps or STEPS[model]
                task = progress.add_task(model, total=total, loss="")
                for step, losses in fit(model, art, out, total, seed):
                    if step > progress.tasks[-1].completed + 1:
                        progress.console.print(f"The {model} goes on from step {step - 1}.")
                    progress.update(task, completed=step, loss=f"loss {sum(losses.values()):.2f}")
                progress.update(task, completed=total)
                if install:
                    shutil.copy(out / f"{model}.onnx", SHIPPED)
    except OSError as error:
        raise click.ClickException(f"{error.filename or out}: {error.strerror}") from None
    tell(f"The models are in {out}" + (", and installed." if install else ". Add --install to use them."))
