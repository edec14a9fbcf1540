"""The settings file."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from cardref.folders import settings_file
from cardref.text_files import InputError, read_text
from referee.fields import AnyCase, Record, first_problem
from referee.stress.rules import Rules
from vision.table.zones import Side

_MAX_BYTES = 100_000
_Pin = Annotated[int, Field(ge=2, le=27)]


class CameraSettings(Record):
    source: str = Field(default="auto", min_length=1, pattern="^[^\x00]*$")
    width: int = Field(default=1280, ge=320, le=4096)
    height: int = Field(default=720, ge=240, le=4096)
    fps: float = Field(default=30, ge=5, le=120)
    mains_hz: Literal[50, 60] = 50
    north: Annotated[Side, AnyCase] = "left"


class ButtonSettings(Record):
    north: _Pin = 17
    south: _Pin = 27

    @model_validator(mode="after")
    def _a_pin_each(self) -> Self:
        if self.north == self.south:
            raise ValueError(f"north and south both have pin {self.north}; each button needs its own")
        return self


class CardSettings(Record):
    letters: Annotated[Literal["auto", "english", "swedish", "french", "german", "dutch"], AnyCase] = "auto"
    deck: str | None = None


class Settings(Record):
    version: Literal[1] = 1
    camera: CameraSettings = CameraSettings()
    buttons: ButtonSettings = ButtonSettings()
    cards: CardSettings = CardSettings()
    rules: Rules = Rules()


def _lower_keys(table: dict[str, Any], depth: int = 2) -> dict[str, Any]:
    return {
        key.lower(): _lower_keys(value, depth - 1) if isinstance(value, dict) and depth else value
        for key, value in table.items()
    }


def load_settings(given: Path | None) -> Settings:
    """The file given, or else the user's own if there is one."""
    path = given or settings_file()
    if not given and not path.exists():
        return Settings()
    try:
        return Settings.model_validate(_lower_keys(tomllib.loads(read_text(path, _MAX_BYTES))))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply; settings have one level of [sections]") from None
    except ValidationError as error:
        raise InputError(f"{path}: {first_problem(error)}") from None
