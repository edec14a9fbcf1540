import json
import re
import socket
import sqlite3
from dataclasses import replace
from unittest.mock import Mock

import pytest
from playwright.sync_api import expect

from dashboard.access.devices import Devices
from dashboard.access.guard import Access
from dashboard.app import create_app, serving
from referee.archive import ArchiveError

NAMES = {"north": "Åsa", "south": "Bo"}


def every_route(app):
    for rule in app.url_map.iter_rules():
        if rule.endpoint != "static" and not rule.endpoint.startswith("pairing."):
            for method in rule.methods:
                yield method, re.sub("<.*?>", "1", rule.rule)


def test_an_unpaired_device_gets_no_picture_and_changes_nothing_on_any_route(visitor, access):
    table, library = Mock(), Mock()
    app = create_app(table, library, access)
    stranger, routes = visitor(None, None, app=app), list(every_route(app))
    assert {("GET", "/picture.jpg"), ("POST", "/games/1/delete"), ("GET", "/games/1/segments/1")} < set(routes)
    for method, path in routes:
        for headers in ({}, {"Authorization": "Bearer guess"}, {"Accept": "text/html"}):
            response = stranger.open(path, method=method, headers=headers, json={})
            assert response.status_code == 401 or response.location == "/pair", (method, path)
    assert (table.mock_calls, library.mock_calls, access.devices.all()) == ([], [], [])


def test_a_spectator_watches_but_changes_nothing_and_is_shown_no_code(device, app):
    spectator = device("spectator")
    assert [spectator.get(path).status_code for path in ("/", "/games", "/devices")] == [200, 200, 403]
    assert {spectator.post(path, json={}).status_code for method, path in every_route(app) if method == "POST"} == {403}


def test_a_spectator_reads_nothing_of_the_set_up_the_devices_or_the_uploads(device, app):
    spectator = device("spectator")
    paths = {path for _, path in every_route(app) if path.startswith(("/setup", "/devices", "/upload"))}
    assert {"/setup/events", "/setup/card.jpg"} < paths
    assert {spectator.head(path).status_code for path in paths} == {403, 405}


def test_no_route_takes_a_change_without_the_csrf_token(device, app):
    player = device("player")
    del player.environ_base["HTTP_X_CSRFTOKEN"]
    paths = [rule.rule for rule in app.url_map.iter_rules() if "POST" in rule.methods]
    for path in paths:
        assert "CSRF" in player.post(re.sub("<.*?>", "1", path), json=NAMES).json["error"], path


def test_a_code_is_typed_in_any_case_and_works_once(device, access, table):
    code, first, second = access.devices.new_code("player", 60), device(), device()
    assert first.post("/pair", json={"code": f" {code.lower().replace('-', ' ')}", "name": "Åsa's"}).status_code == 200
    assert second.post("/pair", json={"code": code, "name": "Bo's"}).status_code == 403
    assert [each.post("/api/v1/games", json=NAMES).status_code for each in (first, second)] == [202, 401]
    assert code.replace("-", "").encode() not in access.devices.path.read_bytes()


@pytest.mark.parametrize("role", ["player", "spectator"])
def test_a_paired_device_that_scans_the_televisions_code_stays_as_it_is_and_leaves_the_code(device, access, role):
    phone, code = device(role), access.devices.new_code("spectator", 60)
    assert ('id="pair"' in phone.get("/pair").text) == (role == "spectator")
    assert phone.post("/pair", json={"code": code, "name": "again"}).json == {"state": "let in"}
    assert [(each.name, each.role) for each in access.devices.all()] == [(role, role)]
    assert phone.post("/api/v1/games", json=NAMES).status_code == (202 if role == "player" else 403)
    assert device().post("/pair", json={"code": code, "name": "guest"}).status_code == 200


def test_a_spectator_with_a_players_code_becomes_a_player_and_is_listed_once(device, access):
    phone = device("spectator")
    phone.post("/pair", json={"code": access.devices.new_code("player", 60), "name": "spectator"})
    assert [(each.name, each.role) for each in access.devices.all()] == [("spectator", "player")]
    assert phone.post("/api/v1/games", json=NAMES).status_code == 202


