"""Where cardref keeps things."""

from pathlib import Path

import platformdirs


def data_folder(given: Path | None, *, demo: bool = False) -> Path:
    return given or platformdirs.user_data_path("cardref") / ("demo" if demo else "")


def settings_file() -> Path:
    return platformdirs.user_config_path("cardref") / "settings.toml"


def setup_file(data: Path) -> Path:
    return data / "setup.json"
