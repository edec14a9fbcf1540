from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from cardref.setup.settings import Settings
from cardref.sim.conditions import HARD, Habits
from cardref.sim.labels import labels
from cardref.sim.piles.director import new_game
from cardref.sim.piles.truth import Truth
from cardref.sim.rig import SimulatedTable
from cardref.sim.sensor import Sensor
from cardref.sim.stage import plain_deck
from cardref.sim.surfaces import KEPT_OUT
from cardref.sim.variety import conditions_for
from cardref.sim.zoned.stage import ZonedStage
from referee.cards import DECK, Card
from referee.games import GAMES
from referee.piles.moves import Flip, Play, Slap
from referee.piles.rules import Rules
from vision.geometry import project, sides


def any_deal(table, seed, game="stress", **changes):
    return replace(conditions_for(table, seed, game), plays=None, **changes)


def played_out(seed, conditions, name="stress", rules=None):
    game = new_game(seed, rules or Rules(), conditions, has_rows=name == "stress")
    while not game.truth.winner:
        assert game.t < 900
        game.run_to(game.t + 1)
    return game


def all_labels(table):
    return {label for seed in range(80) for label in labels(conditions_for(table, seed), "stress")}


def test_the_unseen_tables_have_all_that_the_varied_have_and_what_is_kept_out_of_tuning():
    varied, unseen = all_labels("varied"), all_labels("unseen")
    assert unseen - varied == {"habit: pushes", "habit: fiddles", *(f"table: {name}" for name in KEPT_OUT)}
    assert {label for label in varied - unseen if not label.startswith("table")} == set()
    assert {conditions_for("varied", seed).north for seed in range(20)} == {"left", "right", "top", "bottom"}


def test_the_hard_table_keeps_its_games():
    game = played_out(0, conditions_for("hard", 0))
    assert game.conditions is HARD
    assert (len(game.played), game.winner, round(game.moves[-1].t, 3)) == (85, "south", 102.099)


@pytest.mark.parametrize("name", ["stress", "speed"])
def test_the_picture_holds_the_rows_and_piles_with_north_at_its_side(name):
    for seed in range(40):
        conditions = any_deal("varied", seed, name)
        game, view = new_game(seed, Rules(), conditions, has_rows=name == "stress"), conditions.scene.framing.aim
        rows = {seat: project([heap.home for heap in side.row], view) for seat, side in game.sides.items()}
        heaps = [heap for side in game.sides.values() for heap in (side.pile, *side.row) if not game.in_a_hand(heap)]
        seen = np.concatenate([*rows.values(), *(project(heap.outline, view) for heap in heaps)])
        assert (np.abs(seen) * 2 < conditions.size).all()
        x, y = rows["north"].mean(axis=0) - rows["south"].mean(axis=0)
        towards = {"left": -x, "right": x, "top": -y, "bottom": y}
        assert max(towards, key=towards.get) == conditions.north


@pytest.mark.parametrize("name", ["stress", "speed"])
@pytest.mark.parametrize("rules", [Rules(), Rules(ace="high", illegal_play="take_piles", false_slap="warn")])
def test_the_simulators_own_record_and_the_judge_agree_on_whole_games(name, rules):
    def calls(rulings):
        return [(each.t, each.ruling, each.player, each.cards, each.margin_ms) for each in rulings]

    for seed in range(4):
        game = played_out(seed, any_deal("unseen", seed, name), name, rules)
        assert game.truth.winner == game.winner
        assert calls(game.truth.rulings) == calls(GAMES[name]({"rules": rules}).judge(game.moves))


