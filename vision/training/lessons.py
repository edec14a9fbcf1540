"""For each model: its pictures, its loss and how it is written out."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, smooth_l1_loss

from referee.cards import SUITS
from vision.geometry import Pixels
from vision.recognition.crops import CARD_IN_CROP, CROP_HEIGHT, CROP_WIDTH
from vision.recognition.letters import INDICES
from vision.tracking.channels import SURFACES, Channel
from vision.training import samples
from vision.training.nets import ReaderNet, SegmenterNet, finder_net
from vision.training.play_scenes import SEGMENTER_PX, play_sample, play_scene
from vision.training.props import Props, Stock
from vision.training.samples import FINDER_PX, UNKNOWN


class Lesson(ABC):
    name: str
    net: nn.Module

    @abstractmethod
    def samples(self, rng: Random) -> list[Any]:
        """One batch."""

    @abstractmethod
    def losses(self, batch: list[Any], device: torch.device) -> dict[str, Tensor]: ...

    @abstractmethod
    def export(self, net: nn.Module, path: Path) -> None: ...

    @abstractmethod
    def pictures(self, rng: Random) -> list[Pixels]:
        """One batch's pictures alone."""


def _bfloat16(device: torch.device) -> torch.autocast:
    """Twice as fast where the processor has it, and far slower where it has not."""
    native = torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def _write_onnx(net: nn.Module, example: Tensor, path: Path, outputs: list[str], free: dict[int, str]) -> None:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            net.eval(),
            (example,),
            path,
            input_names=["pixels"],
            output_names=outputs,
            dynamic_axes={"pixels": free},
            opset_version=17,
            dynamo=False,
        )


class _Exported(nn.Module):
    def __init__(self, net: nn.Module, run: Any) -> None:
        super().__init__()
        self.net, self.run = net, run

    def forward(self, pixels: Tensor) -> Any:
        return self.run(self.net, pixels)


def _for_finder(pixels: Tensor) -> Tensor:
    return pixels.float().sub_(114).div_(64).permute(0, 3, 1, 2)


class FinderLesson(Lesson):
    name, batch = "finder", 32

    def __init__(self, props: Props) -> None:
        self.net = finder_net()
        self._scenes = Stock(lambda rng: samples.finder_scene(props, rng), size=8000, uses=3)

    def samples(self, rng: Random) -> list[Any]:
        return [samples.finder_sample(self._scenes.take(rng), rng) for _ in range(self.batch)]

    def pictures(self, rng: Random) -> list[Pixels]:
        return [picture for picture, _ in self.samples(rng)]

    def losses(self, batch: list[Any], device: torch.device) -> dict[str, Tensor]:
        pictures, boxes = zip(*batch, strict=True)
        rows = torch.tensor([(n, 0, *box) for n, found in enumerate(boxes) for box in found]).float().reshape(-1, 7)
        with _bfloat16(device):
            guess = self.net(_for_finder(torch.from_numpy(np.stack(pictures)).to(device)))
        guess = {key: value.float() if isinstance(value, Tensor) else value for key, value in guess.items()}
        truth = {"batch_idx": rows[:, 0], "cls": rows[:, 1], "bboxes": rows[:, 2:]}
        net: Any = self.net
        return dict(zip(("box", "card", "edges", "angle"), net.loss(truth, guess)[0] / self.batch, strict=True))

    def export(self, net: Any, path: Path) -> None:
        head = net.model[-1]
        head.export, head.dynamic, head.format = True, True, "onnx"
        whole = _Exported(net.fuse(verbose=False), lambda net, pixels: net(_for_finder(pixels)))
        example = torch.zeros(1, FINDER_PX, FINDER_PX, 3, dtype=torch.uint8)
        _write_onnx(whole, example, path, ["boxes"], {0: "pictures", 1: "rows", 2: "columns"})


def _mistake(logits: Tensor, labels: Tensor) -> Tensor:
    return cross_entropy(logits, labels, reduction="sum", label_smoothing=0.005) / len(labels)