@pytest.mark.parametrize(
    ("user_agent", "language", "name"),
    [
        ("Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) Mobile/15E148 Safari/604.1", "en", "iPhone"),
        ("Mozilla/5.0 (Linux; Android 10; K) Chrome/131.0.0.0 Mobile Safari/537.36", "sv", "Android-telefon"),
        ("Mozilla/5.0 (Linux; Android 10; K) Chrome/131.0.0.0 Safari/537.36", "en", "Android tablet"),
        ("Mozilla/5.0 (SMART-TV; Linux; Tizen 6.0) TV Safari/537.36", "en", "Television"),
        ("", "en", "Device"),
    ],
)
def test_a_device_is_offered_the_name_of_its_kind(app, user_agent, language, name):
    page = app.test_client().get("/pair", headers={"User-Agent": user_agent, "Accept-Language": language})
    assert f'name="name" value="{name}"' in page.text


def test_a_name_that_cannot_be_seen_is_refused_and_the_code_is_kept(device, access):
    code = access.devices.new_code("player", 60)
    assert device().post("/pair", json={"code": code, "name": "\u200b"}).status_code == 400
    assert access.devices.offer(code)


def test_devices_of_one_name_are_numbered(access):
    for name in ("iPhone", "iPhone", "iPhone", "W" * 30, "W" * 30):
        access.devices.add(name, "player")
    assert [each.name for each in access.devices.all()] == ["iPhone", "iPhone 2", "iPhone 3", "W" * 30, "W" * 28 + " 2"]


def test_an_old_code_is_refused(device, access):
    assert device().post("/pair", json={"code": access.devices.new_code("player", -1), "name": "a"}).status_code == 403


def test_guessing_codes_is_cut_short_even_from_many_addresses(device, access):
    def guess(address, code="AAAA-AAAA"):
        return stranger.post("/pair", json={"code": code, "name": "a"}, environ_base={"REMOTE_ADDR": address})

    stranger = device()
    assert [guess("10.0.0.1").status_code for _ in range(6)] == [403] * 5 + [429]
    assert guess("10.0.0.1", access.devices.new_code("player", 60)).status_code == 429
    assert [guess(f"10.0.1.{n}").status_code for n in range(60)][-1] == 429


def test_a_pairing_and_an_open_page_outlive_a_restart(device, table, library, access):
    player = device("player")
    player.application = create_app(table, library, access)
    assert player.post("/api/v1/games", json=NAMES).status_code == 202


def test_a_revoked_device_loses_its_stream_and_the_codes_that_it_was_shown(device, monkeypatch):
    monkeypatch.setattr("dashboard.access.guard._RECHECK_S", 0)
    keeper, leaver = device("player"), device("player")
    code = re.search(r"\w{4}-\w{4}(?=</b>)", leaver.get("/devices").text)[0]
    with leaver.get("/events") as stream:
        events = iter(stream.response)
        next(events)
        assert keeper.post("/devices/2/revoke", json={}).status_code == 202
        assert list(events) == []
    assert leaver.get("/picture.jpg").status_code == 401
    assert leaver.post("/pair", json={"code": code, "name": "again"}).status_code == 403


def test_a_script_needs_only_its_token(device, app):
    token = device("player").post("/devices/tokens", json={"name": "lamp", "role": "player"}).json["token"]
    assert (
        app.test_client().post("/api/v1/games", json=NAMES, headers={"Authorization": f"Bearer {token}"}).status_code
        == 202
    )


@pytest.mark.parametrize("listening_at", ["127.0.0.1", "0.0.0.0"])
def test_only_this_computers_own_names_and_addresses_are_served(table, library, access, monkeypatch, listening_at):
    monkeypatch.setattr(socket, "gethostname", lambda: "CardRef")
    monkeypatch.setattr("dashboard.access.addresses.own_addresses", lambda: ["192.168.1.20", "fd00::20"])
    client = create_app(table, library, replace(access, host=listening_at)).test_client()
    own = ["cardref.local", "CARDREF:8000", "cardref-2.local.", "192.168.1.20", "[fd00::20]:80", "localhost", "[::1]"]
    foreign = ["example.com", "cardref.example.com", "cardref.local.example.com", "192.168.1.21", "x@localhost", ""]
    statuses = [client.get("/pair", environ_overrides={"HTTP_HOST": host}).status_code for host in own + foreign]
    assert statuses == [200] * len(own) + [400] * len(foreign)


