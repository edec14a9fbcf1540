"""The settings: the user's own file, and over it what has been decided on the pages."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationError, model_validator

from cardref.storage.folders import data_folder, settings_file, setup_file
from cardref.storage.json_files import save_json
from cardref.storage.text_files import InputError, read_text
from dashboard.live.sources import Source
from referee.fields import AnyCase, Number, Record, first_problem
from referee.games import OWN_BUTTONS
from referee.log import Seat
from referee.piles.rules import HouseRules
from vision.tracking.layout import Side

_MAX_BYTES = 100_000
_STREAM_LAG_S = 0.5
_Pin = Annotated[int, Field(ge=2, le=27)]
_Megabytes = Annotated[float, Field(gt=0, le=1e8), Number]
_Coordinate = Annotated[float, Field(ge=-10_000, le=10_000)]
_Point = tuple[_Coordinate, _Coordinate]


class CameraSettings(Record):
    source: str = Field(default="auto", min_length=1, pattern="^[^\x00]*$")
    width: int = Field(default=1280, ge=320, le=4096)
    height: int = Field(default=720, ge=240, le=4096)
    fps: float = Field(default=30, ge=5, le=120)
    mains_hz: Literal[50, 60] = 50
    north: Annotated[Side, AnyCase] = "left"

    @property
    def lag_s(self) -> float:
        """A stream does not tell how old its pictures are, so this much is allowed for."""
        return _STREAM_LAG_S if "://" in self.source else 0


class ButtonSettings(Record):
    north: _Pin = 17
    south: _Pin = 27

    @model_validator(mode="after")
    def _a_pin_each(self) -> Self:
        if self.north == self.south:
            raise ValueError(f"north and south both have pin {self.north}; each button needs its own")
        return self


class ExtraSettings(Record):
    """No pin is driven unless it is named, since something else may be wired to it."""

    table_button: _Pin | None = None
    north_light: _Pin | None = None
    south_light: _Pin | None = None
    buzzer: _Pin | None = None


def _check_pins(buttons: ButtonSettings, extras: ExtraSettings) -> None:
    users = {pin: f"buttons.{name}" for name, pin in buttons}
    for name, pin in extras.model_dump(exclude_none=True).items():
        if pin in users:
            raise ValueError(f"{users[pin]} and extras.{name} both have pin {pin}; each needs its own")
        users[pin] = f"extras.{name}"


_USUAL_PINS = {game: {name: each.pin for name, each in buttons.items()} for game, buttons in OWN_BUTTONS.items()}


def _check_game_buttons(games: dict[str, dict[str, int]]) -> dict[str, dict[str, int]]:
    """They may share pins with north's and south's, since one game is played at a time."""
    for game, pins in games.items():
        if not (buttons := _USUAL_PINS.get(game)):
            raise ValueError(f"{game!r:.40} is no game with buttons of its own")
        if set(pins) != set(buttons) or len(set(pins.values())) < len(pins):
            raise ValueError(f"{game} needs a different pin for each of {', '.join(buttons)}")
    return games


_GameButtons = Annotated[dict[str, dict[str, _Pin]], AfterValidator(_check_game_buttons)]


class CardSettings(Record):
    letters: Annotated[Literal["auto", "english", "swedish", "french", "german", "dutch"], AnyCase] = "auto"
    deck: str | None = None


class RecordingSettings(Record):
    video: bool = True
    video_mb: _Megabytes = 4000
    stills: bool = True
    stills_mb: _Megabytes = 1000
    sound: bool = False
    microphone: str = Field(default="auto", min_length=1, max_length=200)


class MqttSettings(Record):
    host: str = Field(min_length=1, max_length=253, pattern=r"^[A-Za-z0-9_:-]{1,63}(\.[A-Za-z0-9_-]{1,63})*\.?$")
    port: Annotated[int, Field(ge=1, le=65535), Number] = 1883
    username: str | None = Field(default=None, max_length=200)
    password: str | None = Field(default=None, max_length=200, repr=False)
    tls: bool = False
    events: bool = True
    name: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_-]{1,40}$")
    discovery_prefix: str = Field(default="homeassistant", pattern=r"^[A-Za-z0-9_-]{1,40}(/[A-Za-z0-9_-]{1,40}){0,4}$")


class Settings(Record):
    version: Literal[1] = 1
    camera: CameraSettings = CameraSettings()
    buttons: ButtonSettings = ButtonSettings()
    game_buttons: _GameButtons = _USUAL_PINS
    extras: ExtraSettings = ExtraSettings()
    cards: CardSettings = CardSettings()
    recording: RecordingSettings = RecordingSettings()
    rules: HouseRules = HouseRules()
    mqtt: MqttSettings | None = None

    @model_validator(mode="after")
    def _a_pin_each(self) -> Self:
        _check_pins(self.buttons, self.extras)
        return self

    def buttons_for(self, game: str) -> dict[str, int]:
        """North's and south's, unless it has its own. They also pair a phone and start the next game."""
        return (_USUAL_PINS | self.game_buttons).get(game) or self.buttons.model_dump()


class Wiring(Record):
    """Every pin at once, so that none can clash with one from the user's file."""

    buttons: ButtonSettings
    extras: ExtraSettings = ExtraSettings()

    @model_validator(mode="after")
    def _a_pin_each(self) -> Self:
        _check_pins(self.buttons, self.extras)
        return self


