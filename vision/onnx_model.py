"""Runs one of the shipped networks."""

from pathlib import Path

import onnxruntime

from referee.phrases import phrase
from vision.errors import VisionError
from vision.geometry import Pixels

SHIPPED = Path(__file__).parent / "models"


class OnnxModel:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The inputs are tiny, and the other cores are the camera's and the server's.
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise VisionError(
                phrase("%(path)s: is missing or is not a model that `cardref train` wrote", path=path)
            ) from error
        self._input = self._session.get_inputs()[0].name

    def __call__(self, batch: Pixels) -> list[Pixels]:
        return list(self._session.run(None, {self._input: batch}))
