import json
import os
import re
import subprocess
import sys
from unittest.mock import Mock
from urllib.request import urlopen

import pytest

from cardref.live.rig import power_off
from cardref.setup.settings import ExtraSettings, Settings, settings_in_force
from dashboard.live.sources import Posted
from hardware.errors import HardwareError
from referee.log import Press
from referee.piles import rules as stress
from referee.piles.follower import Follower
from referee.piles.rules import HouseRules

NORTH, SOUTH, TABLE = 17, 27, 22
NORTHS, SOUTHS = ("8S", 150, 150), ("5D", 810, 150)
SPARE = ("KD", 150, 390)


def dealt(evening, piles=("7H", "2C"), spare=(SPARE,)):
    """North holds an 8 and South a 5, and the flip is down."""
    evening.show()
    evening.wait(1.2, fps=5)
    evening.show(NORTHS, SOUTHS, *spare)
    evening.wait(2)
    evening.middle = [(piles[0], 480, 350), (piles[1], 480, 190)]
    evening.show(NORTHS, SOUTHS, *spare, *evening.middle)
    evening.wait(2)
    return evening


def north_plays(evening, spare=(SPARE,), seconds=2.5):
    evening.show(SOUTHS, *spare, *evening.middle, ("8S", 488, 358, 0.3))
    return evening.wait(seconds)


def logged_presses(evening):
    return [entry for entry in evening.archive.log(1) if isinstance(entry, Press)]


def test_a_live_match_shows_no_light_and_makes_no_sound_and_then_the_slower_players_light_comes_on(evening):
    extras = ExtraSettings(north_light=23, south_light=24, buzzer=25)
    game = dealt(evening(Settings(extras=extras, rules=HouseRules(hints=True))), ("7H", "8C"))
    north_plays(game)
    assert game.table.view().hint
    assert any(game.signals[:6]) and not any(game.signals[6:])  # Only the new game was signalled.
    game.press(NORTH)
    game.press(SOUTH, after=0.05)
    assert set().union(*game.wait(1)) == {"south_light", "buzzer"}
    assert game.calls == [("legal", "north"), ("stress", "north")]


def test_a_game_is_recorded_from_before_its_first_flip_but_not_while_it_is_paused(evening):
    game = dealt(evening())
    for control in ("pause", "resume"):
        game.table.control(control)
        game.wait(1.5)
    stored = game.archive.game(1)
    game.until(lambda: len(game.library.segments(stored)) == 2)
    before, after = game.library.segments(stored)
    cards = [entry for entry in game.archive.log(1) if getattr(entry, "card", None) and entry.place is None]
    assert 0 < before.t <= cards[0].t
    assert after.t - (before.t + before.frames_s[-1]) == pytest.approx(1.5, abs=0.1)
    pictured = {(each.t, each.seat) for each in cards}
    game.until(lambda: {(still.t, still.of) for still in game.library.stills(stored)} == pictured)


def test_house_rules_hold_at_once_on_a_bare_table_and_otherwise_from_the_next_game_and_are_remembered(evening):
    game = evening()
    game.table.choose_rules(HouseRules(ace="low"))
    dealt(game).table.choose_rules(HouseRules(best_of=3))
    game.wait(0.1)
    assert game.table.view().start.rules == game.archive.game(1).start.rules == stress.Rules(ace="low")
    for control in ("abandon", "rematch"):
        game.table.control(control)
        game.wait(0.1)
    assert (game.rig.state, game.table.view().match.best_of, game.rig.never_set_up) == ("playing", 3, True)
    assert settings_in_force(None, game.runtime.data).rules == HouseRules(best_of=3)


def test_the_referee_says_when_a_pile_has_been_out_of_sight_for_a_while_and_when_the_camera_is_lost(evening):
    def sight_after(seconds):
        game.wait(seconds, fps=10)
        return game.table.view().sight

    game = dealt(evening())
    uncovered, game.pixels = game.pixels, game.pixels.copy()
    game.pixels[280:420, 400:560] = (120, 150, 210)
    assert (sight_after(1), sight_after(2)) == ("watching", "view blocked")
    game.pixels = uncovered
    assert sight_after(1) == "watching"
    game.problem = "Unplugged."
    assert sight_after(0.1) == "camera lost"


def test_a_foul_flashes_the_offenders_light(evening):
    game = dealt(evening(), ("3H", "JC"))
    assert set().union(*north_plays(game)) == {"north_light", "buzzer"}
    assert game.calls == [("illegal", "north")]


def test_presses_count_by_whether_they_were_made_during_a_pause_not_by_when_they_were_heard(evening):
    game = dealt(evening(), ("7H", "7C"))
    game.table.control("pause")
    game.wait(0.5)
    game.press(NORTH)
    game.table.control("resume")
    game.wait(0.5)
    game.press(SOUTH)
    game.table.control("pause")
    game.wait(3.5)
    assert [press.button for press in logged_presses(game)] == ["south"]
    assert game.calls == [("stress", "south")]


