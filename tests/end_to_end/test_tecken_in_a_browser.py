"""Tecken on a phone, against the live loop with mock pins and drawn pictures."""

from math import pi

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from dashboard.app import serving
from tests.dashboard.test_every_page import SERIOUS

TABLE, RED_LEFT, BLUE_LEFT, RED_RIGHT, BLUE_RIGHT = 22, 17, 27, 5, 6
QUEENS = [(card, 135, 135 + 90 * place, pi / 2) for place, card in enumerate(["QH", "QS", "TS", "QC"])]
REDS_CARD, BLUES_CARD = ("7H", 270, 200), ("9C", 700, 300)


@pytest.mark.long
def test_two_rounds_are_played_put_right_and_reviewed(evening, phone, access):
    def tap(name, within=phone):
        before = table.table.view()
        within.get_by_role("button", name=name, exact=True).click()
        table.until(lambda: (table.table.view().key, table.table.view().scene) != (before.key, before.scene))
        table.wait(0.1)

    def totals(*due):
        expect(phone.locator(".tecken-team b")).to_have_text(list(map(str, due)))

    def check(name):
        for scheme, only in (("dark", {}), ("light", {"runOnly": ["color-contrast", "link-in-text-block"]})):
            phone.emulate_media(color_scheme=scheme)
            assert phone.evaluate(SERIOUS, only) == [], name
        assert phone.evaluate("() => document.documentElement.scrollWidth") == 360, name

    table, scene = evening(game="tecken"), phone.locator("#scene")
    table.show()
    table.wait(0.2)
    phone.add_init_script(AXE_SCRIPT)
    with serving(table.table, table.library, access, 0) as port:
        address = f"http://127.0.0.1:{port}"
        phone.goto(address)
        phone.get_by_role("button", name="New game").click()
        phone.get_by_label("The team with the blue buttons").fill("Åsa & <Bo>")
        phone.get_by_label("The 17th card").select_option("TS")
        check("new game")
        tap("Start")
        tap("The first lap is over")
        for pin, after in ((RED_LEFT, 0.01), (BLUE_RIGHT, 0.2), (RED_RIGHT, 0.2125)):
            table.press(pin, after)
        table.wait(2.5)
        expect(scene).to_contain_text("Show the set")
        check("waiting for a set")
        for cards in (QUEENS, [*QUEENS, REDS_CARD, BLUES_CARD], []):
            table.show(*cards)
            table.wait(0.6)
        totals(7, 9)

        table.press(BLUE_LEFT)  # Nobody has said that the lap is over.
        table.wait(2.5)
        tap("The lap was already over: count the slaps")
        tap("Nobody has a set")
        expect(scene).to_contain_text("Red: lay 2 cards won")
        table.press(TABLE)
        table.wait(0.6)
        phone.get_by_label("3 of spades").check()
        check("asking for a card")
        tap("Red took it")
        totals(10, 9)
        phone.get_by_text("A team has guessed the sign").click()
        tap("Red guessed wrong")
        expect(scene).to_contain_text("Åsa & <Bo>: lay 2 cards won")
        phone.goto(f"{address}/screen")
        check("screen")

        phone.goto(f"{address}/games/1")
        phone.locator("#rulings a", has_text="slapped the right pile first by 12.5 ms").click()
        expect(phone.locator("#exhibit table")).to_contain_text("202.5")
        check("evidence")
        tap("Give this card to Red")
        phone.goto(f"{address}/games/1")
        expect(phone.locator(".tecken-sheet tr").last).to_contain_text("19")
        check("review")
        phone.goto(f"{address}/how-to-play?game=tecken")
        check("how to play")
        phone.goto("about:blank")
