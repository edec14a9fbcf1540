"""What a page says first, and that it says it in the reader's language."""

import re
from dataclasses import fields, replace
from functools import partial
from html import unescape

import numpy as np
import pytest
from playwright.sync_api import expect

from cardref.live.preview import Preview
from dashboard.setup.view import SetupView
from referee.cards import Card
from referee.games import GAMES
from vision.markup import Mark, marked_up
from vision.recognition.naming import Reading


def shown(client, path):
    """The words of a page, and what its fields hold."""
    answer = client.get(path)
    assert answer.status_code == 200
    html = answer.json["html"] if answer.is_json else answer.text
    typed = re.findall(r'<input name="[^"]*" value="([^"]*)"', html)
    return " ".join(unescape(re.sub(r"<code>.*?</code>|<[^>]*>", " ", html)).split() + typed)


@pytest.mark.parametrize(("game", "options"), [("stress", {}), ("won", {}), ("tecken", {"until": "over"})])
def test_sides_with_no_name_are_named_in_swedish(stage, client, game, options):
    getattr(stage, game)(names=(), **options)
    client.set_cookie("cardref_language", "sv")
    paths = ["/", "/screen", "/table", "/new-game", "/games", "/games/1", "/players", "/upload"]
    english = {path: re.findall(r"(?i)\b(?:north|south|red|blue)\b", shown(client, path)) for path in paths}
    assert {path: words for path, words in english.items() if words} == {}


@pytest.mark.parametrize("game", GAMES)
def test_the_demo_begins_by_saying_what_is_played_and_by_whom(stage, client, table, game):
    getattr(stage, game)()
    assert "bots" not in shown(client, "/")
    table.rig = replace(table.rig, simulated=True)
    assert re.search(f"Demo: bots are playing {GAMES[game].title} (Two|Four) ", shown(client, "/"))
    assert "with bots" in shown(client, "/screen")


def test_the_question_about_the_last_card_is_headed_as_a_question(stage, client):
    stage.out_of_cards(("Åsa", "Bo"))
    for path in ("/", "/screen"):
        assert "Out of cards? Åsa" in shown(client, path)


@pytest.mark.parametrize(("simulated", "word", "steps_shown"), [(True, "Five", 5), (False, "Six", 6)])
def test_the_short_steps_are_as_many_as_is_said(client, table, simulated, word, steps_shown):
    table.rig = replace(table.rig, simulated=simulated)
    assert f"{word} short steps" in shown(client, "/setup")
    blank = dict.fromkeys((each.name for each in fields(SetupView)), ())
    table.rig = replace(table.rig, setup=SetupView(**blank | {"step": "buttons", "game": "tecken"}))
    steps = re.search(r'<nav id="steps".*?</nav>', client.get("/setup").text, re.DOTALL)[0]
    assert (steps.count("<button"), steps.count('class="current"')) == (steps_shown, 1)


def test_a_races_evidence_opens_with_the_two_cards_and_who_was_first(stage, viewer, library, picture):
    stage.stress()
    with library.archive() as archive:
        game = archive.game(stage.number)
    picture(game, 1, "north")
    picture(game, 2, "south")
    viewer.go("/", "en")
    viewer.page.click("#call a")
    for first in (".verdict .who", ".pile img >> nth=0", ".pile img >> nth=1"):
        expect(viewer.page.locator(first)).to_be_in_viewport(ratio=1)
    tops = [viewer.page.locator(part).first.bounding_box()["y"] for part in (".pile", ".reaction", ".axis")]
    assert tops == sorted(tops)


def test_a_phone_offers_its_seat_before_the_bidding_box(stage, viewer):
    stage.bridge(until="auction")
    viewer.go("/")
    expect(viewer.page.locator(".own-seat")).to_be_in_viewport(ratio=1)
    assert viewer.page.locator(".own-seat").bounding_box()["y"] < viewer.page.locator(".box").bounding_box()["y"]


def test_the_big_screen_has_the_score_of_a_match_of_tecken(stage, client):
    stage.tecken(("Vi", "De"), until="over")
    assert "Best of 3: Vi 1 \N{EN DASH} De 0" in shown(client, "/screen")


def test_the_picture_labels_a_card_in_the_readers_language(client, table):
    def picture(card, language):
        corners = np.float32([(50, 50), (150, 50), (150, 190), (50, 190)])
        preview = Preview()
        preview.show(partial(marked_up, np.zeros((200, 200, 3), np.uint8), [Mark(Reading(Card(card), 1, corners))]))
        table.picture = preview.jpeg
        client.set_cookie("cardref_language", language)
        return client.get("/picture.jpg").data

    assert [card for card in ("TH", "JH", "QH", "KH") if picture(card, "sv") != picture(card, "en")] == ["JH", "QH"]


def test_a_game_can_be_started_with_the_names_left_empty(viewer, table):
    first = table.key_of_game
    viewer.go("/")
    viewer.page.click("[data-new-game]")
    expect(viewer.page.get_by_placeholder("Nord")).to_be_empty()
    viewer.page.click("#new-game .primary")
    expect(viewer.page.locator("#new-game")).to_be_hidden()
    assert (table.key_of_game != first, table.follower.judge.start.players) == (True, ("north", "south"))