def test_the_record_knows_what_fitted_who_was_first_and_who_picks_up():
    truth = Truth(Rules(), 26)
    for move in (
        Flip(t=0, pile="north", card="7H"),
        Flip(t=0, pile="south", card="KD"),
        Play(t=1, player="north", pile="north", cards=["8S"]),
        Play(t=1.2, player="south", pile="north", cards=["6C"]),
        Play(t=3, player="south", pile="south", cards=["6D"]),
        Slap(t=4, player="south"),
        Slap(t=4.05, player="north"),
    ):
        truth.take(move)
    assert [ruling.ruling for ruling in truth.rulings] == ["legal", "sent_back", "illegal", "stress"]
    assert (truth.rulings[-1].margin_ms, truth.takers) == (50, {"north": "north", "south": "north"})


def test_speed_shuffles_the_centre_piles_into_new_side_piles_and_loses_no_card():
    games = (played_out(seed, any_deal("varied", seed, "speed"), "speed") for seed in range(40))
    game = next(game for game in games if any(move.event == "pick_up" for move in game.moves))
    heaps = [heap for side in game.sides.values() for heap in (side.pile, side.hand, *side.row, *side.stock)]
    cards = [lying.card for heap in heaps for lying in heap.cards] + [card for arm in game.arms for card in arm.holding]
    assert sorted(cards) == sorted(DECK)
    assert [move.event for move in game.moves if move.event in ("flip", "pick_up")].index("pick_up") == 12


def test_a_card_that_is_held_over_a_pile_looks_larger_and_is_no_play():
    game = new_game(1, Rules(), any_deal("varied", 1, habits=Habits(hesitates=1)))
    arm, piles = game.sides["north"].main, [side.pile for side in game.sides.values()]

    def hanging_over_a_pile():
        near = any(np.hypot(*np.subtract(arm.path.end, pile.home)) < 50 for pile in piles)
        return len(arm.holding) == 1 and near and game.t > arm.path.until and arm.path.height(game.t) > 0.3

    while not hanging_over_a_pile():
        game.run_to(game.t + 0.05)
    (held,) = (layer for layer in arm.layers(game.t) if layer.card)
    assert sides(held.corners)[1] > 89.5
    assert all(held.card != lying.card for pile in piles for lying in pile.cards)


@pytest.mark.parametrize(("table", "name"), [("varied", "stress"), ("unseen", "speed")])
def test_a_seed_always_gives_the_same_pictures_and_the_next_seed_others(table, name):
    def picture(seed):
        conditions = any_deal(table, seed, name)
        with SimulatedTable(seed, headless=True, conditions=lambda _: conditions, fps=0.5) as camera:
            camera.deal(GAMES[name]().start, Settings())
            *_, frame = islice(camera.frames(), 4)
        assert frame.pixels.shape[1::-1] == conditions.size
        return frame.pixels

    first = picture(2)
    assert np.array_equal(first, picture(2))
    assert not np.array_equal(first, picture(3))


def test_the_exposure_follows_an_arm_over_a_dark_table():
    scene = conditions_for("varied", 0).scene
    sensor = Sensor(replace(scene, light=replace(scene.light, auto_exposure=0.8)), changing_light=False)
    table = np.full((*scene.framing.size[::-1], 4), 60, np.uint8)
    reached_over = table.copy()
    reached_over[:150] = 200
    assert sensor.develop(table, 0)[300:].mean() * 0.9 > sensor.develop(reached_over, 1)[300:].mean()


def test_the_players_of_other_games_lay_cards_on_a_varied_table_and_leave_the_picture():
    conditions = replace(conditions_for("unseen", 1, "bridge"), dropped_frames=0, changing_light=False)
    stage = ZonedStage(1, conditions, plain_deck())

    def changed_px():
        return int((np.abs(stage.picture().astype(int) - bare).max(axis=2) > 40).sum())

    bare = stage.picture()
    stage.start(stage.lay("east", Card("QH"), (0, 0)))
    stage.run_to(2)
    with_the_arm = changed_px()
    stage.run_to(2 + stage.withdraw("east") + 2)
    assert 0 < changed_px() < min(with_the_arm, conditions.scene.framing.card_px**2)
