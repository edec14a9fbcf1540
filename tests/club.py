"""Tables and brokers for the tests of a club evening."""

import re
import subprocess
import time
from contextlib import ExitStack, nullcontext
from pathlib import Path
from threading import Thread

import pytest

from cardref.bench.mosquitto import Mosquitto, program
from cardref.club import own_broker
from cardref.club.club import Club
from cardref.club.store import save
from cardref.importing.uploads import Uploads
from cardref.live.loop import Loop
from cardref.live.panel import Panel
from cardref.live.remote import Remote
from cardref.live.rig import Rig
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import Settings, Setup
from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.library import GameLibrary
from cardref.storage.recording.recorder import Recorder
from cardref.storage.recovery import in_charge_of
from hardware.cameras.feed import Feed
from hardware.mock import SimulatedPins
from referee.club.entries import Entries

needs_mosquitto = pytest.mark.skipif(not program(), reason="needs Mosquitto: sudo apt install mosquitto")
TWELVE = ["Alva", "Bo", "Cleo", "Dan", "Elin", "Folke", "Greta", "Hugo", "Iris", "Jon", "Åsa", "Örjan"]


def until(condition, within_s=40, every_s=0.03):
    """Gives what the condition came to."""
    deadline = time.monotonic() + within_s
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It never came about."
        time.sleep(every_s)
    return outcome


def installed_broker(data):
    """As `install.sh --club` sets it up, but on a free port that only this computer can reach."""
    data.mkdir(parents=True, exist_ok=True)
    logins = data / "passwords"
    logins.write_text(own_broker.logins(data))
    subprocess.run(["mosquitto_passwd", "-U", logins], check=True, capture_output=True)
    settings = (Path(__file__).parents[1] / "deploy/mosquitto.conf").read_text()
    broker = Mosquitto(data, re.sub("password_file .*", f"password_file {logins}", re.sub("listener .*", "", settings)))
    save(own_broker.own_broker(data).model_copy(update={"port": broker.port}), data / own_broker.FILE_NAME)
    return broker


class _NoCamera(Feed):
    def frames(self):
        while True:
            time.sleep(0.01)
            yield None


class ClubTable(ExitStack):
    """The live loop and its club, as `run` wires them, without a camera. Its games are decided as corrections."""

    def __init__(self, data, eyes, broker=None):
        super().__init__()
        runtime, recovered = RuntimeSettings(Settings(), Setup(), data), self.enter_context(in_charge_of(data))
        writer, pins = self.enter_context(ArchiveWriter(data)), self.enter_context(SimulatedPins())
        recorder = self.enter_context(Recorder(data, runtime.settings.recording, patient=True))
        rig = Rig(
            _NoCamera(), self.enter_context(Panel(lambda: nullcontext(pins), runtime.wiring)), time.monotonic, None
        )
        loop = Loop(rig, writer, recorder, eyes, runtime, recovered)
        thread = Thread(target=lambda: list(loop.rulings()))
        thread.start()
        for ending in (loop.stop, thread.join, loop.halt):
            self.callback(ending)
        self.data, self.table = data, Remote(loop)
        self.library = GameLibrary(self.table, writer, self.enter_context(Uploads(runtime, lambda: False)))
        self.club = self.enter_context(Club(self.table, data, broker))

    @property
    def now(self):
        return self.club.view().now

    def begin(self, players, **options):
        return self.club.begin(Entries(title="Evening", names=TWELVE[:players], by_lot=False, **options))

    def start(self, match=None):
        match, before = match or until(lambda: self.club.view().next_here).id, self.table.view().key
        self.club.start(self.now.tournament.key, match)
        until(lambda: self.table.view().key != before)
        return match

    def win(self, player):
        """Gives the game's id."""
        self.table.enter(self.table.view().key, {"event": "decide_game", "at": 0, "player": player}).result(30)
        return until(lambda: (view := self.table.view()).winner == player and view.game)

    def overturn(self, game, player):
        self.library.enter(game, {"event": "undo", "number": 1})
        self.library.enter(game, {"event": "decide_game", "at": 0, "player": player})


@pytest.fixture
def club_table(tmp_path, eyes):
    with ExitStack() as stack:
        yield lambda name="table", broker=None: stack.enter_context(ClubTable(tmp_path / name, eyes, broker))
