import re
from dataclasses import replace

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from dashboard.access.guard import COOKIE, Access
from dashboard.app import create_app, serving
from dashboard.live.notice import Notice
from referee.piles.rules import Rules
from referee.stress.game import Start

FOLLOWING = ["/", "/table", "/screen"]
FOR_ALL = [*FOLLOWING, "/games", "/games/1", "/players", "/players/1", "/players/ranking", "/rules", "/how-to-play"]
FOR_PLAYERS = ["/setup", "/upload", "/devices", "/data"]
CHANGING = re.compile(
    r'data-(control|seat|correction|star|delete|slap|sources|enter)=|data-do="missed"|new-game|'
    r'<form id="(?!search)|/setup"|/upload"|/devices"|/data\b'
)
# To preload, axe would add styles of its own, which the content security policy refuses.
SERIOUS = """async (options) => (await axe.run({ resultTypes: ["violations"], preload: false, ...options })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`))"""


@pytest.fixture
def evening(table, store, race, monkeypatch):
    monkeypatch.setattr(Access, "needs_pairing", True)  # As on a network, but without listening on one.
    table.game = store(race).id
    table.new_game(race.start)
    table.take(*race.moves)
    table.rig = replace(table.rig, keys=True, notices=(Notice("No buttons", "Two keys stand in.", fault=True),))


def test_axe_finds_nothing_serious_on_any_page_in_either_theme(evening, phone, table, library, access):
    def check(name):
        phone.emulate_media(color_scheme="dark")
        found[name] = phone.evaluate(SERIOUS, {})
        phone.emulate_media(color_scheme="light")  # A theme changes nothing but colours.
        found[name] += phone.evaluate(SERIOUS, {"runOnly": ["color-contrast", "link-in-text-block"]})
        assert phone.evaluate("() => document.documentElement.scrollWidth") == 360, name

    found = {}
    phone.add_init_script(AXE_SCRIPT)
    with serving(table, library, access, 0) as port:
        address = f"http://127.0.0.1:{port}"
        phone.goto(f"{address}/pair")
        check("/pair")
        phone.context.add_cookies([{"name": COOKIE, "value": access.devices.add("Phone", "player"), "url": address}])
        for path in [*FOR_ALL, *FOR_PLAYERS, "/nowhere"]:
            phone.goto(address + path)
            if path == "/games/1":
                expect(phone.locator("#rulings li")).not_to_have_count(0)
                check(path)
                phone.locator("#rulings [data-evidence]").last.click()
                expect(phone.locator("#exhibit")).to_contain_text("Photo finish")
                check("evidence")
            else:
                check(path)
        phone.goto("about:blank")
    assert {name: violations for name, violations in found.items() if violations} == {}


def test_a_spectator_is_shown_nothing_that_changes_anything(evening, table, library, access):
    def shown(role):
        client = create_app(table, library, access).test_client()
        client.set_cookie(COOKIE, access.devices.add(role, role))
        texts = [client.get(path).text for path in FOR_ALL]
        texts += client.get("/games/1/film").json["parts"].values()
        texts += [client.get(f"/games/1/evidence?{at}").json["html"] for at in ("t=2&about=play", "t=2.4&about=race")]
        return CHANGING.search(" ".join(texts)), {client.get(path).status_code for path in FOR_PLAYERS}

    table.follower.asked.add("south")
    assert all(shown("player"))
    assert shown("spectator") == (None, {403})


@pytest.mark.parametrize("path", FOLLOWING)
@pytest.mark.parametrize("hints", [False, True])
def test_a_live_match_shows_and_sounds_only_with_hints(client, table, script, path, hints):
    def looks(card):
        table.new_game(Start(players=("Åsa", "Bo")))
        table.take(*script().flip(1, "7H", card).moves)
        return re.sub(r'game-\d+|[57]♣|csrf-token" content="\S+', "", client.get(path).text)

    table.choose_rules(Rules(hints=hints))
    assert (looks("7C") != looks("5C")) == hints
