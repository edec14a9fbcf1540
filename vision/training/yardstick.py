"""Writes stock YOLO26n, untrained, as ONNX into the folder given. It is what the referee's speed is measured by."""

import os
import sys


def main(folder: str) -> None:
    os.environ |= {"YOLO_OFFLINE": "true", "YOLO_AUTOINSTALL": "false"}  # Read on import.
    from ultralytics.models import YOLO

    os.chdir(folder)
    YOLO("yolo26n.yaml").export(format="onnx", imgsz=640, simplify=False, device="cpu")


if __name__ == "__main__":
    main(sys.argv[1])
