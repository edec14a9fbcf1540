import pytest

from referee.bridge.game import BRIDGE
from referee.bridge.moves import Start
from referee.bridge.seats import Seat
from referee.log import Entered


class Table:
    """Players who enter everything by hand, a second apart."""

    def __init__(self, **start):
        self.start = Start(**start)
        self.follower = BRIDGE.follower(self.start)

    @property
    def judge(self):
        return self.follower.book.judge

    @property
    def scene(self):
        return self.judge.scene()

    def enter(self, event, **fields):
        """Returns what is announced."""
        before = len(self.follower.book.rulings)
        self.follower.add(Entered(t=len(self.follower.moves) + 1, move={"event": event, **fields}))
        return self.follower.book.rulings[before:]

    def bid(self, calls):
        return [each for call in calls.split() for each in self.enter("call", player=self.scene.turn, call=call)]

    def play(self, leader, cards, **fields):
        """Clockwise. A question mark is a card that was not read."""
        played = [(Seat(leader).clockwise(at), None if card == "?" else card) for at, card in enumerate(cards.split())]
        return [each for seat, card in played for each in self.enter("play", player=seat, card=card, **fields)]


@pytest.fixture
def sit():
    return Table


@pytest.fixture
def four_spades():
    """By South on board 1, with West to lead."""
    table = Table()
    table.bid("P P 4S P P P")
    return table
