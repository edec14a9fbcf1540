"""Trains the recogniser's network on synthetic voices."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cardref.hearing.recogniser import BANDS, STEP_S, spectrogram
from cardref.sim.sound.scenes import NoisyTable, Said
from cardref.sim.sound.voices import Speaker

STEPS = 4000

_BATCH, _SCENE_S, _SHOWINGS = 48, 2.0, 8  # Each scene is shown so many times, bent differently.
_MIX: tuple[Said, ...] = ("call", "talk", "call", "sound-alike", "sound-alike")
_FRAMES, _WIDTH = 160, 64
_NEAR_S, _FAR_S = 0.1, 0.3  # From a call's middle: where it must be found, and where it must not.


class Network(nn.Module):
    """Each score rests on the second of sound around it."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            *(nn.Conv2d(1, 16, 5, 2, 2, bias=False), nn.BatchNorm2d(16), nn.ReLU()),
            *(nn.Conv2d(16, 32, 3, 2, 1, bias=False), nn.BatchNorm2d(32), nn.ReLU()),
        )
        self.sounds = nn.Sequential(nn.Conv1d(32 * BANDS // 4, _WIDTH, 1, bias=False), nn.BatchNorm1d(_WIDTH))
        self.word = nn.ModuleList(
            nn.Sequential(nn.Conv1d(_WIDTH, _WIDTH, 3, 1, gap, gap, bias=False), nn.BatchNorm1d(_WIDTH), nn.ReLU())
            for gap in (1, 2, 3, 4, 1)
        )
        self.score = nn.Conv1d(_WIDTH, 1, 1)

    def forward(self, pixels: Tensor) -> Tensor:
        steps: Tensor = self.sounds(self.shapes(pixels[:, None]).flatten(1, 2))
        for layer in self.word:
            steps = steps + layer(steps)
        scores: Tensor = self.score(steps)[:, 0] - 4  # Nearly every step is no call.
        return scores


def fit(speakers: Sequence[Speaker], steps: int, seed: int, path: Path) -> Iterator[float]:
    """Gives each step's loss, and at the end writes the network as ONNX."""
    torch.manual_seed(seed)
    pictures, middles = _scenes(NoisyTable(speakers, seed), max(steps * _BATCH // _SHOWINGS, _BATCH))
    network = Network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=steps, pct_start=0.15)
    for _ in range(steps):
        chosen = torch.randint(len(pictures), (_BATCH,))
        bent, moved = _bent(pictures[chosen].float(), middles[chosen])
        loss = _loss(network(bent), moved)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
        yield loss.item()
    with warnings.catch_warnings(action="ignore"):  # The newer exporter needs another package.
        axes = {"pixels": {2: "frames"}}
        torch.onnx.export(network.eval(), (bent[:1],), path, input_names=["pixels"], dynamic_axes=axes, dynamo=False)


def _scenes(table: NoisyTable, count: int) -> tuple[Tensor, Tensor]:
    pictures = np.empty((count, BANDS, round(_SCENE_S * 100)), np.float16)
    middles = np.full((count, 2), np.inf, np.float32)
    for number in range(count):
        scene = table.scene(_MIX[number % len(_MIX)], _SCENE_S)
        pictures[number], middles[number, : len(scene.calls)] = spectrogram(scene.samples), scene.calls
    return torch.from_numpy(pictures), torch.from_numpy(middles)


def _between(low: float, high: float, *shape: int) -> Tensor:
    return low + (high - low) * torch.rand(_BATCH, *shape)


def _curve(spread: float, knots: int, length: int) -> Tensor:
    return functional.interpolate(spread * torch.randn(_BATCH, 1, knots), length, mode="linear", align_corners=True)


def _bent(pictures: Tensor, middles: Tensor) -> tuple[Tensor, Tensor]:
    """People differ more than synthesisers do: in pace, within the word too, and in the shape of the throat."""
    around = middles[:, :1].where(middles[:, :1].isfinite(), _between(0.5, _SCENE_S - 0.7, 1))
    pace = (_between(-0.45, 0.25, 1) + _curve(0.22, 12, _FRAMES)[:, 0]).exp()
    read_s = pace.cumsum(1) / 100
    read_s += around + _between(-0.15, 0.15, 1) - read_s[:, _FRAMES // 2, None]
    bands = torch.linspace(-1, 1, BANDS) + _between(-0.05, 0.05, 1) + _curve(0.035, 5, BANDS)[:, 0]
    grid = torch.stack(
        [each.expand(-1, BANDS, _FRAMES) for each in ((read_s / _SCENE_S * 2 - 1)[:, None], bands[:, :, None])], -1
    )
    bent = functional.grid_sample(pictures[:, None], grid, padding_mode="reflection", align_corners=True)[:, 0]
    bent = bent * _between(0.85, 1.15, 1, 1) + _curve(0.15, 6, BANDS).mT + _curve(0.15, 20, _FRAMES)
    hidden = (torch.arange(BANDS)[:, None] - _between(0, BANDS, 1, 1)).abs() < _between(-1, 3, 1, 1)
    bent = bent.where(~hidden, bent.mean((1, 2), keepdim=True)) + _between(0, 0.15, 1, 1) * torch.randn_like(bent)
    return bent, (torch.searchsorted(read_s, middles) / 100).where(middles.isfinite(), torch.inf)


def _loss(scores: Tensor, middles: Tensor) -> Tensor:
    """As in use, only the best score near a call counts, and the worst mistake elsewhere."""
    away_s = (torch.arange(scores.shape[1]) * STEP_S - middles[:, :, None]).abs().amin(1)
    near, far = away_s <= _NEAR_S, away_s > _FAR_S
    missed = functional.softplus(-scores.masked_fill(~near, -1e4).amax(1)) * near.any(1)
    mistaken = functional.softplus(scores) * far
    return (missed + mistaken.amax(1) + mistaken.mean(1)).mean()
