"""Turns a trained model's inner convolutions into 8-bit ones, which run nearly twice as fast."""

import logging
from collections.abc import Iterable
from pathlib import Path

import onnx
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

from vision.geometry import Pixels


class _Examples(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, pictures: Iterable[Pixels]) -> None:
        self._inputs = ({"pixels": picture[None]} for picture in pictures)

    def get_next(self) -> dict[str, Pixels] | None:
        return next(self._inputs, None)


def quantise(source: Path, target: Path, pictures: Iterable[Pixels]) -> None:
    graph = onnx.load(source).graph
    channels_in = {weights.name: weights.dims[1] for weights in graph.initializer if len(weights.dims) == 4}
    rectified = {node.input[0] for node in graph.node if node.op_type == "Relu"}
    inner: list[str] = []
    values: set[str] = set()
    for node in graph.node:
        if node.op_type == "Conv":
            wanted = node.output[0] in rectified and channels_in[node.input[1]] > 3  # Not the first or the last layers.
        else:
            wanted = node.op_type in ("Relu", "Add", "Concat", "Resize") and not values.isdisjoint(node.input)
        if wanted:
            inner.append(node.name)
            values.update(node.output)
    logging.disable(logging.WARNING)  # It advises optimising first, which these graphs do not need.
    try:
        # Weights of seven bits cannot overflow on any processor, so every machine reads a card the same.
        quantize_static(
            source,
            target,
            _Examples(pictures),
            per_channel=True,
            reduce_range=True,
            activation_type=QuantType.QUInt8,
            nodes_to_quantize=inner,
        )
    finally:
        logging.disable(logging.NOTSET)