class StoredSpot(Record):
    seat: Seat
    place: int | None = Field(ge=0, le=15)
    corners_px: tuple[_Point, _Point, _Point, _Point]


class StoredZones(Record):
    """`width` and `height` are those of the picture in which the spots were found."""

    width: int
    height: int
    spots: tuple[StoredSpot, ...] = Field(min_length=1, max_length=34)


class Setup(Record):
    """What has been decided on the pages. None leaves a matter to the user's file, and a `deck` of "" is no deck."""

    version: Literal[1] = 1
    north: Side | None = None
    zones: StoredZones | None = None
    wiring: Wiring | None = None
    game_buttons: _GameButtons = Field(default_factory=dict)
    sources: dict[str, Source] = Field(default_factory=dict)  # By button, for those that are on no pin.
    deck: str | None = None
    rules: HouseRules | None = None
    sound: bool | None = None
    camera: str | None = Field(default=None, min_length=1, pattern="^[^\x00]*$", repr=False)

    def over(self, settings: Settings) -> Settings:
        decided: dict[str, object] = dict(self.wiring or {}, game_buttons=settings.game_buttons | self.game_buttons)
        if self.rules:
            decided["rules"] = self.rules
        if self.sound is not None:
            decided["recording"] = settings.recording.model_copy(update={"sound": self.sound})
        camera = {"north": self.north or settings.camera.north, "source": self.camera or settings.camera.source}
        decided["camera"] = settings.camera.model_copy(update=camera)
        if self.deck is not None:
            decided["cards"] = settings.cards.model_copy(update={"deck": self.deck or None})
        return settings.model_copy(update=decided)


def _lower_keys(table: dict[str, object], depth: int = 2) -> dict[str, object]:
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


def load_setup(data: Path | None) -> Setup:
    path = setup_file(data_folder(data))
    try:
        return Setup.model_validate_json(read_text(path, _MAX_BYTES)) if os.path.lexists(path) else Setup()
    except ValidationError as error:
        raise InputError(f"{path}: {first_problem(error)}; delete it and set the table up again") from None


def save_setup(setup: Setup, data: Path | None) -> None:
    save_json(setup, setup_file(data_folder(data)))


def settings_in_force(given: Path | None, data: Path | None) -> Settings:
    """What the table runs on, for the `--settings` and `--data` options as given."""
    return load_setup(data).over(load_settings(given))
