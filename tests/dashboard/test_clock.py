import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta

import pytest

from dashboard import clock

NEXT_WEEK = timedelta(days=7)


@pytest.fixture(autouse=True)
def offline_pi(monkeypatch):
    monkeypatch.setattr(clock, "_booted_at_s", None)
    monkeypatch.setattr(clock, "_system_is_set", lambda: False)


def is_about(when):
    return abs(clock.now() - when) < timedelta(minutes=5)


def test_another_process_names_the_same_boot():
    command = [sys.executable, "-c", "from dashboard.clock import boot_id; print(boot_id())"]
    assert subprocess.check_output(command, text=True).strip() == clock.boot_id()


def test_a_laptop_with_no_proc_tells_one_boot_from_the_next(monkeypatch, tmp_path):
    def boot_at(wall_s, up_s):
        monkeypatch.setattr(clock, "time", type("Clocks", (), {"time": lambda: wall_s, "monotonic": lambda: up_s}))
        return clock.boot_id()

    monkeypatch.setattr(clock, "_BOOT_ID", tmp_path / "missing")
    assert boot_at(60_100, 100) == boot_at(69_000, 9_000) != boot_at(70_100, 100)


def test_a_phone_gives_the_date_until_a_time_server_does(monkeypatch):
    today = datetime.now(UTC)
    assert is_about(today) and not clock.is_set()
    clock.hear((today + NEXT_WEEK).timestamp())
    assert is_about(today + NEXT_WEEK) and clock.is_set()
    monkeypatch.setattr(clock, "_system_is_set", lambda: True)
    assert is_about(today)


def test_a_television_that_has_stood_still_does_not_turn_the_date_back():
    clock.hear(time.time() + NEXT_WEEK.total_seconds())
    clock.hear(time.time())
    assert is_about(datetime.now(UTC) + NEXT_WEEK)
