import secrets
import time
from dataclasses import replace
from datetime import datetime
from itertools import count
from threading import RLock

import numpy as np
import pytest

from cardref.choices import Choices
from cardref.filmed.uploads import Uploads
from cardref.library import GameLibrary
from cardref.recording import stills
from cardref.recording.reels import ReelWriter
from cardref.recording.shelf import Shelf
from cardref.scorekeeper import Scorekeeper
from cardref.scribe import Scribe
from cardref.settings import Settings, Setup
from dashboard.stress_view import view_of
from dashboard.table import RigView
from hardware.frame import Frame
from referee.archive import Batch, Opening
from referee.stress.follower import Follower
from referee.stress.judge import judged
from referee.stress.match import Match
from referee.stress.moves import Start


class StagedTable:
    """A table whose moves the test makes, in front of the real judge."""

    def __init__(self):
        self.rig, self.asked_for = RigView(controls=frozenset({"pause", "countdown", "abandon", "swap"})), []
        self.turn, self.numbers, self.game = RLock(), count(1), None
        self.match, self.key_of_game, self.follower = Match(("north", "south"), 1), "", Follower(Start())
        self.new_game(Start(players=("north", "south")))

    def view(self, unlike=None, timeout=0):
        if unlike is not None:
            time.sleep(0.02)
        with self.turn:
            match = self.match.with_result(self.key_of_game, self.follower.judge.winner)
            return view_of(self.follower, match, self.rig, self.key_of_game, self.game)

    def picture(self):
        return None

    def new_game(self, start):
        players = start.players
        with self.turn:
            last = self.match.with_result(self.key_of_game, self.follower.judge.winner)
            self.follower, self.replies = Follower(type(start)(players=players, rules=self.rig.rules)), []
            self.key_of_game = f"game-{next(self.numbers)}"
            self.match = last.continued_by(self.key_of_game, players, self.rig.rules.best_of, start.game)

    def choose_rules(self, rules):
        self.rig = replace(self.rig, rules=rules)

    def reply(self, seat, out_of_cards):
        self.replies.append((seat, out_of_cards))
        self.follower.asked.discard(seat)

    def control(self, control):
        self.asked_for.append(control)
        if control == "rematch":
            self.rig = replace(self.rig, state="playing", controls=frozenset({"pause", "countdown"}))
            self.new_game(self.follower.judge.start)

    def key(self, seat, pressed_s, sent_s):
        self.asked_for.append((seat, pressed_s, sent_s))

    def set_up(self, request):
        self.asked_for.append(request)

    def correct(self, key, correction, timeout_s):
        return False

    def take(self, *moves):
        with self.turn:
            for move in moves:
                self.follower.judge.take(move)


@pytest.fixture
def table():
    return StagedTable()


@pytest.fixture
def library(table, tmp_path):
    with Scribe(tmp_path) as scribe, Uploads(Choices(Settings(), Setup(), tmp_path), lambda: False) as uploads:
        table.score = Scorekeeper(scribe, None)
        yield GameLibrary(table, scribe, uploads)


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
        batch = Batch(key, script.log, script.moves, judge.rulings, judge.winner, Opening(script.start, started_at, 0))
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
    """Records reels, each given as its frames' times. The frames are numbered on through all of them."""

    def film(game, *reels):
        for n, times in enumerate(reels):
            frames = [Frame(numbered(number), t) for number, t in enumerate(times, sum(map(len, reels[:n])))]
            reel = ReelWriter(Shelf(tmp_path).folder(game.key, "video"), frames[0])
            for frame in frames:
                reel.write(frame)
            reel.close()

    return film


@pytest.fixture
def picture(tmp_path):
    return lambda game, t, of: stills.save(Shelf(tmp_path).folder(game.key, "stills"), t, of, numbered(0))
