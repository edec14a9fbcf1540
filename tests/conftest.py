import re
import shutil
from contextlib import ExitStack
from pathlib import Path
from random import Random

import cv2
import pytest
from click.testing import CliRunner
from flask import Flask
from hypothesis import HealthCheck
from hypothesis import settings as examples
from hypothesis.internal.conjecture import engine
from jinja2 import FileSystemBytecodeCache
from playwright.sync_api import expect, sync_playwright

from cardref.cli import main
from cardref.setup.settings import Settings
from dashboard.access.devices import Devices
from dashboard.access.guard import Access
from dashboard.app import create_app
from referee.cards import Card
from referee.games import GAMES
from referee.log import SEATS, Press, Sighting
from referee.piles.moves import Flip, Play, Slap
from tests.evening import EXTRAS, Evening
from vision.eyes import Eyes
from vision.geometry import turned_rectangle
from vision.synth.decks import Style, drawn_deck
from vision.synth.paint import lay
from vision.synth.tables import cloth

cv2.setNumThreads(1)
examples.register_profile("quick", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
examples.register_profile("long", examples.get_profile("quick"), max_examples=2000)
examples.load_profile("quick")
engine.MAX_SHRINKING_SECONDS = 45  # A test that runs into its time limit while shrinking loses its failure.


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own games or settings."""
    for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session", autouse=True)
def templates_compiled_once(tmp_path_factory):
    """Hundreds of tests make an app of their own, and each app would compile its templates again."""
    compiled, create = FileSystemBytecodeCache(tmp_path_factory.mktemp("templates")), Flask.create_jinja_environment

    def create_with_a_cache(app):
        environment = create(app)
        environment.bytecode_cache = compiled
        return environment

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Flask, "create_jinja_environment", create_with_a_cache)
        yield


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "photos").is_dir():
        pytest.skip("needs other people's photographs, which are kept outside the repository in ../shared")
    return folder


@pytest.fixture(scope="session")
def eyes():
    return Eyes()


@pytest.fixture(scope="session")
def cardref():
    def run(*arguments, typed=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input=typed, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def photo():
    """Draws cards on baize, each given as (card or None for a back, x, y) and perhaps an angle."""
    baize = cv2.cvtColor(cloth(1280, 720, (70, 110, 40), 0.02, Random(0)), cv2.COLOR_BGR2BGRA)

    def draw(*cards, style=None, size=(640, 480), length=150):
        deck, canvas = drawn_deck(style or Style()), baize[: size[1], : size[0]].copy()
        for card, x, y, *angle in cards:
            corners = turned_rectangle(x, y, length / deck.aspect, length, *angle or [0.1])
            lay(canvas, deck.sprite(card and Card(card)), corners, shadow=0.35)
        return cv2.cvtColor(canvas, cv2.COLOR_BGRA2BGR)

    return draw


@pytest.fixture
def access(tmp_path):
    return Access(Devices(tmp_path), "127.0.0.1")


@pytest.fixture
def visitor(access):
    """Makes a client that sends the CSRF token, as a page does."""

    def visitor(table, library, access=access, app=None):
        client = (app or create_app(table, library, access)).test_client()
        client.environ_base["HTTP_X_CSRFTOKEN"] = re.search('csrf-token" content="(.*?)"', client.get("/pair").text)[1]
        return client

    return visitor


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    expect.set_options(timeout=40_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def phone(browser):
    page, errors = browser.new_page(viewport={"width": 360, "height": 740}, has_touch=True), []
    page.on("pageerror", errors.append)
    page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
    yield page
    page.close()
    assert errors == []


class Script:
    """A game's log and moves, written side by side. A hand hides a pile for 0.2 s before each card shows."""

    def __init__(self, players=("Åsa", "Bo"), game="stress", **options):
        self.start, self.log, self.moves = GAMES[game].start_line(players=players, watched=True, **options), [], []

    def _show(self, t, seat, card, confidence=0.99):
        left, after = 40 + 100 * SEATS.index(seat), round(t - 0.2, 6)
        zone = {"seat": seat, "corners_px": [(left, 70), (left + 40, 70), (left + 40, 126), (left, 126)]}
        self.log += [Sighting.of_a_spot(t=after, shows="hidden", **zone)]
        self.log += [Sighting.of_a_spot(t=t, shows="card", card=card, confidence=confidence, **zone)]
        return {"t": t, "after": after, "pile": self.name(seat)}

    def name(self, seat):
        return self.start.players[SEATS.index(seat)]

    def flip(self, t, north, south):
        self.moves += [Flip(card=north, **self._show(t, "north", north))]
        self.moves += [Flip(card=south, **self._show(round(t + 0.05, 6), "south", south))]
        return self

    def play(self, t, by, on, card, confidence=0.99, **options):
        self.moves += [Play(player=self.name(by), cards=[card], **self._show(t, on, card, confidence), **options)]
        return self

    def slap(self, t, seat, **options):
        self.log += [Press(t=t, button=seat, edges=[(t, True), (t + 0.001, False), (t + 0.002, True)], **options)]
        self.moves += [Slap(t=t, player=self.name(seat), **options)]
        return self

    def then(self, *moves):
        self.moves += moves
        return self


@pytest.fixture
def script():
    return Script


@pytest.fixture
def evening(tmp_path, photo):
    with ExitStack() as stack:
        yield lambda settings=None, **options: Evening(
            stack, tmp_path, photo, settings or Settings(extras=EXTRAS), **options
        )
