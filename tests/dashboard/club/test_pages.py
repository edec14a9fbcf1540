import re
from dataclasses import replace

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from dashboard.access.guard import COOKIE, Access
from dashboard.app import create_app, serving
from dashboard.language.choice import COOKIE as LANGUAGE
from referee.club.changes import AddTable, SetResult
from tests.club import until
from tests.dashboard.test_every_page import SERIOUS

PAGES = ["/club", "/club/new", "/club/tables", "/club/screen", "/club/tournaments/current", "/", "/table", "/screen"]


@pytest.fixture
def one(club_table):
    return club_table()


@pytest.fixture
def app(one, access):
    return create_app(one.table, one.library, access, club=one.club)


@pytest.fixture
def client(visitor, app):
    return visitor(None, None, app=app)


def test_a_script_runs_a_tournament_and_is_asked_before_it_unseats(client):
    def result(match, games, **more):
        return client.post(f"{address}/changes", json={"do": "result", "match": match, "games": games, **more}).json

    made = client.post(
        "/api/v1/tournaments", json={"title": "Cup", "names": "A, B, C", "form": "groups", "by_lot": False}
    )
    address = f"/api/v1/tournaments/{made.json['key']}"
    for match in ("0-0-1", "0-0-2", "0-1-2", "1-0-1"):
        assert result(match, [1, 0]) == {"changed": True}
    assert [(row["player"], row["won"]) for row in client.get(f"{address}/standings").json["standings"]] == [
        ("A", 2),
        ("B", 1),
        ("C", 0),
    ]
    assert result("0-1-2", [0, 1]) == {"changed": False, "unseat": ["1-0-1"], "matches": ["Final: A against B"]}
    assert client.get("/api/v1/tournaments").json["tournaments"][0]["champion"] == "A"
    assert result("0-1-2", [0, 1], unseat=["1-0-1"]) == {"changed": True}
    assert client.get("/api/v1/club").json["next"] == "1-0-2"
    assert '"Final","A","C"' in client.get("/club/tournaments/current/results.csv").text
    assert [client.delete(address).status_code, client.get(address).status_code] == [200, 404]


def test_the_longest_list_fits_a_request_and_bad_requests_are_told_why(client):
    names = [f"{'Ö' * 26} {number}" for number in range(256)]
    assert client.post("/api/v1/tournaments", json={"title": "T", "names": names, "form": "groups"}).status_code == 201
    for route, body, status, cause in [
        ("tournaments", {"title": "T", "names": "A\n" * 40_000}, 413, "too much"),
        ("tournaments", {"title": "T", "names": "A\na"}, 409, "Two players"),
        ("tournaments", {"title": "T", "names": "A\nB", "game": "bridge"}, 400, "stress, speed"),
        ("tournaments", {"title": "T", "names": "A\nB", "best_of": 2}, 400, "odd number"),
        ("tournaments/current/changes", {"do": "result", "match": "9-0-1"}, 409, "no longer"),
        ("tournaments/current/changes", {"do": "add_player", "name": "Late"}, 409, "at most 256"),
        ("tournaments/current/changes", {"do": "player", "player": 0, "handicap": {"cards": 13}}, 400, "12"),
        ("tournaments/current/starts", {"match": "x"}, 400, "match"),
        ("tournaments/club/starts", {"match": "0-0-1"}, 404, "no such tournament"),
        ("club", {"do": "take_up", "tournament": "00000000"}, 409, "no such tournament"),
    ]:
        answer = client.post(f"/api/v1/{route}", json=body)
        assert (answer.status_code, cause in answer.json["error"]) == (status, True), answer.json


