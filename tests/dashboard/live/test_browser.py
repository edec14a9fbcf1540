import re
import subprocess
import sys
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from dashboard.app import serving
from referee.piles.moves import Flip, Play, Slap


@pytest.fixture
def page(phone, table, library, access):
    with serving(table, library, access, 0) as port:
        phone.goto(f"http://127.0.0.1:{port}/")
        yield phone
        phone.goto("about:blank")


def start_game(page, north, south):
    page.get_by_role("button", name="New game").click()
    page.locator("[name=north]").fill(north)
    page.locator("[name=south]").fill(south)
    page.get_by_role("button", name="Start").click()


def drag_with_a_finger(page, box, by_way_of, to):
    """Rightwards, in pixels. The detour is far enough for the browser to scroll instead, if the page lets it."""
    screen = page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for kind, shift in [("touchStart", 0), ("touchMove", by_way_of), ("touchMove", to)]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x + shift, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_race_appears_in_large_type_with_its_margin(page, table):
    table.take(Flip(t=1, pile="north", card="TH"), Flip(t=1, pile="south", card="9C"))
    table.take(Play(t=2, player="north", pile="south", cards=["TS"]))
    expect(page.locator(".card")).to_have_text(["10♥", "10♠"])
    expect(page.locator(".left")).to_have_text(["24", "25"])
    expect(page.locator("body")).not_to_contain_text(re.compile("match|stress", re.IGNORECASE))
    table.take(Slap(t=2.412, player="south"), Slap(t=2.4245, player="north"))
    expect(page.locator("#call strong")).to_have_text("Stress! south 12.5 ms")
    expect(page.locator("#rulings li")).to_contain_text(["north picks up 3 cards", "10 on 9"])


def test_names_stay_text_and_fit_a_phone(page, table):
    odd, long = "<img src=x onerror=alert(1)>", "W" * 30
    start_game(page, long, long.lower())
    expect(page.locator("#problem")).to_contain_text("different names")
    page.get_by_role("button", name="Cancel").click()
    start_game(page, odd, long)
    expect(page.locator(".player h2")).to_have_text([odd, long])
    table.take(
        Flip(t=1, pile=odd, card="TH"), Flip(t=1, pile=long, card="9C"), Play(t=2, player=odd, pile=odd, cards=["2S"])
    )
    expect(page.locator("#call strong")).to_have_text(f"Foul {odd}")
    assert page.locator("img[src=x]").count() == 0
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360


def test_a_player_answers_a_question_with_a_tap(page, table):
    table.follower.asked.add("south")
    page.get_by_role("button", name="Yes").click()
    expect(page.locator(".question")).to_have_count(0)
    assert table.replies == [("south", True)]


def test_the_countdown_is_given_on_request_and_a_game_is_abandoned_only_once_confirmed(page, table):
    expect(page.locator("#countdown")).to_be_empty()
    page.get_by_role("button", name="More").click()
    page.get_by_role("button", name="Abandon game").click()
    page.get_by_role("button", name="Cancel").click()
    with page.expect_response("**/controls"):
        page.get_by_role("button", name="Countdown").click()
    assert table.asked_for == ["countdown"]
    table.rig = replace(table.rig, countdown=3)
    expect(page.locator("#countdown")).to_have_text("Three!")


def test_two_keys_slap_with_the_browsers_stamps_but_not_while_a_name_is_typed(page, table):
    table.rig = replace(table.rig, keys=True)
    expect(page.locator("#keys")).to_contain_text("Timing is not exact")
    page.get_by_role("button", name="New game").click()
    page.keyboard.type("Alla")
    page.get_by_role("button", name="Cancel").click()
    page.evaluate("() => { window.stamps = []; addEventListener('keydown', (key) => stamps.push(key.timeStamp)) }")
    for key in "la":
        with page.expect_response("**/presses"):
            page.keyboard.press(key)
    south, north = page.evaluate("() => stamps")
    assert [key[:2] for key in table.asked_for] == [("south", south), ("north", north)]


@pytest.mark.long
def test_the_simulated_table_is_set_up_from_a_phone_and_followed_to_its_first_ruling(phone):
    def tap(name):
        phone.get_by_role("button", name=name).click()

    command = [sys.executable, "-m", "cardref", "demo", "--table", "plain", "--seed", "3", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as demo:
        try:
            phone.goto(next(found[0] for line in demo.stderr if (found := re.search(r"http\S+", line))) + "setup")
            tap("Start the set-up")
            expect(phone.locator("#findings")).to_contain_text("All ten cards found, and the picture is good")
            tap("Next")

            zone = phone.locator(".movable").get_by_label("North's row, place 1")
            found_at = zone.get_attribute("points")
            zone.hover()  # Waits until it lies still.
            box = zone.bounding_box()
            drag_with_a_finger(phone, box, by_way_of=40, to=4)
            expect(zone).not_to_have_attribute("points", found_at)
            assert zone.bounding_box()["x"] - box["x"] == pytest.approx(4, abs=1)
            tap("Next")

            for seat in ("North", "South"):
                expect(phone.locator("#step h2")).to_have_text(f"{seat}, press your button")
                tap("simulated player")
            expect(phone.locator("#findings p")).to_contain_text(["GPIO 17", "GPIO 27"])
            tap("There is no table button")
            tap("Test them")
            tap("North's")
            assert phone.evaluate("() => document.documentElement.scrollWidth") == 360
            tap("Start playing")

            expect(phone.locator("figcaption")).to_contain_text("Simulated table")
            expect(phone.locator("#picture")).to_have_js_property("naturalWidth", 640)
            expect(phone.locator("#rulings li:has(time)").last).to_contain_text(re.compile("north|south"))
            tap("Pause")
            expect(phone.locator("#call strong")).to_have_text("Paused")
        finally:
            demo.terminate()
        assert demo.wait(30) == 0
    expect(phone.locator("#offline")).to_be_visible()
