"""`run` and `demo`."""

import secrets
import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
import cv2

from cardref.commands.common import data_option, emit_ruling, json_option, settings_option, tell
from cardref.commands.seeing import deck_option, eyes_for, letters_option
from cardref.folders import data_folder
from cardref.live import LiveTable
from cardref.settings import load_settings
from cardref.sim.rig import SimulatedTable
from dashboard.app import serving
from hardware.buttons import Buttons
from hardware.camera import open_camera
from hardware.errors import HardwareError
from referee.archive import Archive
from referee.log import SEATS
from referee.stress.rulings import Reason, Ruling
from vision.eyes import Eyes

_port_option = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)


@contextmanager
def _dashboard(table: LiveTable, host: str, port: int) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            port = stack.enter_context(serving(table, host, port))
        except (OSError, ValueError) as error:
            cause = "it is in use" if "in use" in str(error) else "it is not this computer's to use"
            raise click.ClickException(
                f"Cannot serve at {host}:{port}: {cause}. Try another --host or --port."
            ) from error
        name = f"{socket.gethostname()}.local" if host == "0.0.0.0" else f"[{host}]" if ":" in host else host
        tell(f"The dashboard is at http://{name}:{port}/ (Ctrl+C stops)")
        yield


def _referee(table: LiveTable, as_json: bool, goes_on: Callable[[Ruling], bool] = lambda _: True) -> None:
    """Print rulings until told to stop. A signal ends the loop between frames, so that the log is left whole."""
    cv2.setNumThreads(1)  # On pictures this small, OpenCV's threads only spin.
    handlers = {number: signal.signal(number, lambda *_: table.halt()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        for ruling in table.rulings():
            emit_ruling(ruling.as_json(), as_json=as_json)
            if not goes_on(ruling):
                break
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for ruling in table.stop():
            emit_ruling(ruling.as_json(), as_json=as_json)


@click.command()
@click.option("--host", default="0.0.0.0", show_default=True, help="The default lets phones on the network in.")
@_port_option
@settings_option
@letters_option
@deck_option
@data_option
@json_option
def run(
    host: str,
    port: int,
    settings_file: Path | None,
    letters: str | None,
    deck: str | None,
    data: Path | None,
    as_json: bool,
) -> None:
    """Referee the real table."""
    settings = load_settings(settings_file)
    eyes = eyes_for(settings, letters, deck, data)
    with ExitStack() as stack:
        problems = []
        try:
            buttons = stack.enter_context(Buttons(settings.buttons.model_dump()))
        except HardwareError as error:
            problems.append(str(error))
        try:
            camera = stack.enter_context(open_camera(**settings.camera.model_dump(exclude={"north"})))
        except HardwareError as error:
            problems.append(str(error))
        if problems:
            raise HardwareError("\n".join(problems))
        table = LiveTable(
            camera, buttons, time.monotonic, stack.enter_context(Archive(data_folder(data))), eyes, settings
        )
        stack.enter_context(_dashboard(table, host, port))
        _referee(table, as_json)


@click.command()
@click.option("--seed", type=int, help="Plays the same game again.  [default: random]")
@click.option("--headless", is_flag=True, help="Play one game as fast as possible, serve nothing, and exit.")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets phones on the network in.")
@_port_option
@settings_option
@data_option
@json_option
def demo(
    seed: int | None, headless: bool, host: str, port: int, settings_file: Path | None, data: Path | None, as_json: bool
) -> None:
    """Referee two bots on a simulated table."""
    settings = load_settings(settings_file)
    settings = settings.model_copy(update={"camera": settings.camera.model_copy(update={"north": "left"})})
    seed, pins = secrets.randbelow(10_000) if seed is None else seed, settings.buttons.model_dump()
    with ExitStack() as stack:
        archive = stack.enter_context(Archive(data_folder(data, demo=True)))
        simulated = stack.enter_context(SimulatedTable(seed, settings.rules, pins, headless=headless))
        buttons = stack.enter_context(Buttons(pins, simulated.pins))
        table = LiveTable(simulated, buttons, simulated.clock, archive, Eyes(), settings, simulated.deal)
        if not headless:
            stack.enter_context(_dashboard(table, host, port))
        tell(f"Simulated table, seed {seed}. Its games are stored in {archive.path}.")

        def goes_on(ruling: Ruling) -> bool:
            if ruling.reason is Reason.COUNT_IN_DOUBT:
                simulated.ask(SEATS[table.game.start.players.index(ruling.player)], table.reply)
            return not (headless and ruling.ruling == "win")

        _referee(table, as_json, goes_on)
        if headless:
            tell(f"On the simulated table, {simulated.game.winner or 'nobody'} is out of cards.")
            if table.game.follower.judge.winner != simulated.game.winner:
                raise click.ClickException("The referee did not name that winner.")