def test_names_stay_text_and_a_spectator_gets_nothing_to_change_and_no_code(one, app, client, access, monkeypatch):
    client.post("/api/v1/tournaments", json={"title": "<i>", "names": ['<i>"%(x)s', "Bo'>"], "form": "knockout"})
    changing = re.compile(r"data-(start|change|result|player|club|discard)=|<form id|<dialog id=\"(result|delete)")
    shown = "".join(client.get(path).text for path in PAGES)
    assert changing.search(shown) and "&lt;i&gt;" in shown and "<i>" not in shown and "Bo'>" not in shown
    monkeypatch.setattr(Access, "needs_pairing", True)
    monkeypatch.setattr(one.club, "view", lambda view=one.club.view: replace(view(), role="host", code="SECRET"))
    client.set_cookie(COOKIE, access.devices.add("Phone", "spectator"))
    answers = [client.get(path) for path in [*PAGES, "/api/v1/club"]]
    assert {each.status_code for each in answers} == {200}
    assert not [each for each in answers if changing.search(each.text) or "SECR" in each.text]
    assert client.post("/api/v1/club", json={"do": "leave"}).status_code == 403


def test_one_table_is_run_from_a_swedish_phone(one, phone, access):
    def button(name):
        return phone.get_by_role("button", name=name, exact=True)

    with serving(one.table, one.library, access, 0, club=one.club) as port:
        phone.context.add_cookies([{"name": LANGUAGE, "value": "sv", "url": f"http://127.0.0.1:{port}"}])
        phone.goto(f"http://127.0.0.1:{port}/club/new")
        phone.get_by_label("Namn, ett på varje rad").fill("1. Åsa\n2. Bo")
        phone.get_by_label("Spelform").select_option(label="Slutspel")
        phone.get_by_label("Lottning").select_option(index=1)
        button("Lotta").tap()
        button("Lägg till en spelare").tap()
        phone.locator("#latecomer input").fill("Cia")
        button("Lägg till").tap()
        expect(phone.locator("#club-tables")).to_contain_text("Bo mot Cia")
        phone.get_by_text("Spelare, handikapp och avhopp").tap()
        phone.locator("#club-entrants").get_by_text("Cia").tap()
        phone.get_by_label("Handikapp: färre kort").fill("2")
        button("Spara").tap()
        expect(phone.locator("#club-tables")).to_contain_text("Handikapp för Cia: 2 kort")
        button("Starta").tap()
        expect(phone.locator(".next-match b")).to_have_text("Bo mot Cia")
        until(lambda: one.table.view().sides == ("Bo", "Cia"))
        one.win("Cia")
        expect(phone.locator(".next-match b")).to_have_text("Nästa: Åsa mot Cia")
        phone.locator(".next-match").get_by_role("link").tap()
        button("Skriv in resultatet").tap()
        button("Cia").tap()
        expect(phone.locator(".champion")).to_have_text("Cia är mästare!")
        phone.get_by_text("Alla matcher").tap()
        phone.locator("button.match").first.tap()
        button("Bo").tap()
        expect(phone.locator("#unseat li")).to_have_text("Final: Åsa mot Cia")
        button("Ändra ändå").tap()
        expect(phone.locator("#club-tables")).to_contain_text("Åsa mot Bo")
        phone.goto("about:blank")


@pytest.mark.long
@pytest.mark.long
def test_axe_finds_nothing_serious_and_nothing_is_wider_than_a_phone(one, phone, access):
    key = one.begin(12, form="groups", best_of=3)
    one.club.change(key, AddTable(name="W" * 30))
    for fixture in one.now.fixtures[:18]:
        one.club.change(key, SetResult(match=fixture.id, games=(2, 1)))
    phone.add_init_script(AXE_SCRIPT)
    with serving(one.table, one.library, access, 0, club=one.club) as port:
        for path in PAGES:
            phone.goto(f"http://127.0.0.1:{port}{path}")
            phone.evaluate("() => document.querySelectorAll('main details').forEach((each) => (each.open = true))")
            assert phone.evaluate(SERIOUS, {}) == [], path
            assert phone.evaluate("() => document.documentElement.scrollWidth") == 360, path
        phone.goto("about:blank")
