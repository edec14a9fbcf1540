import json

import pytest

from referee.log import Entered, Lying, Press, Progress, Sighting
from referee.tecken.game import Tecken
from referee.tecken.moves import Start
from referee.transcript import format_line, judge_transcript


class Watched:
    """A table as its log tells it. As in the live loop, there are progress marks only while the follower waits."""

    def __init__(self, **start):
        self.start, self.t, self.log = Start(**start), 1.0, []
        self.follower = Tecken(self.start).follower()
        self._spots = {}

    def add(self, entry):
        self.follower.add(entry)
        self.log.append(entry)
        return self

    def wait(self, seconds):
        until = self.t + seconds
        while self.follower.waiting and self.t + 0.25 < until:
            self.t += 0.25
            self.add(Progress(t=self.t, seen=self.t, pressed=self.t - 0.1))
        self.t = until
        return self

    def push(self, button, after=1, **how):
        return self.wait(after).add(Press(t=self.t, button=button, **how))

    def race(self, *buttons):
        self.push("table")
        for button in buttons:
            self.push(button, 0.1)
        return self.wait(3)

    def lay(self, zone, cards, after=1):
        """All that now lies there. Each card has a spot of its own, unless written as `7D@7H`. `?` is not read."""
        lying = []
        for card in cards.split():
            read, _, instead_of = card.partition("@")
            x = self._spots.setdefault(instead_of or card, 200 * len(self._spots))
            corners = (x, 0), (x + 100, 0), (x + 100, 140), (x, 140)
            lying.append(Lying(card=None if "?" in read else read, confidence=0.9, corners_px=corners))
        self.wait(after).add(Sighting(t=self.t, since=self.t, zone=zone, hidden=True))
        return self.wait(0.2).add(Sighting(t=self.t, since=self.t, zone=zone, cards=lying))

    def enter(self, event, **move):
        return self.wait(1).add(Entered(t=self.t, move={"event": event, **move}))

    def number(self, event, which=-1):
        return [number for number, move in enumerate(self.follower.history.moves, 1) if move.event == event][which]

    @property
    def scene(self):
        return self.follower.history.judge.scene()

    @property
    def standing(self):
        return list(self.follower.history.judge.rulings)

    @property
    def totals(self):
        return tuple(self.scene.score.totals.values())

    def said(self, *kinds):
        return [ruling.reason for ruling in self.standing if ruling.ruling in kinds]

    def exported(self):
        return judge_transcript(map(format_line, [self.start, *self.follower.history.moves]))

    def stored(self):
        return [Tecken().ruling_from(json.loads(json.dumps(ruling.as_json()))) for ruling in self.standing]


@pytest.fixture(scope="session")
def watched():
    return Watched


@pytest.fixture
def table():
    table = Watched()
    yield table
    assert table.exported() == table.stored() == table.standing
