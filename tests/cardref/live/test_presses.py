"""Buttons that are on no pin, and a table with no camera."""

import json
from contextlib import closing

import pytest

from cardref.doctor.usb_buttons import check_devices
from cardref.setup.settings import CameraSettings, Settings, load_setup
from dashboard.live.sources import Posted, Source
from dashboard.setup.view import Act, Go
from hardware.cameras.feed import STARTING
from referee.transcript import judge_transcript
from tests.fake_input import Sockets

NO_CAMERA = Settings(camera=CameraSettings(source="none"))


@pytest.fixture
def sockets(tmp_path, monkeypatch):
    with closing(Sockets(tmp_path / "input", monkeypatch)) as sockets:
        yield sockets


@pytest.fixture
def laptop(evening, visitor):
    def laptop(settings=NO_CAMERA, problem="No camera is chosen.", plugged_in=False, **options):
        table = evening(settings, plugged_in=plugged_in, **options)
        table.problem, table.client = problem, visitor(table.table, table.library)
        table.wait(0.2)
        return table

    return laptop


def post(table, button, then_s=0.05, **fields):
    answer = table.client.post("/api/v1/presses", json={"button": button, **fields})
    table.wait(then_s)
    return answer


def key(table, name, ms=0, clock="page", then_s=0.05):
    return post(table, name, then_s, kind="key", clock=clock, pressed_ms=1000 + ms, sent_ms=1000 + ms)


def tap(table, **move):
    table.table.enter(table.table.view().key, move)
    table.wait(0.3)


def ask(table, *requests):
    for request in requests:
        table.table.set_up(request)
        table.wait(0.1)


def find(table, game=None):
    ask(table, Act(do="begin"), Go(do="go", step="buttons", game=game))


def test_with_no_camera_races_are_timed_a_tap_keeps_the_score_and_the_games_are_stored(laptop):
    table = laptop()
    assert (table.table.view().sight, "picture" in table.notices) == ("no camera", False)
    key(table, "l")
    key(table, "a", 45, then_s=4)
    key(table, "a", 9000, then_s=2)
    for seat in ("south", "north", "south"):
        tap(table, event="reply", seat=seat, out_of_cards=True)
        table.table.control("rematch")
        table.wait(0.1)
    texts = ["south slapped first by 45.0 ms (timing not exact)", "Only north slapped (timing not exact)"]
    assert [ruling.text for ruling in table.rulings[:2]] == texts
    assert table.table.view().match.games_won == [1, 2]
    table.writer.wait(10)
    assert [table.archive.game(number).winner for number in (1, 2, 3)] == ["south", "north", "south"]
    transcript = table.client.get("/games/1/transcript.jsonl").text
    assert [ruling.text for ruling in judge_transcript(transcript.splitlines())][:2] == texts
    evidence = table.client.get(f"/games/1/evidence?t={table.rulings[0].t}&about=race").text
    assert "cannot tell the order within 20" in evidence
    assert "whether the piles matched is not known" in evidence
    for page in ("/", "/table", "/screen", "/games", "/games/1", "/new-game", "/api/v1/table"):
        assert table.client.get(page).status_code == 200, page


def test_a_win_that_was_tapped_by_mistake_is_undone_and_play_goes_on(laptop):
    table = laptop()
    tap(table, event="reply", seat="north", out_of_cards=True)
    tap(table, event="drop_play", at=table.rulings[0].t)
    key(table, "l", then_s=2)
    assert (table.rig.state, table.table.view().match.games_won) == ("playing", [0, 0])
    assert table.calls == [("win", "north"), ("stress", "south")]


def test_a_game_with_the_buttons_alone_outlives_a_restart(laptop):
    table = laptop()
    key(table, "l", then_s=2)
    table.writer.wait(10)
    again = laptop()
    key(again, "a", then_s=2)
    assert [ruling.player for ruling in again.table.view().rulings] == ["south", "north"]


def test_a_camera_that_is_starting_or_lost_is_waited_for_and_one_that_turns_up_is_used(laptop):
    table = laptop(Settings(), STARTING)
    alone = []
    for table.problem in (STARTING, "No camera was found.", None, "The camera is lost."):
        table.wait(0.1)
        alone.append(table.table.view().start.buttons_alone)
    assert alone == [False, True, False, False]


def test_two_phones_are_never_compared_as_if_they_had_one_clock(laptop):
    table = laptop()
    key(table, "a", clock="one", then_s=0.2)
    key(table, "l", 77_000, clock="other", then_s=1)
    assert [(ruling.ruling, ruling.resolution_ms) for ruling in table.rulings] == [("dead_heat", 270)]


