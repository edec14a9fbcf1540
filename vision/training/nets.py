"""The three networks."""

import os
from types import SimpleNamespace

import torch
from torch import Tensor, nn

from referee.cards import SUITS
from vision.recognition.crops import Kind
from vision.recognition.letters import INDICES
from vision.tracking.channels import Channel

os.environ["YOLO_OFFLINE"] = "true"  # Read on import; it keeps Ultralytics' analytics and update checks off.
from ultralytics.nn.tasks import OBBModel

# YOLOv8-OBB with one head, at a stride of 16 px: pictures are scaled to the cards, so no other size is needed.
_FINDER = {
    "nc": 1,
    "activation": "torch.nn.ReLU()",
    "backbone": [
        [-1, 1, "Conv", [16, 3, 2]],
        [-1, 1, "Conv", [32, 3, 2]],
        [-1, 1, "Bottleneck", [32, True]],
        [-1, 1, "Conv", [48, 3, 2]],
        [-1, 1, "Bottleneck", [48, True]],
        [-1, 1, "Conv", [96, 3, 2]],
        [-1, 1, "Bottleneck", [96, True]],
        [-1, 1, "Conv", [96, 3, 2]],
        [-1, 2, "Bottleneck", [96, True]],
    ],
    "head": [
        [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
        [[-1, 6], 1, "Concat", [1]],
        [-1, 1, "Conv", [96, 1, 1]],
        [-1, 1, "Bottleneck", [96, True]],
        [[-1], 1, "OBB", [1, 1]],
    ],
}


def finder_net() -> OBBModel:
    net = OBBModel(dict(_FINDER), verbose=False)  # type: ignore[no-untyped-call]
    net.args = SimpleNamespace(box=7.5, cls=1.0, dfl=1.5, angle=2.0)  # type: ignore[assignment]
    return net


def _conv(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.body = _conv(channels, channels)

    def forward(self, features: Tensor) -> Tensor:
        return features.add(self.body(features))


def _dense(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Flatten(), nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU())


class ReaderNet(nn.Module):
    """Looks at the whole card at half size, and at its two index corners at full size with shared weights."""

    OUTPUTS = ("kind", "index", "suit", "figure", "corners", "features")

    def __init__(self) -> None:
        super().__init__()
        self.whole = nn.Sequential(
            *(_conv(3, 32, 2, 4), _conv(32, 48, 2), _Residual(48), _conv(48, 80, 2), _Residual(80), _Residual(80)),
            *(_conv(80, 96, 2), _Residual(96), _conv(96, 48, size=1), _dense(48 * 6 * 4, 160)),
        )
        self.corner = nn.Sequential(
            *(_conv(3, 16, 2, 4), _conv(16, 32, 2), _Residual(32), _Residual(32), _conv(32, 64, 2), _Residual(64)),
            *(_conv(64, 96, 2), _dense(96 * 4 * 3, 96)),
        )
        self.both = _dense(160 + 96, 192)
        self.heads = nn.ModuleDict(
            {
                "card": nn.Linear(192, len(Kind) + len(INDICES) + len(SUITS)),
                "whole": nn.Linear(160, 3 + 8),
                "corner": nn.Linear(96, len(INDICES) + len(SUITS)),
            }
        )

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        """Takes crops as bytes, (crop, row, column, colour). Gives `OUTPUTS`, then each corner's own reading."""
        pixels = crops.permute(0, 3, 1, 2).float()
        halve = torch.eye(3, device=crops.device)[:, :, None, None].repeat(1, 1, 2, 2) / 4  # Faster than pooling.
        small = nn.functional.conv2d(pixels, halve, stride=2)
        face = small[:, :, 10:-10:2, 8:-8:2]
        mean = face.mean((2, 3), keepdim=True)
        scale = 1 / ((face - mean).abs().mean((1, 2, 3), keepdim=True) + 8)
        whole = self.whole((small - mean) * scale)
        patches = pixels[:, :, 6:70, 4:52], pixels[:, :, -70:-6, -52:-4].flip(2, 3)
        corners = self.corner(torch.cat([(patch - mean) * scale for patch in patches]))
        features = torch.cat([whole, corners.reshape(2, -1, 96).mean(0)], 1)
        kind, index, suit = self.heads["card"](self.both(features)).split([len(Kind), len(INDICES), len(SUITS)], 1)
        figure, shift = self.heads["whole"](whole).split([3, 8], 1)
        return kind, index, suit, figure, shift * 8, features, self.heads["corner"](corners)


class SegmenterNet(nn.Module):
    """A small U-Net. It goes down to a 32nd of the picture, so that a fingertip knows where its arm comes from."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(_conv(3, 16, 2, 4), _conv(16, 32, 2), _Residual(32)),
                nn.Sequential(_conv(32, 48, 2), _Residual(48)),
                nn.Sequential(_conv(48, 80, 2), _Residual(80)),
                nn.Sequential(_conv(80, 96, 2), _Residual(96), _Residual(96)),
            ]
        )
        self.narrow = nn.ModuleList([_conv(96, 80, size=1), _conv(80, 48, size=1), _conv(48, 32, size=1)])
        self.up = nn.ModuleList([_Residual(80), _Residual(48), _conv(32, 32)])
        self.head = nn.Conv2d(32, len(Channel), 1)

    def forward(self, pictures: Tensor) -> Tensor:
        """Takes pictures as bytes, (picture, row, column, colour). Gives each `Channel`, chances as logits."""
        features, skipped = pictures.float().sub(114).div(64).permute(0, 3, 1, 2), []
        for stage in self.down:
            skipped.append(features := stage(features))
        for narrow, up, skip in zip(self.narrow, self.up, skipped[-2::-1], strict=True):
            features = up(nn.functional.interpolate(narrow(features), scale_factor=2.0) + skip)
        channels: Tensor = self.head(features)
        return channels.permute(0, 2, 3, 1)
