"""`run` and `demo`."""

import secrets
import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path

import click
import cv2

from cardref.choices import Choices
from cardref.commands.common import data_option, emit_ruling, game_option, json_option, settings_option, tell
from cardref.commands.pair import welcome
from cardref.commands.seeing import deck_option, eyes_for, letters_option
from cardref.filmed.uploads import Uploads
from cardref.folders import data_folder
from cardref.in_hand.stress import StressInHand
from cardref.in_hand.zoned import ZonedInHand
from cardref.library import GameLibrary
from cardref.live import LiveTable
from cardref.panel import Panel
from cardref.recording.recorder import Recorder
from cardref.recovery import Recovered, in_charge_of
from cardref.rig import Rig, power_off
from cardref.scribe import Scribe
from cardref.settings import RecordingSettings, Settings, Setup, load_settings, load_setup
from cardref.sim.rig import SimulatedTable, with_a_table_button
from cardref.sim.variety import DEMO_TABLES, conditions_for
from cardref.text_files import InputError
from dashboard.access.devices import Devices
from dashboard.access.guard import Access
from dashboard.app import serving
from hardware.camera import open_camera
from hardware.errors import HardwareError
from hardware.feed import ReconnectingFeed, SimulatedFeed
from hardware.gpio_chip import open_header
from referee.game import Ruling
from referee.log import SEATS
from referee.stress.rulings import Reason
from vision.errors import VisionError
from vision.eyes import Eyes

_port_option = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)


@contextmanager
def _dashboard(
    table: LiveTable, scribe: Scribe, recorder: Recorder, choices: Choices, host: str, port: int
) -> Iterator[None]:
    with ExitStack() as stack:
        uploads = stack.enter_context(Uploads(choices, under_way=lambda: recorder.filming))
        access = Access(Devices(scribe.folder), host, table.knocking)
        try:
            port = stack.enter_context(serving(table, GameLibrary(table, scribe, uploads), access, port))
        except (OSError, ValueError) as error:
            cause = "it is in use" if "in use" in str(error) else "it is not this computer's to use"
            raise click.ClickException(
                f"Cannot serve at {host}:{port}: {cause}. Try another --host or --port."
            ) from error
        name = f"{socket.gethostname()}.local" if host == "0.0.0.0" else f"[{host}]" if ":" in host else host
        tell(f"The dashboard is at http://{name}:{port}/ (Ctrl+C stops)")
        if access.needs_pairing:
            tell(welcome(access, port))
        yield


@contextmanager
def _storage(
    folder: Path, settings: RecordingSettings, *, patient: bool
) -> Iterator[tuple[Scribe, Recorder, Recovered]]:
    with in_charge_of(folder) as recovered:
        if recovered.notice:
            tell(f"{recovered.notice.title}: {recovered.notice.text}")
        with Scribe(folder, patient=patient) as scribe, Recorder(folder, settings, patient=patient) as recorder:
            recorder.mend()
            yield scribe, recorder, recovered
        for notice in recorder.notices:
            tell(f"{notice.title}: {notice.text}")
        if problem := scribe.problem(""):
            tell(f"Not everything was saved: {problem}")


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
@click.option("--keep-waiting", is_flag=True, help="Serve even without a camera, and say on the page what is wrong.")
@game_option("The game to start with.  [default: the one played last, or stress]")
@settings_option
@letters_option
@deck_option
@data_option
@json_option
def run(
    host: str,
    port: int,
    keep_waiting: bool,
    game: str | None,
    settings_file: Path | None,
    letters: str | None,
    deck: str | None,
    data: Path | None,
    as_json: bool,
) -> None:
    """Referee the real table."""
    choices, eyes = _choices_and_eyes(load_settings(settings_file), letters, deck, data, forgiving=keep_waiting)
    opener = partial(open_camera, **choices.settings.camera.model_dump(exclude={"north"}))
    with ExitStack() as stack:
        storage = _storage(choices.data, choices.settings.recording, patient=False)
        scribe, recorder, recovered = stack.enter_context(storage)
        panel = stack.enter_context(Panel(open_header, choices.wiring))
        try:
            feed = stack.enter_context(ReconnectingFeed(opener, None if keep_waiting else opener()))
        except HardwareError as error:
            raise HardwareError("\n".join([*panel.problems, str(error)])) from error
        for problem in filter(None, [choices.problem, *panel.problems]):
            tell(problem)
        if not panel.has_buttons:
            tell("Until there are buttons, keys on the dashboard stand in for them.")
        # A laptop with a webcam is not for its guests to switch off.
        rig = Rig(feed, panel, time.monotonic, power_off if keep_waiting or panel.has_pins else None)
        table = LiveTable(rig, scribe, recorder, eyes, choices, recovered, game)
        stack.enter_context(_dashboard(table, scribe, recorder, choices, host, port))
        _referee(table, as_json)


