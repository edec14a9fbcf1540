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


class _Optimiser:
    """Muon for the hidden layers, where it learns from far fewer pictures than Adam, and AdamW for the rest."""

    def __init__(self, net: nn.Module) -> None:
        self._weights = [weight for weight in net.parameters() if weight.requires_grad]
        self._hidden = [w for w in self._weights if w.ndim > 1 and min(w.shape[:2]) >= 32]
        self._matrices = [self._as_matrix(weight.detach()) for weight in self._hidden]
        rest = [weight for weight in self._weights if all(weight is not hidden for hidden in self._hidden)]
        self.parts = [
            torch.optim.Muon(self._matrices, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(rest, weight_decay=0.005),
        ]

    @staticmethod
    def _as_matrix(weight: Tensor) -> Tensor:
        """A view, since Muon takes only matrices."""
        return weight.permute(0, 2, 3, 1).view(len(weight), -1) if weight.ndim == 4 else weight

    def step(self, loss: Tensor, rate: float) -> None:
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._weights, 10)
        for matrix, weight in zip(self._matrices, self._hidden, strict=True):
            matrix.grad = None if weight.grad is None else self._as_matrix(weight.grad)
        for part in self.parts:
            part.param_groups[0]["lr"] = rate
            part.step()
        for weight in self._weights:
            weight.grad = None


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
