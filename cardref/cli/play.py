"""`run` and `demo`."""

import logging
import secrets
import sys
import time
from contextlib import ExitStack, nullcontext
from functools import partial
from math import inf
from pathlib import Path

import click

from cardref.cli.browser import browser_option, open_browser
from cardref.cli.common import data_option, game_option, json_option, settings_option, tell
from cardref.cli.seeing import deck_option, eyes_for, letters_option
from cardref.cli.serving import open_dashboard, open_storage, referee_until_stopped
from cardref.hearing.listener import Listener
from cardref.live.loop import Loop
from cardref.live.panel import Panel
from cardref.live.remote import Remote
from cardref.live.rig import Rig, power_off
from cardref.setup.cameras import Cameras
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import Settings, Setup, load_settings, load_setup
from cardref.sim.organiser import organising
from cardref.sim.rig import SimulatedTable, with_a_table_button
from cardref.sim.variety import DEMO_TABLES, conditions_for
from cardref.storage.folders import data_folder
from cardref.storage.recovery import Recovered
from cardref.storage.text_files import InputError
from cardref.storage.worker import Worker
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
        storage = open_storage(runtime.data, runtime.settings.recording, patient=False)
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
        _, access, port = stack.enter_context(
            open_dashboard(loop, writer, recorder, runtime, host, port, https_port, feed)
        )
        if browser:
            open_browser(access, port, "" if recovered.last or runtime.setup != Setup() else "setup")
        referee_until_stopped(loop, as_json)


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
        storage = open_storage(data_folder(data, demo=True), settings.recording, patient=headless)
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
            club, *_ = stack.enter_context(open_dashboard(loop, writer, recorder, runtime, host, port, https_port))
            if tournament:
                stack.enter_context(organising(club, Remote(loop), game or DEFAULT))
        tell(f"Simulated table, seed {seed}. Its games are stored in {writer.folder}.")
        referee_until_stopped(loop, as_json)
        if headless:
            right, words = simulated.world.verdict(loop.game.history)
            if not right:
                raise click.ClickException(words)
            tell(words)