def _choices_and_eyes(
    own: Settings, letters: str | None, deck: str | None, data: Path | None, *, forgiving: bool
) -> tuple[Choices, Eyes]:
    """A service has only the page to complain on, and what that page stored can be put right there."""
    own = own.model_copy(update={"cards": own.cards.model_copy(update={"letters": letters or own.cards.letters})})
    choices = Choices(own, Setup(), data_folder(data).absolute())  # Opening the pins may change the directory.
    try:
        choices = Choices(own, load_setup(data), choices.data)
        choices.deck = deck or choices.deck
        return choices, eyes_for(choices.settings, None, deck, data)
    except (InputError, VisionError) as error:
        if not forgiving:
            raise
        choices.deck, choices.problem = None, str(error)
        return choices, Eyes(letters=own.cards.letters)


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
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets phones on the network in.")
@_port_option
@game_option("The game to start with.  [default: stress]")
@settings_option
@data_option
@json_option
def demo(
    seed: int | None,
    tables: str,
    headless: bool,
    host: str,
    port: int,
    game: str | None,
    settings_file: Path | None,
    data: Path | None,
    as_json: bool,
) -> None:
    """Referee bots on a simulated table."""
    settings = with_a_table_button(load_settings(settings_file))
    settings = settings.model_copy(update={"camera": settings.camera.model_copy(update={"north": "left"})})
    seed, pins = secrets.randbelow(10_000) if seed is None else seed, settings.buttons.model_dump()
    with ExitStack() as stack:
        storage = _storage(data_folder(data, demo=True), settings.recording, patient=headless)
        scribe, recorder, recovered = stack.enter_context(storage)
        conditions = partial(conditions_for, tables, seed)
        simulated = SimulatedTable(seed, settings.rules, pins, headless=headless, conditions=conditions)
        stack.enter_context(simulated)
        choices = Choices(settings, Setup(deck=""), scribe.folder, stored=False)
        panel = stack.enter_context(Panel(lambda: nullcontext(simulated.pins), choices.wiring))
        rig = Rig(SimulatedFeed(simulated, paced=not headless), panel, simulated.clock, _no_pi_to_shut_down, simulated)
        afresh = Recovered(notice=recovered.notice)  # The bots cannot take up a game where it was left.
        table = LiveTable(rig, scribe, recorder, Eyes(), choices, afresh, game)
        if not headless:
            stack.enter_context(_dashboard(table, scribe, recorder, choices, host, port))
        tell(f"Simulated table, seed {seed}. Its games are stored in {scribe.folder}.")

        def goes_on(ruling: Ruling) -> bool:
            if ruling.reason is Reason.COUNT_IN_DOUBT:
                simulated.ask(SEATS[table.game.start.players.index(ruling.player)], table.reply)
            return not (headless and ruling.ruling == "win" and isinstance(table.game, StressInHand))

        _referee(table, as_json, goes_on)
        if headless:
            _check_against_the_truth(table, simulated)


def _check_against_the_truth(table: LiveTable, simulated: SimulatedTable) -> None:
    if isinstance(table.game, ZonedInHand):
        book = table.game.follower.book
        counts, mistakes = simulated.zoned.marks(book.judge.rulings, book.moves)
        if not counts["games_right"]:
            raise click.ClickException("\n  ".join(["The referee's result is not the simulated table's.", *mistakes]))
        tell("On the simulated table, that is the right result.")
    elif isinstance(table.game, StressInHand):
        tell(f"On the simulated table, {simulated.game.winner or 'nobody'} is out of cards.")
        if table.game.follower.judge.winner != simulated.game.winner:
            raise click.ClickException("The referee did not name that winner.")
