"""Writes stock YOLO26n, untrained, into the folder given. It is what the referee's speed is measured by."""

import os
import sys
from importlib.util import find_spec


def main(folder: str) -> None:
    os.environ |= {"YOLO_OFFLINE": "true", "YOLO_AUTOINSTALL": "false"}  # Read on import.
    from ultralytics.models import YOLO

    os.chdir(folder)
    YOLO("yolo26n.yaml").export(format="onnx", imgsz=640, simplify=False, device="cpu")
    if find_spec("pnnx"):
        YOLO("yolo26n.yaml").export(format="ncnn", imgsz=640, device="cpu")


if __name__ == "__main__":
    main(sys.argv[1])
