from dataclasses import replace
from itertools import count

import cv2
import numpy as np
import pytest

from cardref.sim.conditions import HARD, RELAXED
from cardref.sim.stage import plain_deck
from cardref.sim.variety import conditions_for
from cardref.sim.zoned.stage import ZonedStage
from referee.bridge.zones import PLACES
from referee.cards import DECK, JOKER, Card
from referee.zoned.zones import Zone, box
from vision.tracking.plan import Plan
from vision.tracking.zone_watcher import ZoneWatcher

LEFT, RIGHT = Zone("left", "", box((-3.4, 0), (-1.9, 1.9))), Zone("right", "", box((0, 2), (-1, 1)))
QUEEN, SEVEN = Card("QH"), Card("7C")


class Filmed:
    """`shows` has each zone's cards, with a question mark for one that was not read, or None if it is hidden."""

    def __init__(self, eyes, conditions=HARD, seed=1, zoom=1, fps=8):
        self.stage, self.zones, self.log, self.shows = ZonedStage(seed, conditions, plain_deck()), [LEFT, RIGHT], [], {}
        self.watcher = ZoneWatcher(eyes, Plan((640, 360), 144, "left"))
        self._times, self._zoom = count(0, 1 / fps), cv2.getRotationMatrix2D((640, 360), 0, zoom) if zoom != 1 else None

    def run(self, seconds, script=None):
        if script:
            self.stage.start(script)
        until = self.stage.t + seconds
        while self.stage.t < until:
            self.stage.run_to(next(self._times))
            if (pixels := self.stage.picture()) is None:
                continue
            if self._zoom is not None:
                pixels = cv2.warpAffine(pixels, self._zoom, (1280, 720), borderMode=cv2.BORDER_REPLICATE)
            for shown in self.watcher.see(pixels, self.stage.t, self.zones):
                self.log.append(shown)
                self.shows[shown.zone] = None if shown.hidden else sorted(each.card or "?" for each in shown.cards)
        return self.shows

    def lay(self, card, at, **how):
        def script():
            yield from self.stage.lay("north", card, at, 0, **how)
            yield self.stage.withdraw("north")

        return self.run(2.2, script())


@pytest.fixture
def table(eyes):
    table = Filmed(eyes)
    table.run(0.5)
    return table


def test_a_card_is_reported_once_it_lies_still_and_a_zone_that_the_arm_crossed_is_as_before(table):
    assert table.lay(QUEEN, (90, 0)) == {"left": [], "right": [QUEEN]}
    assert any(shown.hidden for shown in table.log[2:] if shown.zone == "left")
    assert all(shown.since <= shown.t for shown in table.log)
    assert [(mark.reading.card, mark.seen) for mark in table.watcher.marks] == [(QUEEN, True)]


def test_a_joker_is_read_and_a_back_is_not_listed(table):
    table.lay(JOKER, (90, 0))
    assert table.lay(SEVEN, (-150, 0), face_up=False) == {"left": [], "right": [JOKER]}


def test_a_card_that_is_partly_covered_is_listed_without_a_name(table):
    table.lay(QUEEN, (70, 0))
    assert table.lay(SEVEN, (100, 25))["right"] == [SEVEN, "?"]


@pytest.mark.parametrize("seat", ["east", "west"])
def test_a_hand_that_rests_on_a_card_hides_its_zone_however_long_it_stays(eyes, seat):
    table = Filmed(eyes, fps=3)
    table.run(1)
    table.lay(QUEEN, (90, 0))
    table.stage.reach(seat, (90, 0))
    table.run(1.5)
    reported = len(table.log)
    assert table.run(25)["right"] is None
    assert not [shown for shown in table.log[reported:] if shown.zone == "right"]
    table.stage.withdraw(seat)
    assert table.run(2)["right"] == [QUEEN]


def test_thirteen_cards_that_lay_there_from_the_start_are_read_and_leave_an_empty_zone(eyes):
    table, hand = Filmed(eyes), DECK[::4]
    for n, card in enumerate(hand):
        table.stage.put(card, (-200 + n // 3 * 72, (n % 3 - 1) * 98))
    table.zones = [Zone("all", "", box((-3, 3), (-2, 2)))]
    assert table.run(1) == {"all": sorted(hand)}
    table.stage.cards.clear()
    assert table.run(1) == {"all": []}


def test_no_network_runs_while_only_the_light_changes(eyes, monkeypatch):
    table = Filmed(eyes, replace(HARD, bumped_every=0), fps=2)
    table.stage.put(QUEEN, (90, 0))
    table.run(2)
    monkeypatch.setattr(eyes, "finder", None)
    monkeypatch.setattr(eyes, "reader", None)
    assert table.run(32) == {"left": [], "right": [QUEEN]}


def test_a_bumped_camera_changes_no_card(eyes):
    table = Filmed(eyes, seed=0, fps=3)
    table.stage.put(QUEEN, (90, 0))
    table.run(table.stage.lens.bumped_at + 2)
    seen = [shown for shown in table.log if shown.zone == "right" and not shown.hidden]
    assert {tuple(each.card for each in shown.cards) for shown in seen} == {(QUEEN,)}
    assert seen[-1].t > table.stage.lens.bumped_at


@pytest.mark.parametrize("zoom", [0.65, 1.4])
def test_the_plan_follows_the_size_of_the_cards_under_a_higher_or_lower_camera(eyes, zoom):
    table = Filmed(eyes, RELAXED, zoom=zoom, fps=4)
    table.stage.put(QUEEN, (80, 0))
    assert table.run(3)["right"] == [QUEEN]
    assert table.watcher.plan.card_px == pytest.approx(144 * zoom, rel=0.1)


def test_a_zone_is_reported_afresh_after_a_blind_spell_or_on_coming_back_into_use(table):
    assert [(shown.zone, shown.hidden) for shown in table.watcher.blind(0.6)] == [("left", True), ("right", True)]
    table.shows.clear()
    assert table.run(0.5) == {"left": [], "right": []}
    table.zones = [replace(LEFT, read=False), RIGHT]
    table.shows.clear()
    assert table.run(0.5) == {}
    table.zones = [LEFT, RIGHT]
    assert table.run(0.5) == {"left": []}


def test_marble_that_the_segmenter_takes_for_arms_hides_no_zone_for_long(eyes):
    conditions = conditions_for("unseen", 5303, "bridge")
    stage, shown = ZonedStage(5303, conditions, plain_deck()), {}
    watcher = ZoneWatcher(eyes, Plan.of(np.zeros(conditions.size[::-1]), conditions.north, None))
    for t in np.arange(0, 3, 0.2):
        stage.run_to(t)
        if (pixels := stage.picture()) is not None:
            shown |= {each.zone: each.hidden for each in watcher.see(pixels, t, list(PLACES.values()))}
    assert shown == dict.fromkeys(("north", "east", "south", "west"), False)
