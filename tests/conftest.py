from pathlib import Path
from random import Random

import cv2
import pytest
from click.testing import CliRunner

from cardref.cli import main
from referee.cards import Card
from vision.eyes import Eyes
from vision.geometry import turned_rectangle
from vision.synth.decks import Style, drawn_deck
from vision.synth.paint import lay
from vision.synth.tables import cloth

cv2.setNumThreads(1)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own games or settings."""
    for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    return tmp_path / "home"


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
