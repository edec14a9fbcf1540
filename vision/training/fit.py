"""The training loop, with checkpoints."""

import copy
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor, nn

from vision.errors import VisionError
from vision.training.art import Art
from vision.training.lessons import LESSONS, Lesson
from vision.training.props import Props
from vision.training.quantise import quantise

_CHECKPOINT_EVERY = 500
_EXAMPLE_BATCHES = 6
_RATE = 0.003
_WARM_UP_STEPS = 100
_COOL_DOWN = 0.4  # The rate is level until this share of the steps is left, so a run can be lengthened before then.


class _Muon(torch.optim.SGD):
    """PyTorch's own works in bfloat16, which takes longer than the rest of a step on a processor without that."""

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in (weight for weight in group["params"] if weight.grad is not None):
            momentum = self.state[weight].setdefault("momentum_buffer", torch.zeros_like(weight))
            update = weight.grad.lerp(momentum.lerp_(weight.grad, 0.05), 0.95).reshape(len(weight), -1)
            pace = group["lr"] * 0.2 * max(update.shape) ** 0.5  # As large a step as AdamW's.
            weight.mul_(1 - group["lr"] * 0.05).sub_(_orthogonal(update).reshape(weight.shape), alpha=pace)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Nearly, by five Newton-Schulz steps."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix


class _Optimiser:
    """Muon for the hidden layers, where it learns from far fewer pictures than Adam, and AdamW for the rest."""

    def __init__(self, net: nn.Module) -> None:
        self._weights = [weight for weight in net.parameters() if weight.requires_grad]
        hidden = [weight for weight in self._weights if weight.ndim > 1 and min(weight.shape[:2]) >= 32]
        rest = [weight for weight in self._weights if all(weight is not other for other in hidden)]
        self.parts = [_Muon(hidden), torch.optim.AdamW(rest, weight_decay=0.005)]

    def step(self, loss: Tensor, rate: float) -> None:
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._weights, 10)
        for part in self.parts:
            part.param_groups[0]["lr"] = rate
            part.step()
            part.zero_grad()


def _made_ahead(lesson: Lesson, rng: Random) -> Generator[list[Any], None, None]:
    """Each batch is drawn on a second core while the net learns from the one before."""
    with ThreadPoolExecutor(1) as painter:
        coming = painter.submit(lesson.samples, rng)
        while True:
            batch, coming = coming.result(), painter.submit(lesson.samples, rng)
            yield batch


def fit(model: str, art: Art, folder: Path, steps: int, seed: int) -> Iterator[tuple[int, dict[str, float]]]:
    """Train, going on from a checkpoint in `folder`, and write the ONNX file there. Yields each step and its losses."""
    torch.manual_seed(seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    lesson = LESSONS[model](Props(art))
    net = lesson.net.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    average, optimiser = copy.deepcopy(net), _Optimiser(net)
    saved = [net, average, *optimiser.parts]
    checkpoint, exact, done = folder / f"{model}.pt", folder / f"{model}-float.onnx", 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device)
        if state["seed"] != seed:
            raise VisionError(f"{checkpoint}: was trained from seed {state['seed']}; use that seed or another folder")
        done = state["step"]
        for part, part_state in zip(saved, state["parts"], strict=True):
            part.load_state_dict(part_state)
    batches = _made_ahead(lesson, Random(f"{model} {seed} {done}"))
    for step, batch in zip(range(done + 1, steps + 1), batches, strict=False):
        losses = lesson.losses(batch, device)
        pace = min(step / _WARM_UP_STEPS, 1, 0.02 + (steps - step) / (steps * _COOL_DOWN))
        optimiser.step(torch.stack(list(losses.values())).sum(), _RATE * pace)
        if step % 4 == 0:
            for slow, fast in zip(average.state_dict().values(), net.state_dict().values(), strict=True):
                if slow.is_floating_point():
                    slow.lerp_(fast, max(0.02, 4 / step))
        if step % _CHECKPOINT_EVERY == 0 or step == steps:
            folder.mkdir(parents=True, exist_ok=True)
            unfinished = checkpoint.with_suffix(".part")
            torch.save({"seed": seed, "step": step, "parts": [part.state_dict() for part in saved]}, unfinished)
            unfinished.replace(checkpoint)
            lesson.export(copy.deepcopy(average).cpu(), exact)
        yield step, {name: loss.item() for name, loss in losses.items()}
    batches.close()
    rng = Random(f"quantise {seed}")
    examples = [picture for _ in range(min(_EXAMPLE_BATCHES, steps)) for picture in lesson.pictures(rng)]
    quantise(exact, folder / f"{model}.onnx", examples)