def test_the_first_slap_wins_though_its_request_is_most_of_a_second_late(laptop):
    table = laptop()
    key(table, "l", 30, then_s=0.8)
    key(table, "a", then_s=1)
    assert [(ruling.player, ruling.margin_ms) for ruling in table.rulings] == [("north", 30)]


def test_a_home_made_button_is_timed_by_its_own_clock_or_else_roughly_by_its_arrival(laptop):
    table = laptop()
    post(table, "North", 0.2)
    post(table, "south", 4)
    for button, ms in (("south", 500), ("north", 504)):
        post(table, button, 0.5, clock="box", pressed_ms=ms, sent_ms=ms + 1, resolution_ms=1)
    assert [(each.player, each.margin_ms, each.resolution_ms) for each in table.rulings] == [
        (None, 200, 250),
        ("south", 4, None),
    ]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"button": "east"}, "It has: north, south, table."),
        ({"pressed_ms": 5}, "both pressed_ms and sent_ms"),
        ({"resolution_ms": 0}, "resolution_ms: should be greater"),
        ({"kind": "evdev"}, "kind: should be"),
    ],
)
def test_a_press_that_is_wrong_is_told_why(laptop, fields, cause):
    answer = post(laptop(), **{"button": "north"} | fields)
    assert (answer.status_code, cause in answer.json["error"]) == (400, True)


def test_encoders_are_found_by_pressing_kept_over_a_restart_and_missed_when_unplugged(laptop, sockets):
    sockets.plug("usb-1")
    sockets.plug("usb-2")
    table = laptop()
    find(table)
    for port in ("usb-1", "usb-2"):
        sockets.slap(port, table.now)
        post(table, "0", 1, kind="gamepad", device="The same, in the browser")
    assert [(name, source.port) for name, source in table.rig.setup.found] == [("north", "usb-1"), ("south", "usb-2")]
    assert "slaps within 8&nbsp;ms of each other are a dead heat" in table.client.get("/setup").text
    ask(table, Go(do="go", step="deck"))
    table = laptop()
    assert (table.rig.keys, table.notices, key(table, "a").status_code) == (False, "", 409)
    for apart_s in (0.008, 0.009):
        sockets.slap("usb-2", table.now)
        sockets.slap("usb-1", table.now + apart_s)
        table.wait(2)
    sockets.unplug("usb-1")
    findings = check_devices(table.runtime.setup.sources)
    assert [(each.check, each.ok) for each in findings] == [("usb_buttons", False)]
    table.wait(3)
    assert (table.rig.keys, table.notices) == (
        True,
        "A button is out of use: Zero Delay is unplugged: plug it in where it was.",
    )
    sockets.slap("usb-2", table.now)
    table.wait(2)
    sockets.plug("usb-1")
    table.wait(1.5)
    sockets.slap("usb-1", table.now)
    table.wait(2)
    assert table.calls == [("dead_heat", None), ("stress", "south"), ("unsure", None), ("stress", "north")]
    assert table.notices == ""


def test_a_pin_and_a_key_can_be_found_together_and_are_not_compared_as_exact(laptop, sockets):
    table = laptop(plugged_in=True)
    find(table)
    table.press(27)
    table.wait(0.5)
    key(table, "shiftright", then_s=1)
    ask(table, Act(do="finish"))
    table.wait(3)
    table.press(27)
    table.wait(0.15)
    key(table, "shiftright", 8000, then_s=1)
    assert [(ruling.ruling, ruling.resolution_ms) for ruling in table.rulings] == [("dead_heat", 270)]


def test_teckens_four_keys_are_found_and_slap(laptop, sockets):
    table = laptop(game="tecken")
    find(table, "tecken")
    for name in "qwop":
        key(table, name, then_s=0.7)
    ask(table, Act(do="finish"))
    table.wait(3)
    assert (key(table, "a").status_code, key(table, "q", then_s=0.3).status_code) == (400, 202)
    assert table.calls == [("void", "red")]


def test_a_half_of_the_table_view_is_only_its_own_players_button(laptop, sockets):
    table = laptop()
    find(table)
    table.table.press(None, Posted(kind="touch", button="south"))
    table.wait(0.3)
    assert (table.rig.setup.found, "somebody else's" in table.rig.setup.problem) == ((), True)
    post(table, "north", 0.3, kind="touch")
    assert table.rig.setup.found == (("north", Source(kind="touch", code="north")),)


def test_a_set_up_from_before_there_were_other_buttons_has_them_all_on_pins(tmp_path):
    (tmp_path / "setup.json").write_text(json.dumps({"version": 1, "wiring": {"buttons": {"north": 4, "south": 5}}}))
    setup = load_setup(tmp_path)
    assert (setup.wiring.buttons.north, setup.sources) == (4, {})
