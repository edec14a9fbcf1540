"""Whole simulated games, with a stand-in for the camera so that they take no time."""

from contextlib import suppress
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest

from cardref.sim.conditions import HARD
from cardref.sim.stage import plain_deck
from cardref.sim.tecken.world import TeckenWorld
from cardref.sim.world import Deal
from referee.log import Entered, Lying, Press, Progress, Sighting
from referee.moves import ImpossibleMoveError
from referee.tecken.game import Tecken
from referee.transcript import format_line, judge_transcript


class Game:
    """Its own phone. The camera lists what lies face up on each half of the table, and cannot read some of it."""

    def __init__(self, seed, unread):
        self.t, self._unread, self._seen = 0, unread, {}
        conditions = replace(HARD, offences=0.4 * (seed % 3 == 2))
        self.world = TeckenWorld(Deal(seed, conditions, plain_deck(), self, Tecken().start))
        self.follower = Tecken(self.world.start).follower()
        while not self.world.over:
            self.t += 0.2
            self.world.stage.run_to(self.t)
            while self.world.stage.presses:
                button, t = self.world.stage.presses.pop(0)
                self.follower.add(Press(t=t, button=button))
            self._look()
            if self.follower.waiting:
                self.follower.add(Progress(t=self.t, seen=self.t, pressed=self.t))
        self.standing = self.follower.history.judge.rulings

    @property
    def scene(self):
        return self.follower.history.judge.scene()

    def enter(self, **move):
        with suppress(ImpossibleMoveError):
            self.follower.add(Entered(t=self.t, move=move))

    def _look(self):
        for zone, side in (("red", -1), ("blue", 1)):
            cards = [laid for laid in self.world.stage.cards if laid.face_up and laid.at[0] * side > 0]
            if cards != self._seen.get(zone):
                self._seen[zone] = cards
                self.follower.add(Sighting(t=self.t, since=self.t, zone=zone, cards=list(map(self._read, cards))))

    def _read(self, laid):
        card = None if Random(laid.radians).random() < self._unread else laid.card
        return Lying(card=card, confidence=1, corners_px=laid.corners(self.t + 9).round().tolist())

    def marks(self, standing=None):
        judge = SimpleNamespace(rulings=standing or self.standing)
        marks = self.world.marks(SimpleNamespace(judge=judge, moves=self.follower.history.moves))
        return marks.counts, marks.mistakes


@pytest.fixture(scope="module")
def games():
    return [Game(seed, unread=0.2 * (seed % 2)) for seed in range(12)]


def test_every_game_ends_on_the_right_score_even_if_a_card_in_five_cannot_be_read(games):
    for seed, game in enumerate(games):
        counts, mistakes = game.marks()
        assert (counts["games_right"], counts["races_right"]) == (1, counts["races"]), (seed, mistakes)
        assert counts["false_fouls"] == counts["missed_fouls"] == 0, (seed, mistakes)
        assert (counts["offences_called"], counts["false_notes"]) == (counts["offences"], 0), (seed, mistakes)
        assert (counts["unsure"] > counts["no_set_taps"]) == bool(seed % 2), seed


def test_the_games_have_every_kind_of_round(games):
    assert {ruling.reason for game in games for ruling in game.standing} >= {
        *("first_lap", "too_late", "faster", "lone_slap", "unslapped", "set_decides", "both_have_sets"),
        *("nobody_has_a_set", "sign_found", "wrong_guess", "pile_split", "last_card", "card_not_read"),
        "slaps_apart",
    }


def test_the_true_transcript_is_judged_to_the_same_result(games):
    for game in games[:4]:
        rulings = judge_transcript(map(format_line, [game.world.start, *game.world.moves]))
        assert rulings[-1].totals == game.scene.result.totals


def test_a_missing_ruling_and_a_missing_result_are_marked_as_mistakes(games):
    counts, mistakes = games[0].marks([each for each in games[0].standing if each.tone not in ("race", "result")])
    assert (counts["games_right"], counts["races_right"], len(mistakes)) == (0, 0, counts["races"] + 1)