def knock(access, *askers, hold_from, until):
    """Each asks once a second, while both buttons go down. Gives what each was last told."""
    told = dict.fromkeys(askers)
    for now in range(until):
        access.button_pairing._clock.return_value = now
        for asker in (asker for asker in askers if told[asker] != "let in"):
            told[asker] = asker.post("/pair/buttons", json={"name": "phone"}).json["state"]
        if now > hold_from:
            access.button_pairing.both_held(now - hold_from)
    return list(told.values())


def test_holding_both_buttons_for_three_seconds_pairs_the_one_device_that_asks(device, access):
    phone = device()
    assert knock(access, phone, hold_from=2, until=7) == ["let in"]
    assert phone.post("/api/v1/games", json=NAMES).status_code == 202


@pytest.mark.parametrize(("phones", "hold_from", "until"), [(2, 2, 20), (1, 2, 5), (1, -1, 20)])
def test_it_pairs_nobody_if_two_ask_or_the_hold_is_short_or_began_before(device, access, phones, hold_from, until):
    knock(access, *(device() for _ in range(phones)), hold_from=hold_from, until=until)
    assert access.devices.all() == []


def test_the_pair_command_prints_codes_and_tokens_and_lists_and_revokes(cardref, device, tmp_path):
    def pair(*options):
        return cardref("pair", "--data", tmp_path, *options)

    code = re.search(r"type (\S+)\.", pair("--spectator").stdout)[1]
    assert device().post("/pair", json={"code": code, "name": "Telly"}).status_code == 200
    assert Devices(tmp_path).holder(pair("--token", "lamp").stdout.strip()).role == "player"
    assert pair("--revoke", 2).exit_code == 0
    assert json.loads(pair("--list", "--json").stdout).items() >= {"name": "Telly", "role": "spectator"}.items()
    assert (pair("--revoke", 2).exit_code, pair("--token", " ").exit_code) == (1, 1)


def test_a_device_file_from_a_newer_release_is_refused(tmp_path):
    database = sqlite3.connect(tmp_path / "devices.sqlite3")
    database.execute("PRAGMA user_version = 99")
    database.close()
    with pytest.raises(ArchiveError, match="newer cardref"):
        Devices(tmp_path).all()


def test_a_phone_is_paired_by_a_link_lets_a_spectator_in_and_removes_it(phone, browser, table, library, access):
    access = replace(access, host="127.0.0.1")
    with pytest.MonkeyPatch.context() as patch, serving(table, library, access, 0) as port, browser.new_page() as telly:
        patch.setattr(Access, "needs_pairing", True)  # As on a network, but without listening on one.
        phone.goto(f"http://127.0.0.1:{port}/pair#{access.devices.new_code('player', 60)}")
        phone.get_by_role("button", name="Pair", exact=True).click()
        expect(phone.locator("#call")).to_contain_text("Deal")
        phone.goto(f"http://127.0.0.1:{port}/devices")
        telly.goto(f"http://127.0.0.1:{port}/")
        telly.get_by_label("Name of this device").fill("<script>")
        telly.locator("[name=code]").fill(phone.locator(".code").nth(1).inner_text())
        telly.get_by_role("button", name="Pair", exact=True).click()
        expect(telly.locator("#call")).to_contain_text("Deal")
        phone.get_by_role("listitem").filter(has_text="<script>").get_by_role("button").click()
        with phone.expect_event("load"):
            phone.get_by_role("dialog").get_by_role("button", name="Remove").click()
        expect(phone.get_by_role("listitem")).to_have_count(1)
        # It leaves by itself. A reload could collide with that, after which closing the page can hang for good.
        expect(telly.get_by_role("heading", name="Pair this device")).to_be_visible()
