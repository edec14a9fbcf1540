"""A Pi compiles nothing: install.sh takes wheels only."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(("system", "python", "glibc"), [("bookworm", "3.11", 36), ("trixie", "3.13", 41)])
def test_everything_that_pip_installs_has_a_wheel_for_the_pi(tmp_path, system, python, glibc):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wanted = project["project"]["dependencies"] + project["build-system"]["requires"]
    platforms = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, glibc + 1))]
    options = [
        *(f"--platform={platform}_aarch64" for platform in platforms),
        f"--python-version={python}",
        f"--constraint={ROOT}/deploy/constraints-{system}.txt",
        f"--dest={tmp_path}",
        "--only-binary=:all:",
    ]
    subprocess.run([sys.executable, "-m", "pip", "download", "-q", *options, *wanted], check=True)
    wheels = sorted(wheel.name for wheel in tmp_path.glob("*.whl"))
    print(len(wheels), "wheels, these compiled:", *(wheel for wheel in wheels if "aarch64" in wheel), sep="\n")
    assert len(wheels) >= len(wanted)
    assert all("aarch64" in wheel or wheel.endswith("-none-any.whl") for wheel in wheels)
