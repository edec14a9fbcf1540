"""Taps in a browser, on the real live loop."""

import time

import pytest
from playwright.sync_api import expect

from dashboard.app import serving
from dashboard.live.sources import Posted
from referee.games import GAMES


@pytest.fixture
def site(live, access):
    with serving(live.table, live.library, access, 0) as port:
        yield f"http://127.0.0.1:{port}/"


def tap_twice(page, name):
    """The page's clock stands still, and the second tap comes once the page has changed under the finger."""
    button = page.get_by_role("button", name=name).first
    button.click(trial=True)
    box = button.bounding_box()
    page.clock.install()
    page.clock.pause_at(time.time() + 1)
    version = page.locator("#version").get_attribute("data-version")
    for _ in "12":
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator("#version")).not_to_have_attribute("data-version", version)
    page.clock.resume()


def begin(live, game, **start):
    live.table.new_game(GAMES[game].start_line(**start))
    while live.table.view().start.game != game:
        live.table.view(live.table.view(), 1)


def test_two_quick_taps_do_one_thing(live, enter, site, phone):
    phone.goto(site)
    enter("call", "N1S")
    expect(phone.locator(".box")).to_contain_text("East to call")
    tap_twice(phone, "Pass")
    phone.get_by_role("button", name="Undo").click(trial=True)
    expect(phone.locator(".box")).to_contain_text("South to call")
    tap_twice(phone, "Undo")
    expect(phone.locator(".box")).to_contain_text("East to call")
    enter("call", "EP SP WP")
    enter("claim", tricks=7)
    phone.get_by_role("button", name="Next board").click(trial=True)
    assert len(live.table.view().scene.calls) == 4
    tap_twice(phone, "Next board")
    expect(phone.locator(".box")).to_contain_text("East to call")
    assert (live.table.view().start.board, live.table.view().scene.calls) == (2, ())
    expect(phone.locator("#refusal")).to_be_hidden()

    live.library.enter(1, {"event": "fix", "number": 7, "to": {"tricks": 9}})
    expect(phone.locator("#series tfoot")).to_contain_text("140")
    phone.get_by_role("button", name="New game").click()
    phone.get_by_label("Board number").fill("4")
    phone.get_by_role("button", name="Start", exact=True).click()
    expect(phone.locator(".box")).to_contain_text("West to call")
    expect(phone.locator("#series tfoot")).to_contain_text("140")


def test_a_tap_that_is_repeated_or_made_on_an_older_game_does_nothing_quietly(live, visitor):
    client, seen = visitor(live.table, live.library), {"X-Seen": live.table.view().version}
    call = {"event": "call", "player": "N", "call": "Pass"}
    for route, body in [("moves", call), ("controls", {"do": "pause"}), ("games", {"game": "bridge", "board": 5})]:
        assert [client.post(f"/api/v1/{route}", json=body, headers=seen).status_code for _ in "12"] == [202, 202]
    while live.table.view().start.board != 5:
        live.table.view(live.table.view(), 1)
    assert client.post("/api/v1/moves", json=call | {"call": "1C"}, headers=seen).status_code == 202
    assert client.post("/api/v1/controls", json={"do": "rematch"}).status_code == 409
    assert live.table.view().scene.calls == ()


def test_the_same_correction_twice_is_stored_once(live, visitor):
    begin(live, "stress")
    live.table.enter(live.table.view().key, {"event": "decide_game", "at": 0, "player": "north"}).result()
    client = visitor(live.table, live.library)
    for _ in "12":
        client.post("/games/1/corrections", json={"event": "add_slap", "at": 0, "player": "south"})
    with live.library.archive() as archive:
        assert [move.event for move in archive.moves(1)] == ["decide_game", "add_slap"]


def test_a_rules_page_left_open_saves_only_what_was_changed_on_it(live, site, phone, visitor):
    phone.goto(f"{site}rules")
    visitor(live.table, live.library).patch("/api/v1/rules", json={"tie_ms": 9})
    while live.table.view().rig.rules.tie_ms != 9:
        live.table.view(live.table.view(), 1)
    phone.locator("[name=hints][value=true]").check()
    phone.get_by_role("button", name="Save", exact=True).click()
    expect(phone.locator("[name=tie_ms]")).to_have_value("9")
    expect(phone.locator("#saved")).to_contain_text("Saved")


def test_a_refusal_names_a_field_as_the_page_does(site, phone):
    phone.goto(site)
    phone.get_by_role("button", name="New game").click()
    phone.locator("#start [name=east]").fill("\x07")
    phone.get_by_role("button", name="Start", exact=True).click()
    expect(phone.locator("#problem")).to_contain_text("East: a name has")


def test_a_half_entered_set_outlives_the_other_teams_answer_and_back_closes_the_evidence(live, enter, site, phone):
    def slap(button):
        live.table.press(button, Posted(button=button))

    begin(live, "tecken")
    phone.goto(site)
    slap("red_left")
    expect(phone.locator("#call")).to_contain_text("Void slap")
    phone.locator("#call a").click()
    expect(phone.locator("#evidence")).to_be_visible()
    phone.go_back()
    expect(phone.locator("#evidence")).to_be_hidden()
    enter("lap")
    slap("red_left")
    slap("blue_right")
    expect(phone.locator("#call")).not_to_contain_text("Void slap")
    drawer = phone.locator("details", has_text="ed: tap in the set")
    drawer.locator("summary").click()
    drawer.get_by_label("ace of hearts").check()
    enter("show", team="blue", cards=[])
    expect(phone.locator("#call")).to_contain_text("no set")
    expect(drawer.get_by_label("ace of hearts")).to_be_checked()
    expect(drawer).to_have_attribute("open", "")


def test_a_counted_hand_is_there_after_going_back_to_it(site, phone):
    phone.goto(f"{site}bridge/hand")
    phone.get_by_label("ace of hearts").check()
    expect(phone.locator("#count")).to_contain_text("4")
    phone.get_by_role("link", name="Back to the board").click()
    phone.go_back()
    expect(phone.locator("#count")).to_contain_text("4")
