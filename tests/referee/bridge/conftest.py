import pytest
from hypothesis import assume

from referee.bridge.game import Bridge
from referee.bridge.moves import Start
from referee.bridge.seats import Seat
from referee.cards import DECK
from referee.log import Entered


class Table:
    """Players who enter everything by hand, a second apart."""

    def __init__(self, **start):
        self.start = Start(**start)
        self.follower = Bridge(self.start).follower()

    @property
    def judge(self):
        return self.follower.history.judge

    @property
    def scene(self):
        return self.judge.scene()

    def enter(self, event, **fields):
        """Returns what is announced."""
        before = len(self.follower.history.rulings)
        self.follower.add(Entered(t=len(self.follower.history.moves) + 1, move={"event": event, **fields}))
        return self.follower.history.rulings[before:]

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


FIRST_CALLS = ["1C", "1D", "1H", "1S", "1NT", *["P"] * 5]  # The plainest board must have a contract.


class RandomBoard(Table):
    """Knows the truth, from rules of its own. The players revoke and lead out of turn, and cards go unread."""

    def __init__(self, rng):
        self.rng = rng
        super().__init__(board=self.rng.randint(1, 32))
        deck = self.rng.sample(DECK, 52)
        self.held = {seat: deck[at::4] for at, seat in enumerate(Seat)}
        self.fouls, self.winners, self.unread = set(), [], []

    def bid_at_random(self):
        while (scene := self.scene).phase == "auction":
            self.bid(str(self.rng.choice([*["P"] * 9, *scene.offered[:9]] if scene.calls else FIRST_CALLS)))
            if self.rng.random() < 0.15:
                self.enter("undo", player=scene.turn)

    def play_at_random(self, tricks):
        play = self.scene.play
        for number in range(1, tricks + 1):
            due = self.winners[-1] if self.winners else play.declarer.clockwise()
            leader = due if self.rng.random() > 0.08 else due.clockwise(self.rng.randint(1, 3))
            self.fouls |= set() if leader is due else {("lead_out_of_turn", leader, number)}
            trick = {}
            for player in map(leader.clockwise, range(4)):
                trick[player] = self._card(number, player, trick[leader].suit if trick else None)
            strength = [
                (c.suit == play.contract.trumps, c.suit == trick[leader].suit, "23456789TJQKA".index(c.rank))
                for c in trick.values()
            ]
            self.winners.append(list(trick)[strength.index(max(strength))])
            if self.rng.random() < 0.2:
                self.answer()

    def _card(self, trick, player, led):
        following = [card for card in self.held[player] if card.suit == led]
        card = self.rng.choice(following if following and self.rng.random() > 0.03 else self.held[player])
        self.held[player].remove(card)
        self.fouls |= {("revoke", player, trick)} if following and card.suit != led else set()
        if trick < 13 and self.rng.random() < 0.03:
            self.enter("play", player=player, card=card)
            self.enter("take_back", player=player)
        read = self.rng.random() > 0.06
        self.enter("play", player=player, card=card if read else None)
        self.unread += [] if read else [(len(self.follower.history.moves), trick, player, card)]
        return card

    def answer(self):
        self.rng.shuffle(self.unread)
        while self.unread:
            number, trick, player, card = self.unread.pop()
            if self.rng.random() < 0.5:
                self.enter("fix", number=number, to={"card": card})
            else:
                self.enter("read", trick=trick, player=player, card=card)

    def claim(self):
        """Returns declarer's tricks."""
        won = sum(winner.side == self.scene.play.declarer.side for winner in self.winners)
        tricks = won + self.rng.randint(0, 13 - len(self.winners))
        if len(self.winners) < 13:
            self.enter("claim", tricks=tricks)
        return tricks

    def show(self, seats):
        for seat in filter(self.held.get, seats):
            self.enter("show", player=seat, cards=self.held[seat])


@pytest.fixture(scope="session")
def random_board():
    """It has a contract, and has been played to its last trick or to an earlier one."""

    def board(rng):
        board = RandomBoard(rng)
        board.bid_at_random()
        assume(board.scene.play)
        board.play_at_random(min(13, rng.randint(0, 20)))
        return board

    return board
