"""Three `cardref run` processes and a real Mosquitto, set up as `install.sh --club` does it."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from cardref.bench.club import time_results
from cardref.bench.table_process import TableProcess
from tests.club import TWELVE, installed_broker, needs_mosquitto, until

pytestmark = needs_mosquitto


@pytest.fixture
def hall(tmp_path):
    with ExitStack() as stack:
        broker = stack.enter_context(installed_broker(tmp_path / "1"))
        yield broker, [stack.enter_context(TableProcess(tmp_path / name)) for name in "123"]


def seated(table):
    state = table.api("table")
    return sorted(each["name"] for each in state["players"]) if state["state"] == "playing" else []


def win(table, names):
    """The first in the alphabet wins, by a correction, so that no cards are needed."""
    until(lambda: seated(table) == sorted(names))
    match = table.api("club")["next"]
    table.api("moves", {"event": "decide_game", "at": 0, "player": min(names)})
    until(lambda: table.api("club")["next"] != match)


def matches(table):
    return {each["match"]: each for each in table.api("tournaments/current")["matches"] if each["match"]}


def assert_each_game_counts_once(host, tables):
    """Against the tables' own archives, which know nothing of the tournament."""
    played = [(sorted(game["players"]), game["winner"]) for each in tables for game in each.api("games")["games"]]
    whole = host.api("tournaments/current")
    assert sorted(played) == sorted((sorted(each["players"]), each["winner"]) for each in whole["matches"])
    assert (len(played), whole["champion"], whole["queries"]) == (18 + 5, "Alva", [])
    assert sum(row["won"] for row in whole["standings"]) == sum(row["games_won"] for row in whole["standings"]) == 18


@pytest.mark.long
def test_twelve_play_to_a_champion_while_a_table_the_broker_and_the_host_are_each_killed(hall):
    broker, (host, second, third) = hall
    tables, code = hall[1], host.api("club", {"do": "host"})["code"]
    for count, table in enumerate((second, third), 2):
        table.api("club", {"do": "join", "code": code, "address": f"127.0.0.1:{broker.port}"})
        until(lambda count=count: len(host.api("club")["tables"]) == count)
    host.api("tournaments", {"title": "Evening", "names": "\n".join(TWELVE), "form": "groups", "by_lot": False})

    def start(table, match=None):
        match = match or until(lambda: table.api("club")["next"])
        table.api("tournaments/current/starts", {"match": match})
        return matches(table)[match]["players"]

    for table in tables:
        win(table, start(table))

    # The broker dies with matches called. A table then dies holding a result that nobody else has heard of.
    pairs = [start(table) for table in tables]
    broker.kill()
    until(lambda: second.api("club")["problem"])
    for table, names in zip(tables, pairs, strict=True):
        win(table, names)
    second.kill()
    second.start()
    assert second.api("club")["unsent"] >= 1
    broker.start()
    until(lambda: sum(bool(each["games"]) for each in matches(host).values()) == 6)

    # The host dies, and the others finish their matches without it.
    pairs = [start(table) for table in tables]
    host.kill()
    win(second, pairs[1])
    win(third, pairs[2])
    host.start()
    win(host, pairs[0])

    def play_what_is_called():
        begun = [(table, start(table, match)) for table in tables if (match := table.api("club")["next"])]
        for table, names in begun:
            win(table, names)
        return not begun and all(table.api("tournaments/current")["finished"] for table in tables)

    until(play_what_is_called, within_s=90, every_s=0.3)
    assert_each_game_counts_once(host, tables)


@pytest.mark.long
def test_the_same_evening_is_run_from_a_phone_in_swedish(hall, browser):
    broker, tables = hall
    # Each with cookies of its own, since here the tables differ only by port, which cookies ignore.
    pages = [browser.new_page(viewport={"width": 360, "height": 740}, has_touch=True, locale="sv-SE") for _ in tables]
    errors = []
    for page, table in zip(pages, tables, strict=True):
        page.on("pageerror", errors.append)
        table.api("club")
        page.goto(f"http://127.0.0.1:{table.port}/club/tables")
    pages[0].get_by_role("button", name="Gör det här bordet till värd").tap()
    code = pages[0].locator("#code").inner_text()
    for number, page in enumerate(pages[1:], 2):
        page.get_by_label("Kod").fill(code)
        page.get_by_label("Värdens adress").fill(f"127.0.0.1:{broker.port}")
        page.get_by_role("button", name="Anslut").tap()
        expect(page.get_by_role("button", name="Lämna kvällen")).to_be_visible()
        expect(pages[0].locator("#club-linked")).to_contain_text(f"Bord {number}")
    pages[0].locator("header").get_by_role("link", name="Turnering").tap()
    pages[0].get_by_role("link", name="Ny turnering").tap()
    pages[0].get_by_label("Namn, ett på varje rad").fill("\n".join(TWELVE))
    pages[0].get_by_label("Spelform").select_option(label="Gruppspel och slutspel")
    pages[0].get_by_role("button", name="Lotta").tap()
    expect(pages[0].get_by_text("Vem spelar var")).to_be_visible()
    for page, table in zip(pages, tables, strict=True):
        page.goto(f"http://127.0.0.1:{table.port}/table")

    def tap_what_is_called():
        for page, table in zip(pages, tables, strict=True):
            if (button := page.get_by_role("button", name="Starta matchen")).count():
                names = page.locator(".next-match b").inner_text().removeprefix("Nästa: ").split(" mot ")
                button.tap()
                expect(button).to_have_count(0)
                win(table, names)
        return all(page.get_by_text("Alva är mästare!").count() for page in pages)

    until(tap_what_is_called, within_s=120)
    assert_each_game_counts_once(tables[0], tables)
    for page in pages:
        page.close()
    assert errors == []


@pytest.mark.long
@pytest.mark.long
def test_the_benchmark_times_every_result(tmp_path):
    figures = time_results(tables=3, players=8, match_s=0, seed=1, folder=tmp_path)
    assert figures["results"] == 12 + 3
    assert 0 < figures["delay_ms_median"] <= figures["delay_ms_p99"]
