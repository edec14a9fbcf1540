import os
import subprocess
import sys
from pathlib import Path


def test_a_pipe_gets_utf_8_whatever_the_systems_code_page(cardref, tmp_path):
    cardref("pair", "--token", "Łucja ♥", "--data", tmp_path)
    command = [sys.executable, "-m", "cardref", "pair", "--list", "--data", tmp_path]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output(command, env=environment, cwd=Path(__file__).parents[3])
    assert "Łucja ♥".encode() in printed
