import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize("way_in", [("-m", "cardref", "read", "--help"), ("-c", "import vision.eyes")])
def test_loading_the_models_runtime_leaves_no_telemetry_in_the_home_folder(tmp_path, way_in):
    command = [sys.executable, *way_in]
    subprocess.run(command, env={"HOME": str(tmp_path)}, cwd=Path(__file__).parents[3], check=True)
    assert list(tmp_path.iterdir()) == []


def test_listing_the_games_loads_no_vision_library(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "cardref", "games", "--data", tmp_path]
    imported = subprocess.run(command, cwd=Path(__file__).parents[3], check=True, capture_output=True, text=True).stderr
    assert {"referee.archive", "cv2", "onnxruntime"} & set(imported.split()) == {"referee.archive"}
