import time

import pytest

from dashboard.table import view_of
from referee.stress.follower import Follower
from referee.stress.match import Match
from referee.stress.moves import Start


class StagedTable:
    """A table whose moves the test makes, in front of the real judge."""

    def __init__(self):
        self.new_game(("north", "south"))

    def view(self, unlike=None, timeout=0):
        if unlike is not None:
            time.sleep(0.02)
        return view_of(self.follower, Match(self.follower.judge.start.players, 1), simulated=False)

    def picture(self):
        return None

    def new_game(self, players):
        self.follower, self.replies = Follower(Start(players=players)), []

    def reply(self, seat, out_of_cards):
        self.replies.append((seat, out_of_cards))
        self.follower.asked.discard(seat)

    def take(self, *moves):
        for move in moves:
            self.follower.judge.take(move)


@pytest.fixture
def table():
    return StagedTable()
