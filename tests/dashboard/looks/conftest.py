"""An evening of each game, staged for people with long names, or with none."""

import time
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from dashboard.access.guard import COOKIE, Access
from dashboard.app import serving
from dashboard.games.piles.view import view_of
from dashboard.games.zoned.view import ZonedView
from dashboard.live.view import Common
from referee.archive import Batch, Opening
from referee.bridge.game import Bridge
from referee.bridge.moves import Start as BridgeStart
from referee.games import game_of
from referee.log import SEATS
from referee.match import Match
from referee.piles.corrections import DecideGame
from referee.piles.rules import Rules
from referee.piles.rulings import Reason, Ruling
from tests.referee.tecken.conftest import Watched

LONG_NAMES = ("Mormor Ann-Charlotte", "Lillebror Maximilian")
PHONE, TELEVISION = {"width": 360, "height": 740}, {"width": 1920, "height": 1080}
MISPRINTS = Path(__file__).with_name("misprints.js").read_text("utf-8")


class Stage:
    """Puts games on the staged table and in the archive. Each is the next in a match of three."""

    def __init__(self, table, library, script):
        self._table, self._library, self._script = table, library, script
        self._match, self._numbers = None, count(1)

    def _show(self, start, follower, log=()):
        table, game, key, history = self._table, game_of(start), f"game-{next(self._numbers)}", follower.history
        last, result = self._match, history.judge.result
        match = last.continued_by(key, game) if last and last.goes_on_with(game) else Match.begun_by(key, game)
        self._match = match = match.with_result(key, game.winning_side(result))
        opening = Opening(start, datetime(2026, 9, 27, 19), 0, match=match.key)
        with self._library.archive() as archive:
            batch = Batch(key, log, history.moves, history.rulings, result, opening)
            self.number = number = archive.save([batch], durably=False)[key]
        controls = {"rematch"} if result else {"pause", "countdown"}
        table.rig = replace(table.rig, state="won" if result else "playing", controls=frozenset(controls))
        self.key, self.follower = key, follower

        def shown(unlike=None, timeout=0):
            if unlike is not None:
                time.sleep(0.02)
            common = Common.of(table.rig, key, number, game, follower, match)
            if game.family == "piles":
                return view_of(follower, common)
            return ZonedView(**vars(common), scene=history.judge.scene(), size=(1280, 720), labels=(), reading=False)

        table.view = shown

    def _piles(self, script):
        follower = game_of(script.start).follower()
        for move in script.moves:
            follower.history.take(move)
        self._show(script.start, follower, script.log)

    def _flipped(self, names, game):
        return self._script(names or SEATS, game, rules=Rules(best_of=3)).flip(1, "JH", "TC")

    def stress(self, names=LONG_NAMES, apart_s=0.0125):
        script = self._flipped(names, "stress").play(2, "north", "south", "JS")
        self._piles(script.slap(2.4, "north", exact=False).slap(2.4 + apart_s, "south", exact=False))

    def out_of_cards(self, names=LONG_NAMES):
        self._piles(self._flipped(names, "stress"))
        self.follower.asked.add("north")
        self.follower.judge.rulings.append(Ruling(3, Reason.COUNT_IN_DOUBT, names[0]))

    def won(self, names=LONG_NAMES, game="stress"):
        self._piles(self._flipped(names, game).then(DecideGame(t=9, at=8, player=(names or SEATS)[0])))

    def speed(self, names=LONG_NAMES):
        self._piles(self._flipped(names, "speed").play(2, "north", "south", "JS").play(3, "south", "north", "KS"))

    def tecken(self, names=LONG_NAMES, until="cards"):
        table = Watched(best_of=3, **{"teams": names} if names else {}).race("red_left", "blue_left", "blue_right")
        if until != "sets":
            table.lay("red", "QC QH QS QD").wait(8)
        if until == "over":
            unscored = iter(table.scene.unscored)
            for turn in count():
                if table.scene.result:
                    break
                if owed := table.scene.score.owed_a_card:
                    table.enter("take", team=owed[0], card=next(unscored))
                else:
                    table.enter("guess", team=table.start.teams[0], right=turn % 5 > 0)
        self._show(table.start, table.follower, table.log)

    def bridge(self, names=LONG_NAMES, until="play"):
        seated = zip(Bridge.seats, (*names, *map(_reversed, names)), strict=False)
        start = BridgeStart(best_of=3, **dict(seated))
        game, times = game_of(start), count(1)
        follower = game.follower()
        moves = [
            {"event": "call", "player": each[0], "call": each[1:]} for each in ("N1H", "EX", "S4S", "WP", "NP", "EP")
        ]
        moves += [
            {"event": "play", "player": each[0], "card": each[1:]} for each in ("WQH", "NJH", "E2C", "S3H", "N5D")
        ]
        moves += [{"event": "claim", "tricks": 10}]
        for move in moves[: {"auction": 3, "play": -1, "over": None}[until]]:
            follower.history.take(game.entered(move, next(times)))
        self._show(start, follower)


def _reversed(name):
    return " ".join(name.split()[::-1])


@pytest.fixture
def stage(table, library, script):
    return Stage(table, library, script)


@pytest.fixture
def viewer(phone, table, library, access, monkeypatch):
    """A paired browser, on a network so that the big screen has its code."""

    def go(path, language="sv"):
        phone.context.add_cookies([{"name": "cardref_language", "value": language, "url": address}])
        phone.goto(address + path)

    def misprints():
        found = []
        for size in (TELEVISION, PHONE):
            phone.set_viewport_size(size)
            found += [f"{size['width']} px, {each}" for each in phone.evaluate(MISPRINTS)]
        return found

    monkeypatch.setattr(Access, "needs_pairing", True)
    with serving(table, library, access, 0) as port:
        address = f"http://127.0.0.1:{port}"
        phone.context.add_cookies([{"name": COOKIE, "value": access.devices.add("TV", "player"), "url": address}])
        yield SimpleNamespace(go=go, misprints=misprints, page=phone)
        phone.goto("about:blank")
