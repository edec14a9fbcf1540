import shutil
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from cardref.storage import table_state
from dashboard import clock
from referee.bridge.moves import Start
from referee.piles.corrections import DecideGame, Undo

WEEK = timedelta(days=7)


@pytest.fixture
def restart(evening):
    def restart(**options):
        table = evening(**options)
        table.problem = "The camera is left out, since looking at the table is slow."
        table.wait(0.05)
        return table

    return restart


def pass_out(table):
    for seat in "NESW":
        table.loop.enter(table.loop.game.key, {"event": "call", "player": seat, "call": "Pass"})
    table.table.control("rematch")
    table.wait(0.05)


@pytest.mark.parametrize(
    ("boot", "later", "is_set", "goes_on"),
    [
        ("same", timedelta(0), False, True),
        ("same", WEEK, False, False),
        ("other", timedelta(0), True, True),
        ("other", WEEK, True, False),
        ("other", timedelta(0), False, False),  # An offline Pi wakes at the time when it was switched off.
    ],
)
def test_a_score_sheet_goes_on_only_on_the_same_evening(restart, monkeypatch, boot, later, is_set, goes_on):
    monkeypatch.setattr(clock, "boot_id", lambda: "same")
    monkeypatch.setattr(clock, "is_set", lambda: is_set)
    pass_out(before := restart(game="bridge"))
    now, uptime_s = clock.now(), table_state.time.monotonic
    monkeypatch.setattr(clock, "boot_id", lambda: boot)
    monkeypatch.setattr(clock, "now", lambda: now + later * is_set)
    monkeypatch.setattr(table_state, "time", type("", (), {"monotonic": lambda: uptime_s() + later.total_seconds()}))
    after = restart()
    sheet = before.table.view().match.key
    assert (after.table.view().start.board, after.table.view().match.key == sheet) == (2, goes_on)
    after.table.new_game(Start(board=5), keep_score=True)
    after.wait(0.05)
    assert after.table.view().match.key == sheet


def test_the_notice_of_a_restart_goes_when_the_game_is_won(restart):
    before = restart()
    for correction in (DecideGame(at=0, player="north"), Undo(number=1)):
        before.loop.enter(before.loop.game.key, correction.model_dump())
    after = restart()
    assert "was restarted" in after.notices
    after.loop.enter(after.loop.game.key, DecideGame(at=0, player="south").model_dump())
    after.wait(0.05)
    assert (after.rig.state, "was restarted" in after.notices) == ("won", False)


def test_a_stored_table_state_of_version_1_opens(restart, tmp_path):
    shutil.copy(Path(__file__).parents[2] / "fixtures/table-1/table.json", tmp_path)
    view = restart().table.view()
    assert (view.start.game, view.start.players, view.rig.state) == ("speed", ("Bo", "Åsa"), "paused")


def test_a_damaged_table_state_is_passed_over(restart, tmp_path):
    (tmp_path / "table.json").write_text('{"version": 1, "start": 7')
    assert restart().table.view().start.players == ("north", "south")


def test_a_table_that_deals_by_itself_does_so_a_while_after_a_win(restart):
    table = restart()
    table.loop._rig = replace(table.loop._rig, deals_again_s=2)
    table.loop.enter(key := table.loop.game.key, DecideGame(at=0, player="south").model_dump())
    table.wait(1.5)
    assert table.rig.state == "won"
    table.wait(1)
    assert (table.rig.state, table.loop.game.key == key) == ("playing", False)
