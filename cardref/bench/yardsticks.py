"""Stock YOLO26n at 640 px on one thread, in onnxruntime and, with the `ncnn` extra, in NCNN."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from vision.errors import VisionError
from vision.geometry import Pixels
from vision.onnx_model import OnnxModel


def build_yardsticks(folder: Path) -> dict[str, Callable[[], object]]:
    """They are built in a process of their own, since importing Ultralytics patches OpenCV."""
    built = subprocess.run([sys.executable, "-m", "vision.training.yardstick", folder], capture_output=True, text=True)
    if built.returncode:
        cause = built.stderr.strip().rpartition("\n")[2]
        raise VisionError(f"The yardstick needs the train extra: in a clone, run pip install '.[train]' ({cause})")
    picture = np.random.default_rng(0).random((1, 3, 640, 640), np.float32)
    model = OnnxModel(folder / "yolo26n.onnx")
    yardsticks: dict[str, Callable[[], object]] = {"yardstick": lambda: model(picture)}
    if (exported := folder / "yolo26n_ncnn_model").exists():
        yardsticks["yardstick_ncnn"] = _in_ncnn(exported, picture[0])
    for run in yardsticks.values():
        run()
    return yardsticks


def _in_ncnn(folder: Path, picture: Pixels) -> Callable[[], object]:
    import ncnn

    net = ncnn.Net()
    net.opt.num_threads, net.opt.use_vulkan_compute = 1, False
    net.load_param(str(folder / "model.ncnn.param"))
    net.load_model(str(folder / "model.ncnn.bin"))

    def run() -> object:
        with net.create_extractor() as extractor:
            extractor.input(net.input_names()[0], ncnn.Mat(picture))
            return extractor.extract(net.output_names()[0])

    return run
