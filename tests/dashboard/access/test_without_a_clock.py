"""An offline Pi wakes at the time when it was switched off, and its date jumps when it finds a time server."""

import shutil
import time
from datetime import date, datetime
from pathlib import Path

import pytest

from dashboard import clock
from dashboard.access.devices import Devices

FORMATS = Path(__file__).parent / "formats"
YEAR_S = 365 * 24 * 3600
MIDSUMMER = datetime(2071, 6, 19, 12)


@pytest.fixture(autouse=True)
def offline_pi(monkeypatch):
    monkeypatch.setattr(clock, "_booted_at_s", None)
    monkeypatch.setattr(clock, "_system_is_set", lambda: False)
    monkeypatch.setattr(clock, "boot_id", lambda: "this boot")


@pytest.fixture
def step(monkeypatch):
    def step(which, by_s):
        before = getattr(time, which)
        monkeypatch.setattr(time, which, lambda: before() + by_s)

    return step


@pytest.mark.parametrize("by_s", [-YEAR_S, -60, YEAR_S])
def test_an_open_page_and_a_code_outlast_a_jump_of_the_date(device, access, step, by_s):
    player, newcomer, code = device("player"), device(), access.devices.new_code("player", 900)
    step("time", by_s)
    assert player.post("/api/v1/games", json={"north": "Åsa", "south": "Bo"}).status_code == 202
    paired = newcomer.post("/pair", json={"code": code, "name": "a"})
    assert "Max-Age" in paired.headers["Set-Cookie"] and "Expires" not in paired.headers["Set-Cookie"]


@pytest.mark.parametrize("by_s", [-YEAR_S, YEAR_S])
def test_a_limit_opens_after_its_minute_whatever_the_date_does(device, step, by_s):
    def guess():
        return stranger.post("/pair", json={"code": "AAAA-AAAA", "name": "a"}).status_code

    stranger = device()
    assert [guess() for _ in range(6)][-1] == 429
    step("time", by_s)
    assert guess() == 429
    step("monotonic", 61)
    assert guess() == 403


def test_a_code_ends_when_its_time_is_up_or_the_pi_starts_again(access, step, monkeypatch):
    short, long = access.devices.new_code("player", 60), access.devices.new_code("player", 900)
    step("time", -YEAR_S)
    step("monotonic", 61)
    assert access.devices.redeem(short, "a") is None and access.devices.offer(long)
    monkeypatch.setattr(clock, "boot_id", lambda: "the next boot")
    assert access.devices.redeem(long, "a") is None


def test_a_player_gives_the_date_as_it_is_paired(device, access):
    told = {"name": "a", "now_ms": MIDSUMMER.timestamp() * 1000}
    device().post("/pair", json={"code": access.devices.new_code("player", 60), **told})
    assert access.devices.all()[0].paired == date(2071, 6, 19)


def test_no_date_is_taken_from_a_stranger_a_spectator_or_a_player_with_no_clock(device, access):
    told = {"now_ms": MIDSUMMER.timestamp() * 1000}
    for code in ("AAAA-AAAA", access.devices.new_code("spectator", 60)):
        guest = device()
        guest.post("/pair", json={"code": code, "name": "a", **told})
        guest.post("/pair/buttons", json={"name": "a", **told})
        guest.post("/devices/clock", json=told)
    player = device("player")
    assert [player.post("/devices/clock", json={"now_ms": ms}).status_code for ms in (0, 1e300)] == [202, 202]
    assert not clock.is_set()


@pytest.mark.parametrize(
    ("version", "token", "code"),
    [
        (1, "VT5v_n3wMR7_VFNgbOGq7N68X9K_95fnyP8EWHrx2yM", "QEUG-9ME6"),
        (2, "OKQw8hNdH4Hy7Dn94eQ7mANma1XhIEPbRUoDbh4SodE", "387S-WUZK"),
    ],
)
def test_each_format_of_the_device_file_opens_with_its_device_and_its_code(tmp_path, monkeypatch, version, token, code):
    devices = Devices(tmp_path)
    shutil.copy(FORMATS / f"format-{version}.sqlite3", devices.path)
    monkeypatch.setattr(time, "time", lambda: 1_798_556_200)  # Both clocks as they were when the code was made.
    monkeypatch.setattr(time, "monotonic", lambda: 100)
    assert devices.holder(token).name == "Åsa's phone"
    assert 0 < devices.offer(code).seconds_left <= 60
    assert devices.holder(devices.redeem(code, "Telly")).role == "spectator"
