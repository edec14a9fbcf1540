"""A laptop compiles nothing: the README's line takes wheels only."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
(LINE,) = re.findall(r"^uv tool install .*", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
SYSTEMS = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-apple-darwin", "x86_64-manylinux_2_28"]


@pytest.mark.parametrize("python", ["3.11", "3.13"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_everything_has_a_wheel(tmp_path, system, python):
    options = [f"--python-platform={system}", f"--python-version={python}", "--no-build", f"--target={tmp_path}"]
    command = ["uv", "pip", "install", "--dry-run", *options, "-r", ROOT / "pyproject.toml"]
    tried = subprocess.run(
        command, env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}, capture_output=True, text=True
    )
    assert tried.returncode == 0, tried.stderr
    assert "+ onnxruntime==" in tried.stderr


@pytest.mark.timeout(600)
def test_the_readmes_line_installs_it_from_a_copy_of_the_repository_and_starts_it(tmp_path):
    copy, commands = tmp_path / "Åsa's cardref", tmp_path / "bin"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "__pycache__"))
    environment = os.environ | {
        "UV_TOOL_DIR": str(tmp_path / "tools"),
        "UV_TOOL_BIN_DIR": str(commands),
        "PATH": f"{commands}{os.pathsep}{os.environ['PATH']}",
    }
    install, start = LINE.split(";")
    subprocess.run(install, shell=True, cwd=copy, env=environment, check=True)
    assert shutil.which("cardref", path=environment["PATH"]) == str(commands / "cardref")
    command = [*start.split(), "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True) as table:
        served = any("The dashboard is at" in line for line in table.stderr)
        table.terminate()
    assert served
