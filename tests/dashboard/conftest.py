import time

import pytest

from dashboard.table import RigView, view_of
from referee.stress.follower import Follower
from referee.stress.match import Match
from referee.stress.moves import Start


class StagedTable:
    """A table whose moves the test makes, in front of the real judge."""

    def __init__(self):
        self.rig, self.asked_for = RigView(controls=frozenset({"pause", "countdown", "abandon", "swap"})), []
        self.new_game(("north", "south"))

    def view(self, unlike=None, timeout=0):
        if unlike is not None:
            time.sleep(0.02)
        return view_of(self.follower, Match(self.follower.judge.start.players, 1), self.rig)

    def picture(self):
        return None

    def new_game(self, players):
        self.follower, self.replies = Follower(Start(players=players)), []

    def reply(self, seat, out_of_cards):
        self.replies.append((seat, out_of_cards))
        self.follower.asked.discard(seat)

    def control(self, control):
        self.asked_for.append(control)

    def key(self, seat, pressed_s, sent_s):
        self.asked_for.append((seat, pressed_s, sent_s))

    def set_up(self, request):
        self.asked_for.append(request)

    def take(self, *moves):
        for move in moves:
            self.follower.judge.take(move)


@pytest.fixture
def table():
    return StagedTable()
