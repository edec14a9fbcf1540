"""`doctor`."""

from collections.abc import Iterator
from pathlib import Path

import click

from cardref.cli.common import data_option, emit, json_option, settings_option, tell
from cardref.cli.seeing import eyes_for
from cardref.doctor.buttons import check_buttons
from cardref.doctor.camera import check_camera
from cardref.doctor.computer import check_clock, check_disk, check_throttling, service_is_running
from cardref.doctor.finding import Finding
from cardref.doctor.microphone import check_microphone
from cardref.doctor.pace import check_pace
from cardref.doctor.reading import check_reading
from cardref.doctor.timing import check_timing
from cardref.doctor.usb_buttons import check_devices
from cardref.setup.settings import Settings, load_setup, settings_in_force
from cardref.storage.folders import data_folder
from referee.games import GAMES
from vision.errors import VisionError

_VERDICTS = {True: "ok", False: "FAILED", None: "skipped"}
_IN_USE = Finding(
    "service",
    False,
    "The cardref service holds the camera and the pins: run `sudo systemctl stop cardref`, try again, "
    "and then run `sudo systemctl start cardref`.",
)


def _every_button(settings: Settings) -> dict[str, int]:
    """Each pin once. Games may share theirs, and a game's usual pin may have been given to a light."""
    pins = {name: pin for name, pin in (*settings.buttons, ("table", settings.extras.table_button)) if pin}
    taken = {*pins.values(), *settings.extras.model_dump().values()}
    for game in GAMES:
        pins |= {name: pin for name, pin in settings.buttons_for(game).items() if pin not in taken}
        taken.update(pins.values())
    return pins


def _everything(settings: Settings, data: Path | None) -> Iterator[Finding]:
    eyes = None
    try:
        eyes = eyes_for(settings, None, None, data)
    except VisionError as error:
        advice = "Teach the deck again, or choose another." if settings.cards.deck else "Install cardref again."
        yield Finding("models", False, f"{error}. {advice}")
    else:
        yield from check_reading(eyes)
        yield check_pace(eyes, settings)
    if service_is_running():
        yield _IN_USE
    else:
        tell("Watching the camera and the buttons. Leave the buttons alone.")
        yield from check_camera(settings.camera, eyes)
        yield from check_buttons(_every_button(settings))
        yield from check_devices(load_setup(data).sources)
        yield check_microphone(settings.recording, tell)
    yield check_clock()
    yield check_disk(data_folder(data))
    yield check_throttling()


def _timing(settings: Settings, pulse_pin: int | None) -> Iterator[Finding]:
    for name, pin in [*settings.buttons, *settings.extras]:
        if pin and pin == pulse_pin:
            raise click.ClickException(f"GPIO {pin} is in use for {name}: give --pulse-pin a spare pin.")
    yield _IN_USE if service_is_running() else check_timing(settings.buttons.model_dump(), pulse_pin, tell)


@click.command()
@click.option("--timing", is_flag=True, help="Measure only the skew, with one button wired to both players' pins.")
@click.option(
    "--pulse-pin", type=click.IntRange(2, 27), metavar="GPIO", help="The same, with this spare pin as the button."
)
@settings_option
@data_option
@json_option
def doctor(timing: bool, pulse_pin: int | None, settings_file: Path | None, data: Path | None, as_json: bool) -> None:
    """Check the camera, the buttons and the computer, and say what to put right."""
    settings, failures = settings_in_force(settings_file, data), 0
    for finding in _timing(settings, pulse_pin) if timing or pulse_pin else _everything(settings, data):
        name = finding.check.replace("_", " ")
        emit(finding.as_json(), f"{_VERDICTS[finding.ok]:8} {name:14} {finding.text}", as_json=as_json)
        failures += finding.ok is False
    if failures:
        raise click.ClickException(f"{failures} check{'s' * (failures > 1)} failed.")