class ReaderLesson(Lesson):
    name, batch = "reader", 96

    def __init__(self, props: Props) -> None:
        self.net = ReaderNet()
        self._scenes = Stock(lambda rng: samples.reader_scene(props, rng), size=8000, uses=4)

    def samples(self, rng: Random) -> list[Any]:
        return [samples.reader_sample(self._scenes.take(rng), rng) for _ in range(self.batch)]

    def pictures(self, rng: Random) -> list[Pixels]:
        return [sample.crop for sample in self.samples(rng)]

    def losses(self, batch: list[Any], device: torch.device) -> dict[str, Tensor]:
        with _bfloat16(device):
            outputs = self.net(torch.from_numpy(np.stack([sample.crop for sample in batch])).to(device))
        kind, index, suit, figure, shift, _, by_corner = (output.float() for output in outputs)
        labels = torch.tensor([(s.kind, s.index, s.suit, s.figure) for s in batch], device=device)
        true_kind, true_index, true_suit, true_figure = labels.T
        placed = [n for n, sample in enumerate(batch) if sample.corners_in_crop is not None]
        true_shift = torch.tensor(np.array([batch[n].corners_in_crop for n in placed]) - CARD_IN_CROP, device=device)
        corner_index, corner_suit = by_corner.split([len(INDICES), len(SUITS)], 1)
        only_v = torch.where(true_index == INDICES.index("V"), true_figure, UNKNOWN)
        return {
            "kind": _mistake(kind, true_kind) * 1.5,
            "index": _mistake(index, true_index),
            "suit": _mistake(suit, true_suit),
            "figure": _mistake(figure, true_figure) * 0.2 + _mistake(figure[:, :2], only_v) * 3,
            "outline": smooth_l1_loss(shift[placed], true_shift.reshape(-1, 8).float()) * 0.3,
            "corner": (_mistake(corner_index, true_index.repeat(2)) + _mistake(corner_suit, true_suit.repeat(2))) * 0.4,
        }

    def export(self, net: nn.Module, path: Path) -> None:
        whole = _Exported(net, lambda net, crops: net(crops)[: len(ReaderNet.OUTPUTS)])
        example = torch.zeros(2, CROP_HEIGHT, CROP_WIDTH, 3, dtype=torch.uint8)
        _write_onnx(whole, example, path, list(ReaderNet.OUTPUTS), {0: "crops"})


def _weighed(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / (weights.sum() + 1)


def _as_chances(net: nn.Module, pictures: Tensor) -> Tensor:
    surfaces, held, way, centre, box = net(pictures).split([int(SURFACES), 1, 2, 1, 6], 3)
    return torch.cat([surfaces.softmax(3), held.sigmoid(), way, centre.sigmoid(), box], 3)


class SegmenterLesson(Lesson):
    name, batch = "segmenter", 24

    def __init__(self, props: Props) -> None:
        self.net = SegmenterNet()
        self._scenes = Stock(lambda rng: play_scene(props, rng), size=3000, uses=5)

    def samples(self, rng: Random) -> list[Any]:
        return [play_sample(self._scenes.take(rng), rng) for _ in range(self.batch)]

    def pictures(self, rng: Random) -> list[Pixels]:
        return [picture for picture, _ in self.samples(rng)]

    def losses(self, batch: list[Any], device: torch.device) -> dict[str, Tensor]:
        pictures, truth = (torch.from_numpy(np.stack(part)).to(device) for part in zip(*batch, strict=True))
        with _bfloat16(device):
            guess = self.net(pictures).float()
        ways, boxes = slice(Channel.ARM_X, Channel.CENTRE), slice(Channel.TO_X, len(Channel))
        card = truth[..., Channel.FACE] + truth[..., Channel.BACK]
        limb = truth[..., Channel.FOREARM] + 2 * truth[..., Channel.HAND] + 2 * truth[..., Channel.HELD]
        held = truth[..., Channel.HELD] / card.clamp(min=0.01)
        held = binary_cross_entropy_with_logits(guess[..., Channel.HELD], held, reduction="none")
        said, centre = guess[..., Channel.CENTRE], truth[..., Channel.CENTRE]
        # Cells that are already right count for little, since nearly all are no card's middle.
        missed = binary_cross_entropy_with_logits(said, centre, reduction="none") * (said.sigmoid() - centre) ** 2
        box = smooth_l1_loss(guess[..., boxes], truth[..., boxes], reduction="none", beta=0.05)
        return {
            "surface": -(guess[..., :SURFACES].log_softmax(3) * truth[..., :SURFACES]).sum(3).mean() * 4,
            "held": _weighed(held, card) * 1.5,
            "way": _weighed((guess[..., ways] - truth[..., ways]).square().sum(3), limb),
            "centre": (missed * truth[..., -2]).sum() / (centre.sum() + 1) * 4,
            "box": _weighed(box @ box.new_tensor([1, 1, 2, 2, 3, 3]), truth[..., -1]),
        }

    def export(self, net: nn.Module, path: Path) -> None:
        example = torch.zeros(1, SEGMENTER_PX, SEGMENTER_PX, 3, dtype=torch.uint8)
        _write_onnx(_Exported(net, _as_chances), example, path, ["cells"], {0: "pictures", 1: "rows", 2: "columns"})


LESSONS: dict[str, Callable[[Props], Lesson]] = {
    "finder": FinderLesson,
    "reader": ReaderLesson,
    "segmenter": SegmenterLesson,
}
