import secrets
import time
from concurrent.futures import Future
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from datetime import datetime
from itertools import count
from threading import RLock, Thread
from types import SimpleNamespace

import numpy as np
import pytest

from cardref.importing.uploads import Uploads
from cardref.live.loop import Loop
from cardref.live.panel import Panel
from cardref.live.remote import Remote
from cardref.live.rig import Rig
from cardref.live.scorekeeper import Scorekeeper
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import Settings, Setup
from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.library import GameLibrary
from cardref.storage.recording import stills
from cardref.storage.recording.paths import RecordingPaths
from cardref.storage.recording.recorder import Recorder
from cardref.storage.recording.segments import SegmentWriter
from cardref.storage.recovery import Recovered
from dashboard.games.piles.view import view_of
from dashboard.live.view import Common, RigView
from hardware.cameras.feed import Feed
from hardware.cameras.frame import Frame
from hardware.mock import SimulatedPins
from referee.archive import Batch, Opening
from referee.games import game_of
from referee.match import Match
from referee.piles.follower import Follower
from referee.piles.history import judged
from referee.stress.game import Start


class StagedTable:
    """A table whose moves the test makes, in front of the real judge."""

    def __init__(self):
        self.rig, self.asked_for = RigView(controls=frozenset({"pause", "countdown", "abandon", "swap"})), []
        self.turn, self.numbers, self.game = RLock(), count(1), None
        self.match, self.key_of_game, self.follower = None, "", Follower(Start())
        self.new_game(Start(players=("north", "south")))

    def _scored(self):
        game = game_of(self.follower.judge.start)
        return game, self.match.with_result(self.key_of_game, game.winning_side(self.follower.judge.result))

    def view(self, unlike=None, timeout=0):
        if unlike is not None:
            time.sleep(0.02)
        with self.turn:
            game, match = self._scored()
            rig = replace(self.rig, changes=len(self.asked_for) + len(self.follower.history.moves))
            return view_of(self.follower, Common.of(rig, self.key_of_game, self.game, game, self.follower, match))

    def picture(self, ranks=None):
        return None

    def await_a_picture(self):
        pass

    def new_game(self, start, keep_score=None):
        with self.turn:
            last, game = (
                self.match and self._scored()[1],
                game_of(type(start)(players=start.players, rules=self.rig.rules)),
            )
            self.follower, self.replies, key = game.follower(), [], f"game-{next(self.numbers)}"
            self.match = last.continued_by(key, game) if last and last.goes_on_with(game) else Match.begun_by(key, game)
            self.key_of_game = key

    def choose_rules(self, rules):
        self.rig = replace(self.rig, rules=rules)

    def control(self, control):
        self.asked_for.append(control)
        if control == "rematch":
            self.rig = replace(self.rig, state="playing", controls=frozenset({"pause", "countdown"}))
            self.new_game(self.follower.judge.start)

    def press(self, button, posted):
        self.asked_for.append((button, posted.pressed_ms, posted))

    def set_up(self, request):
        self.asked_for.append(request)

    def enter(self, key, move):
        outcome = Future()
        outcome.set_result(move.get("event") == "reply")
        if outcome.result():
            self.replies.append((move["seat"], move["out_of_cards"]))
            self.follower.asked.discard(move["seat"])
        return outcome

    def take(self, *moves):
        with self.turn:
            for move in moves:
                self.follower.history.take(move)


@pytest.fixture
def table():
    return StagedTable()


@pytest.fixture
def library(table, tmp_path):
    with (
        ArchiveWriter(tmp_path) as writer,
        Uploads(RuntimeSettings(Settings(), Setup(), tmp_path), lambda: False) as uploads,
    ):
        table.score = Scorekeeper(writer, None)
        yield GameLibrary(table, writer, uploads)


@pytest.fixture
def client(visitor, table, library):
    return visitor(table, library)


@pytest.fixture
def race(script):
    return script().flip(1, "7H", "6C").play(2, "north", "south", "7S").slap(2.4, "south").slap(2.4125, "north")


@pytest.fixture
def store(library):
    def store(script, started_at=datetime(2026, 3, 1, 19), key=None):
        judge, key = judged(script.start, script.moves), key or secrets.token_hex(4)
        batch = Batch(
            key, script.log, script.moves, judge.rulings, judge.judge.result, Opening(script.start, started_at, 0)
        )
        with library.archive() as archive:
            return archive.game(archive.save([batch], durably=False)[key])

    return store


def numbered(number):
    """A frame that shows its number in binary, as bars from the left."""
    pixels = np.full((144, 256, 3), 60, np.uint8)
    for bit in range(12):
        pixels[:32, 16 * bit : 16 * bit + 16] = 255 * (number >> bit & 1)
    return pixels


@pytest.fixture
def film(tmp_path):
    """Records segments, each given as its frames' times. The frames are numbered on through all of them."""

    def film(game, *segments):
        for n, times in enumerate(segments):
            frames = [Frame(numbered(number), t) for number, t in enumerate(times, sum(map(len, segments[:n])))]
            segment = SegmentWriter(RecordingPaths(tmp_path).folder(game.key, "video"), frames[0])
            for frame in frames:
                segment.write(frame)
            segment.close()

    return film


@pytest.fixture
def picture(tmp_path):
    return lambda game, t, of: stills.save(RecordingPaths(tmp_path).folder(game.key, "stills"), t, of, numbered(0))


class NoCamera(Feed):
    def frames(self):
        while True:
            time.sleep(0.01)
            yield None


@pytest.fixture
def live(tmp_path, eyes):
    """The live loop with bridge on the table."""
    runtime = RuntimeSettings(Settings(), Setup(), tmp_path)
    with ExitStack() as stack:
        writer, pins = stack.enter_context(ArchiveWriter(tmp_path)), stack.enter_context(SimulatedPins())
        recorder = stack.enter_context(Recorder(tmp_path, runtime.settings.recording, patient=True))
        rig = Rig(
            NoCamera(), stack.enter_context(Panel(lambda: nullcontext(pins), runtime.wiring)), time.monotonic, None
        )
        live = Loop(rig, writer, recorder, eyes, runtime, Recovered(), "bridge")
        table = Remote(live)
        loop = Thread(target=lambda: list(live.rulings()))
        loop.start()
        for ending in (live.stop, loop.join, live.halt):
            stack.callback(ending)
        library = GameLibrary(table, writer, stack.enter_context(Uploads(runtime, lambda: False)))
        yield SimpleNamespace(table=table, library=library, writer=writer)


@pytest.fixture
def enter(live):
    def enter(event, each=(), **fields):
        """`each` has calls or cards, with their players: `N1S EP`."""
        key = "call" if event == "call" else "card"
        for move in [{"player": word[0], key: word[1:] or None} for word in each.split()] if each else [fields]:
            assert live.table.enter(live.table.view().key, {"event": event, **move}).result(30)

    return enter