def test_the_table_button_counts_down_pauses_resumes_and_starts_afresh(evening):
    game, seen = evening(), []
    for taps in (2, 1, 1, 1, 2):
        before = game.loop.game
        for tap in range(taps):
            game.press(TABLE, after=0.01 + 0.25 * tap)
        game.wait(1)
        seen.append((game.rig.state, game.rig.countdown, game.loop.game is not before))
    paused, resumed = ("paused", None, False), ("playing", None, False)
    assert seen == [("playing", 1, False), paused, resumed, paused, ("playing", None, True)]


def test_a_long_press_shuts_down_once_and_only_after_the_pages_have_been_told(evening):
    game = evening()
    game.press(TABLE, hold_s=5)
    game.wait(2.8)
    assert (game.rig.state, game.power_offs) == ("playing", [])
    game.wait(3.5)
    assert (game.rig.state, game.power_offs) == ("shutting down", ["shutting down"])


def test_a_shutdown_that_the_system_refuses_is_explained_and_leaves_the_game_paused(evening, tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/systemctl").write_text('#!/bin/sh\necho "No $1 for you" >&2\nexit 1')
    (tmp_path / "bin/systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))  # The real systemctl is out of reach.
    game = evening()
    game.power_off = power_off
    game.table.control("shut_down")
    game.wait(0.2)
    assert (game.rig.state, "No poweroff for you" in game.notices) == ("paused", True)
    (tmp_path / "bin/systemctl").unlink()
    with pytest.raises(HardwareError, match="could not be run"):
        power_off()


def test_an_evening_needs_no_screen_a_tap_says_no_a_hold_says_yes_and_another_starts_the_next_game(evening):
    game = dealt(evening(), spare=())
    north_plays(game, spare=())
    game.wait(3.5, fps=5)  # By the count North has cards left, so the question takes 5 s.
    assert game.table.view().players[0].asked
    assert set().union(*game.wait(1)) >= {"north_light"}
    game.press(NORTH)
    game.wait(1.5)
    assert (game.table.view().players[0].asked, game.table.view().winner) == (False, None)
    game.wait(10, fps=2)
    assert game.table.view().players[0].asked
    game.press(NORTH, after=0.3, hold_s=3)
    assert game.wait(4)[-1] == {"north_light"}
    assert (game.rig.state, game.calls[-1], logged_presses(game)) == ("won", ("win", "north"), [])
    game.press(SOUTH, hold_s=1.4)
    game.wait(1.5)
    assert (game.rig.state, game.table.view().rulings) == ("playing", ())


def test_an_abandoned_game_is_stored_unfinished_and_nothing_more_is_judged_until_sides_are_swapped(evening):
    game = dealt(evening())
    game.table.control("abandon")
    north_plays(game, seconds=1)
    assert (game.rig.state, game.calls) == ("abandoned", [])
    game.table.control("swap")
    game.wait(0.05)
    assert [player.name for player in game.table.view().players] == ["south", "north"]
    assert [entry.kind for entry in game.archive.log(1)].count("stop") == 1
    assert game.archive.games()[0].winner is None


def test_while_the_camera_is_lost_the_page_says_so_and_buttons_work_and_then_cards_are_judged_again(evening):
    game = dealt(evening())
    game.problem = "It was unplugged."
    game.wait(1)
    assert ("cards are not judged" in game.notices, game.table.picture()) == (True, None)
    game.press(SOUTH)
    game.wait(4)
    assert game.calls == [("unsure", "south")]  # Never a false slap on piles that could not be seen.
    game.problem = None
    game.wait(1)
    north_plays(game)
    assert (game.calls[-1], game.notices) == (("legal", "north"), "")
    replay = Follower(game.loop.game.game.start)
    for entry in game.archive.log(1):
        replay.add(entry)
    assert replay.judge.rulings == game.rulings


def test_play_that_went_on_while_the_camera_was_lost_brings_no_foul(evening):
    game = dealt(evening())
    game.problem = "It was unplugged."
    game.wait(20, fps=1)
    game.show(("3C", 150, 150), SOUTHS, ("4S", 150, 390), *game.middle, ("KD", 488, 358, 0.3))
    game.problem = None
    game.wait(3)
    assert {ruling for ruling, _ in game.calls} == {"unsure"}


def test_a_camera_of_another_size_can_take_over_in_mid_game(evening):
    game = dealt(evening())
    game.show(size=(640, 480))
    game.wait(0.5)
    assert game.rig.state == "playing"
    assert game.table.picture()


def test_stuck_buttons_are_reported_and_neither_win_a_race_nor_shut_down(evening):
    game = dealt(evening(held=(NORTH, TABLE)), ("7H", "7C"))
    assert "Stuck: North's button" in game.notices
    assert "Stuck: table button" in game.notices
    game.pins.edge(NORTH, game.now - 0.2, False)  # The slap on the table jolts its contact open for a moment.
    game.pins.edge(NORTH, game.now, True)
    game.press(SOUTH, after=0.2)
    game.wait(2.5)
    assert (game.calls, game.power_offs) == ([("stress", "south")], [])


def test_without_pins_keys_race_by_the_browsers_stamps_until_buttons_appear(evening):
    game = dealt(evening(plugged_in=False), ("7H", "7C"))
    assert (game.rig.keys, "There are no pins" in game.notices) == (True, True)
    game.table.press("south", Posted(button="l", kind="key", clock="page", pressed_ms=9032, sent_ms=9033))
    game.wait(0.05)
    # Pressed first, and delayed on the way.
    game.table.press("north", Posted(button="a", kind="key", clock="page", pressed_ms=9000, sent_ms=9001))
    game.wait(1)
    (race,) = game.rulings
    assert (race.player, race.margin_ms, race.exact) == ("north", pytest.approx(32, abs=0.01), False)
    game.plugged_in = True
    game.wait(6, fps=1)
    assert (game.rig.keys, game.notices) == (False, "")


def test_a_loop_that_has_fallen_seconds_behind_loses_no_press(evening):
    game = dealt(evening(), ("7H", "7C"))
    game.press(SOUTH, after=0.3)
    game.press(NORTH, after=0.305)
    game.wait(6, fps=0.5)
    assert [(ruling.player, ruling.margin_ms) for ruling in game.rulings] == [("south", pytest.approx(5))]


def test_buttons_that_prove_unusable_are_given_up_for_keys(evening, monkeypatch):
    game = evening()
    monkeypatch.setattr(
        "hardware.buttons.presses.Buttons.presses", Mock(side_effect=HardwareError("The clock is wrong."))
    )
    game.wait(6, fps=1)
    assert (game.rig.keys, "The clock is wrong" in game.notices) == (True, True)


def test_a_slow_machine_sheds_the_picture_then_the_video_and_the_refereeing_last(evening):
    game, shed = evening(), []
    game.wait(0.5, fps=4)
    for _ in range(3):
        game.dropped += 30
        game.wait(3.25, fps=4)
        shed.append((game.loop.preview.apart_s, game.loop.game.film_apart_s > 0, game.notices.split(". ")[0]))
    assert shed == [
        (1, False, "Short of time: The live picture is slowed down"),
        (1, True, "Short of time: The live picture and the video are slowed down"),
        (1, True, "Falling behind: Pictures are being skipped, so a quick card may be missed"),
    ]
    game.wait(80, fps=2)
    assert game.notices == ""


def test_the_service_serves_without_a_camera_or_a_usable_set_up_and_says_why(tmp_path):
    (tmp_path / "settings.toml").write_text(f"[camera]\nsource = {json.dumps(str(tmp_path / 'absent.mp4'))}")
    (tmp_path / "setup.json").write_text("{")
    options = ["--keep-waiting", "--host=127.0.0.1", "--port=0", "--data=.", "--settings=settings.toml"]
    command, env = [sys.executable, "-m", "cardref", "run", *options], {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | env, stderr=subprocess.PIPE, text=True) as service:
        try:
            address = next(found[0] for line in service.stderr if (found := re.search(r"http://127\S+", line)))
            with urlopen(f"{address}events", timeout=60) as events:
                shown = next(line for line, _ in zip(events, range(100), strict=False) if b"absent.mp4" in line)
        finally:
            service.terminate()
        assert service.wait(30) == 0
    assert b"set the table up again" in shown


@pytest.mark.parametrize(("control", "paired"), [("abandon", True), ("pause", False)])
def test_holding_both_buttons_pairs_a_phone_only_between_games_and_starts_none(evening, control, paired):
    game = dealt(evening())
    game.table.control(control)
    game.wait(0.2)
    state, told = game.rig.state, []
    game.press(NORTH, after=0.5, hold_s=3.6)
    game.press(SOUTH, after=0.7, hold_s=3.9)
    for _ in range(6):
        told.append(game.table.button_pairing.ask("phone"))
        game.wait(1)
    assert ("let in" in told, game.rig.state) == (paired, state)


def test_a_table_where_nothing_moves_is_seldom_looked_at_and_its_next_card_is_seen_at_once(evening):
    game = dealt(evening())
    game.wait(3)
    see = game.loop.game.adapter.see = Mock(wraps=game.loop.game.adapter.see)
    game.wait(2)
    assert see.call_count <= 4
    north_plays(game, seconds=1)
    assert see.call_count > 20
    game.wait(1.5)
    assert game.calls == [("legal", "north")]
