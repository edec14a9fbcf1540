"""`run` and `demo`."""

import logging
import re
import secrets
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from math import inf
from pathlib import Path

import click
import cv2

from cardref.cli.browser import browser_option, open_browser
from cardref.cli.common import data_option, emit_ruling, game_option, json_option, settings_option, tell
from cardref.cli.pair import welcome
from cardref.cli.seeing import deck_option, eyes_for, letters_option
from cardref.club.club import Club
from cardref.hearing.listener import Listener
from cardref.importing.uploads import Uploads
from cardref.lights.broadcaster import Broadcaster
from cardref.live.loop import Loop
from cardref.live.panel import Panel
from cardref.live.remote import Remote
from cardref.live.rig import Rig, power_off
from cardref.setup.cameras import Cameras
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import RecordingSettings, Settings, Setup, load_settings, load_setup
from cardref.sim.organiser import organising
from cardref.sim.rig import SimulatedTable, with_a_table_button
from cardref.sim.variety import DEMO_TABLES, conditions_for
from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.folders import data_folder
from cardref.storage.library import GameLibrary
from cardref.storage.recording.recorder import Recorder
from cardref.storage.recovery import Recovered, in_charge_of
from cardref.storage.text_files import InputError
from cardref.storage.worker import Worker
from dashboard.access.addresses import short_name
from dashboard.access.devices import Devices
from dashboard.access.guard import Access
from dashboard.access.https import Https, port_beside
from dashboard.app import serving
from hardware.buttons.gpio_chip import open_header
from hardware.cameras.feed import SimulatedFeed
from hardware.errors import HardwareError
from referee.club.tournament import PLAYABLE
from referee.games import DEFAULT
from vision.errors import VisionError
from vision.eyes import Eyes

_DEALS_AGAIN_S = 20.0
_port_option = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
_https_port_option = click.option(
    "--https-port", type=click.IntRange(0, 65535), help="[default: 443 above --port, or 443 itself beside 80]"
)


@contextmanager
def _dashboard(
    loop: Loop,
    writer: ArchiveWriter,
    recorder: Recorder,
    runtime: RuntimeSettings,
    host: str,
    port: int,
    https_port: int | None,
    cameras: Cameras | None = None,
) -> Iterator[tuple[Club, Access, int]]:
    with ExitStack() as stack:
        uploads = stack.enter_context(Uploads(runtime, under_way=lambda: recorder.filming))
        table = Remote(loop)
        club = stack.enter_context(Club(table, writer.folder, runtime.settings.mqtt))
        library = GameLibrary(table, writer, uploads, recorder, club)
        stack.enter_context(library.privacy)
        if (broker := runtime.settings.mqtt) and broker.events:
            lights = stack.enter_context(Broadcaster(broker, table, library, writer.folder))
            tell(f"Events go to {lights.topics.event} at {broker.host}:{broker.port}")
        access = Access(Devices(writer.folder), host, table.button_pairing)
        https = Https(writer.folder, port_beside(port) if https_port is None else https_port)
        try:
            port = stack.enter_context(serving(table, library, access, port, cameras, https, club))
        except (OSError, ValueError) as error:
            taken = re.search("in use|WinError 10048", str(error))
            cause = "it is in use" if taken else "it is not this computer's to use"
            raise click.ClickException(
                f"Cannot serve at {host}:{port}: {cause}. Try another --host or --port."
            ) from error
        name = f"{short_name()}.local" if host == "0.0.0.0" else f"[{host}]" if ":" in host else host
        tell(f"The dashboard is at http://{name}:{port}/ (Ctrl+C stops)")
        tell(f"There is no HTTPS: {https.problem}." if https.problem else f"With HTTPS: https://{name}:{https.port}/")
        if access.needs_pairing:
            tell(welcome(access, port))
        yield club, access, port


