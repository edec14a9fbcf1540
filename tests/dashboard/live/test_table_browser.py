"""The table view and the big screen, through an evening."""

import re
import socket
from contextlib import ExitStack
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from dashboard.access.guard import COOKIE, Access
from dashboard.app import serving
from referee.piles.moves import Answer
from referee.stress.game import Start

# Notes what would have been heard, and makes the page as it is over plain HTTP.
EARS = """
delete Navigator.prototype.wakeLock;
Object.assign(window, { spoken: [], notes: [] });
speechSynthesis.speak = ({ text }) => spoken.push(text.replace(/\\s+/g, " "));
OscillatorNode.prototype.start = OscillatorNode.prototype.stop = function () { notes.push(this.frequency.value) };
"""


@pytest.fixture
def server(table, library, access, phone):
    """It can be closed and started again. A server that was given port 0 would not let go of its own at once."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    class Server(ExitStack):
        address = f"http://127.0.0.1:{port}"

        def start(self):
            self.enter_context(serving(table, library, access, port))

    phone.add_init_script(EARS)
    with Server() as server:
        server.start()
        yield server
        phone.goto("about:blank")


def has_said(page, *sentences):
    """Gives the notes since it was last asked."""
    for _ in range(400):
        if len(page.evaluate("() => spoken")) >= len(sentences):
            break
        page.wait_for_timeout(100)
    assert page.evaluate("() => spoken.splice(0)") == list(sentences)
    return tuple(page.evaluate("() => notes.splice(0)"))


def turn_the_sound_on(page):
    page.get_by_role("button", name="Sound").click()
    has_said(page, "The sound is on.")


def test_a_match_is_played_by_chosen_rules_on_the_table_view(phone, server, table, script):
    def win():
        with table.turn:
            table.take(Answer(t=9, player="Bo", out_of_cards=True))
            table.rig = replace(table.rig, state="won", controls=frozenset({"rematch"}))

    table.new_game(Start(players=("Åsa", "Bo")))
    phone.goto(f"{server.address}/rules")
    phone.get_by_label("games").fill("3")
    phone.get_by_role("button", name="Save and start").click()
    phone.wait_for_url(f"{server.address}/")
    phone.get_by_text("Menu").click(force=True)
    phone.get_by_role("link", name="Table view").click()
    north, south = phone.locator(".half.north"), phone.locator(".half.south")
    expect(north).to_have_css("transform", "matrix(-1, 0, 0, -1, 0, 0)")
    turn_the_sound_on(phone)
    expect(phone.locator("#awake")).to_have_js_property("paused", False)

    game = script().flip(1, "7H", "5C").play(2, "north", "south", "JS").play(2.5, "south", "north", "8S")
    table.take(*game.moves)
    foul = has_said(phone, "Foul by Åsa.")
    expect(north.locator(".loud")).to_contain_text("Foul")  # Although a legal play has followed it.
    expect(south.locator(".loud")).to_have_count(0)

    table.take(*script().play(7, "north", "south", "TS").play(7.1, "north", "south", "9S").moves)
    table.take(*script().play(7.2, "north", "north", "9H").moves)
    expect(phone.get_by_role("log").locator("p")).to_have_count(5)
    assert has_said(phone) == ()
    expect(phone.locator(".loud")).to_have_count(0)

    with table.turn:
        table.take(*script().slap(7.6, "south").slap(7.7, "north").moves)
    race = has_said(phone, "Stress! Bo was first. Åsa picks up.")
    expect(north.locator(".loud")).to_contain_text("Pick up 7 cards")
    win()
    won = has_said(phone, "Bo wins!")
    assert len({(), foul, race, won}) == 4

    north.get_by_role("button", name="Next game").click()
    expect(south).to_contain_text("Deal, then flip")
    table.rig = replace(table.rig, countdown=3)
    has_said(phone, "Three!")
    table.rig = replace(table.rig, countdown=None)
    win()
    has_said(phone, "Bo wins the match!")
    expect(south).to_contain_text("2 wins, best of 3")
    expect(south.get_by_role("button", name="Rematch")).to_be_visible()


def test_a_page_catches_up_after_a_restart_and_a_sleep_and_announces_each_ruling_once(phone, server, table, script):
    def foul(t, seat, card):
        table.take(*script().play(t, seat, seat, card).moves)

    table.new_game(Start(players=("Åsa", "Bo")))
    table.take(*script().flip(1, "7H", "5C").moves)
    foul(2, "south", "KS")
    phone.goto(server.address)
    turn_the_sound_on(phone)
    foul(3, "north", "JS")
    has_said(phone, "Foul by Åsa.")

    server.close()
    expect(phone.locator("#sight")).to_have_text("Connection lost", use_inner_text=True)
    has_said(phone, "Connection lost")
    foul(4, "south", "3S")
    server.start()
    assert has_said(phone, "While this page was away", "Foul by Bo.") == ()
    expect(phone.locator("#sight")).to_have_text("Watching", use_inner_text=True)
    expect(phone.locator("#missed")).to_contain_text("3 on king")

    with table.turn:  # No heartbeat comes between the waking and the ruling.
        foul(5, "north", "2D")
        phone.evaluate("() => { const { now } = Date; Date.now = () => now() + 60000 }")
    assert has_said(phone, "While this page was away", "Foul by Åsa.") == ()
    expect(phone.get_by_role("log").locator("p")).to_contain_text(["Jack on 7", "3 on king", "2 on jack"])
    expect(phone.get_by_role("log").locator("p")).to_have_count(3)
    expect(phone.locator("#rulings li")).to_have_count(4)


def test_the_big_screen_renews_a_spectators_code_and_leaves_when_revoked(phone, server, access, monkeypatch):
    monkeypatch.setattr(Access, "needs_pairing", True)  # As on a network, but without listening on one.
    token = access.devices.add("Telly", "player")
    phone.context.add_cookies([{"name": COOKIE, "value": token, "url": server.address}])
    phone.goto(f"{server.address}/screen")
    expect(phone.locator("#invitation")).to_contain_text(server.address)
    code = phone.locator(".code").inner_text()
    assert access.devices.holder(access.devices.redeem(code, "Guest")).role == "spectator"
    expect(phone.locator(".code")).not_to_have_text(code)
    access.devices.revoke(access.devices.holder(token).id)
    expect(phone).to_have_url(re.compile("/pair$"))
