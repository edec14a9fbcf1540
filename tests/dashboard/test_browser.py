import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from dashboard.app import serving
from referee.stress.moves import Flip, Play, Slap

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
expect.set_options(timeout=40_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def phone(browser):
    page, errors = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("pageerror", errors.append)
    yield page
    page.close()
    assert errors == []


@pytest.fixture
def page(phone, table):
    with serving(table, "127.0.0.1", 0) as port:
        phone.goto(f"http://127.0.0.1:{port}/")
        yield phone
        phone.goto("about:blank")


def start_game(page, north, south):
    page.get_by_role("button", name="New game").click()
    page.get_by_label("North").fill(north)
    page.get_by_label("South").fill(south)
    page.get_by_role("button", name="Start").click()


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
    assert page.locator("img").count() == 1
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360


def test_a_player_answers_a_question_with_a_tap(page, table):
    table.follower.asked.add("south")
    page.get_by_role("button", name="Yes").click()
    expect(page.locator(".question")).to_have_count(0)
    assert table.replies == [("south", True)]


def test_the_countdown_is_given_on_request(page):
    expect(page.locator("#countdown")).to_be_hidden()
    page.get_by_role("button", name="Countdown").click()
    expect(page.locator("#countdown")).to_have_text("Three!")


def test_the_demo_is_followed_live_and_its_end_is_noticed(phone):
    command = [sys.executable, "-m", "cardref", "demo", "--seed", "1", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as demo:
        try:
            phone.goto(next(found[0] for line in demo.stderr if (found := re.search(r"http\S+", line))))
            expect(phone.locator("#picture")).to_have_js_property("naturalWidth", 1280)
            expect(phone.locator("figcaption")).to_contain_text("Simulated table")
            start_game(phone, "Åsa", "Bo")
            expect(phone.locator("#rulings li.legal").first).to_contain_text(re.compile("Åsa|Bo"))
        finally:
            demo.terminate()
        assert demo.wait(30) == 0
    expect(phone.locator("#offline")).to_be_visible()