@contextmanager
def _storage(
    folder: Path, settings: RecordingSettings, *, patient: bool
) -> Iterator[tuple[ArchiveWriter, Recorder, Recovered]]:
    with in_charge_of(folder) as recovered:
        if recovered.notice:
            tell(f"{recovered.notice.title}: {recovered.notice.text}")
        with ArchiveWriter(folder, patient=patient) as writer, Recorder(folder, settings, patient=patient) as recorder:
            recorder.mend()
            yield writer, recorder, recovered
        for notice in recorder.notices:
            tell(f"{notice.title}: {notice.text}")
        if problem := writer.problem(""):
            tell(f"Not everything was saved: {problem}")


def _referee(loop: Loop, as_json: bool) -> None:
    """Print rulings until told to stop. A signal ends the loop between frames, so that the log is left whole."""
    cv2.setNumThreads(1)  # On pictures this small, OpenCV's threads only spin.
    handlers = {number: signal.signal(number, lambda *_: loop.halt()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        for ruling in loop.rulings():
            emit_ruling(ruling, as_json=as_json)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    for ruling in loop.stop():  # Not after a fault, so that the next run takes the game up as after a power cut.
        emit_ruling(ruling, as_json=as_json)


@click.command()
@click.option("--host", default="0.0.0.0", show_default=True, help="The default lets phones on the network in.")
@_port_option
@_https_port_option
@browser_option
@click.option("--keep-waiting", is_flag=True, help="Serve even without a camera, and say on the page what is wrong.")
@game_option(f"The game to start with.  [default: the one played last, or {DEFAULT}]")
@settings_option
@letters_option
@deck_option
@data_option
@json_option
def run(
    host: str,
    port: int,
    https_port: int | None,
    browser: bool,
    keep_waiting: bool,
    game: str | None,
    settings_file: Path | None,
    letters: str | None,
    deck: str | None,
    data: Path | None,
    as_json: bool,
) -> None:
    """Referee the real table."""
    _keep_a_journal()
    with ExitStack() as stack:
        own, saver = load_settings(settings_file), stack.enter_context(Worker("settings", patient=False))
        runtime, eyes = _runtime_and_eyes(own, letters, deck, data, saver, forgiving=keep_waiting)
        storage = _storage(runtime.data, runtime.settings.recording, patient=False)
        writer, recorder, recovered = stack.enter_context(storage)
        panel = stack.enter_context(Panel(open_header, runtime.wiring, runtime.setup.sources))
        feed = stack.enter_context(Cameras(runtime, own.camera.source))
        try:
            no_picture = None if keep_waiting else feed.open_now()
        except HardwareError as error:
            raise HardwareError("\n".join([*panel.problems, str(error)])) from error
        for problem in filter(None, [runtime.problem, no_picture, *panel.problems]):
            tell(problem)
        if not panel.has_buttons:
            tell("Until there are buttons, keys on the dashboard stand in for them.")
        # A laptop with a webcam is not for its guests to switch off.
        as_a_service = keep_waiting and sys.platform == "linux"
        switch, listener = power_off if as_a_service or panel.has_pins else None, Listener(runtime.data)
        rig = Rig(feed, panel, time.monotonic, switch, listener=stack.enter_context(listener))
        loop = Loop(rig, writer, recorder, eyes, runtime, recovered, game)
        _, access, port = stack.enter_context(_dashboard(loop, writer, recorder, runtime, host, port, https_port, feed))
        if browser:
            open_browser(access, port, "" if recovered.last or runtime.setup != Setup() else "setup")
        _referee(loop, as_json)


def _keep_a_journal() -> None:
    """At a terminal the screens have said it already, so only faults in cardref are printed there."""
    logging.basicConfig(format="%(levelname)s %(threadName)s %(name)s: %(message)s", level=logging.ERROR)
    for package in ("cardref", "dashboard", "hardware") if not sys.stderr.isatty() else ():
        logging.getLogger(package).setLevel(logging.INFO)


def _runtime_and_eyes(
    own: Settings, letters: str | None, deck: str | None, data: Path | None, saver: Worker, *, forgiving: bool
) -> tuple[RuntimeSettings, Eyes]:
    """A service has only the page to complain on, and what that page stored can be put right there."""
    own = own.model_copy(update={"cards": own.cards.model_copy(update={"letters": letters or own.cards.letters})})
    folder = data_folder(data).absolute()  # Opening the pins may change the directory.
    runtime = RuntimeSettings(own, Setup(), folder, saver)
    try:
        runtime = RuntimeSettings(own, load_setup(data), folder, saver)
        runtime.deck = deck or runtime.deck
        return runtime, eyes_for(runtime.settings, None, deck, data)
    except (InputError, VisionError) as error:
        if not forgiving:
            raise
        runtime.deck, runtime.problem = None, str(error)
        return runtime, Eyes(letters=own.cards.letters)


def _no_pi_to_shut_down() -> None:
    raise HardwareError("The simulated table has no Pi.")


@click.command()
@click.option("--seed", type=int, help="Plays the same game again.  [default: random]")
@click.option(
    "--table",
    "tables",
    type=click.Choice(DEMO_TABLES),
    default="family",
    show_default=True,
    help="A new table and new people for each seed, or always the same green one.",
)
@click.option("--headless", is_flag=True, help="Play one game as fast as possible, serve nothing, and exit.")
@click.option("--tournament", is_flag=True, help="Six bots play groups and a knockout.")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets phones on the network in.")
@_port_option
@_https_port_option
@game_option(f"The game to start with.  [default: {DEFAULT}]")
@settings_option
@data_option
@json_option
def demo(
    seed: int | None,
    tables: str,
    headless: bool,
    tournament: bool,
    host: str,
    port: int,
    https_port: int | None,
    game: str | None,
    settings_file: Path | None,
    data: Path | None,
    as_json: bool,
) -> None:
    """Referee bots on a simulated table."""
    if tournament and (headless or (game or DEFAULT) not in PLAYABLE):
        raise click.UsageError(f"--tournament is for {' or '.join(PLAYABLE)}, and cannot be --headless.")
    settings = with_a_table_button(load_settings(settings_file))
    settings = settings.model_copy(update={"camera": settings.camera.model_copy(update={"north": "left"})})
    seed = secrets.randbelow(10_000) if seed is None else seed
    logging.basicConfig(level=logging.ERROR)
    with ExitStack() as stack:
        storage = _storage(data_folder(data, demo=True), settings.recording, patient=headless)
        writer, recorder, recovered = stack.enter_context(storage)
        conditions = partial(conditions_for, tables, seed)
        simulated = SimulatedTable(seed, headless=headless, conditions=conditions)
        stack.enter_context(simulated)
        runtime = RuntimeSettings(settings, Setup(deck=""), writer.folder)
        panel = stack.enter_context(Panel(lambda: nullcontext(simulated.pins), runtime.wiring))
        feed = SimulatedFeed(simulated, paced=not headless)
        rig = Rig(feed, panel, simulated.clock, _no_pi_to_shut_down, simulated, inf if headless else _DEALS_AGAIN_S)
        afresh = Recovered(notice=recovered.notice)  # The bots cannot take up a game where it was left.
        loop = Loop(rig, writer, recorder, Eyes(), runtime, afresh, game)
        if not headless:
            club, *_ = stack.enter_context(_dashboard(loop, writer, recorder, runtime, host, port, https_port))
            if tournament:
                stack.enter_context(organising(club, Remote(loop), game or DEFAULT))
        tell(f"Simulated table, seed {seed}. Its games are stored in {writer.folder}.")
        _referee(loop, as_json)
        if headless:
            right, words = simulated.world.verdict(loop.game.history)
            if not right:
                raise click.ClickException(words)
            tell(words)
