from datetime import datetime

import pytest
from playwright.sync_api import expect

from dashboard import clock
from dashboard.app import serving


@pytest.mark.long
def test_six_tabs_of_one_browser_all_follow_the_game_and_take_taps(browser, table, library, access, script):
    with serving(table, library, access, 0) as port, browser.new_context() as laptop:
        tabs = [laptop.new_page() for _ in range(6)]
        for tab in tabs:
            tab.goto(f"http://127.0.0.1:{port}/")
        table.take(*script(("north", "south")).flip(1, "7H", "5C").play(2, "north", "south", "JS").moves)
        for tab in tabs:
            expect(tab.get_by_role("log").locator("p")).to_contain_text(["Jack on 5"])
        with tabs[0].expect_response("**/controls"):
            tabs[0].get_by_role("button", name="Pause").click()
        assert table.asked_for == ["pause"]
        for tab in tabs[:3]:  # These have had to give up their streams.
            expect(tab.get_by_role("log").locator("p")).to_have_count(1)
            expect(tab.locator("#missed:visible, #offline:visible")).to_have_count(0)


def test_a_live_page_gives_the_pi_its_date(phone, table, library, access, monkeypatch):
    monkeypatch.setattr(clock, "_booted_at_s", None)
    monkeypatch.setattr(clock, "_system_is_set", lambda: False)
    phone.clock.set_fixed_time(datetime(2071, 6, 19, 12))
    with serving(table, library, access, 0) as port, phone.expect_response("**/devices/clock"):
        phone.goto(f"http://127.0.0.1:{port}/table")
    assert clock.now().year == 2071
