"""With long names, no word is broken, cut off or printed over another, on a phone or on a television.

Swedish has the longer words. LANGUAGES="en sv" checks both.
"""

import os
from dataclasses import replace

import pytest

from dashboard.live.notice import Notice
from tests.dashboard.looks.conftest import MISPRINTS

SCENES = {
    "a race": ("stress", {}, ["/screen", "/", "/table", "/games/1"]),
    "a question": ("out_of_cards", {}, ["/screen", "/", "/table"]),
    "a foul in Speed": ("speed", {}, ["/screen", "/table"]),
    "cards won in Tecken": ("tecken", {}, ["/screen", "/"]),
    "the end of Tecken": ("tecken", {"until": "over"}, ["/games/1"]),
    "an auction": ("bridge", {"until": "auction"}, ["/screen", "/"]),
    "a lead out of turn": ("bridge", {}, ["/screen", "/", "/games/1"]),
    "a game won": ("won", {}, ["/screen", "/games", "/players", "/players/1"]),
}


@pytest.mark.parametrize("language", os.environ.get("LANGUAGES", "sv").split())
@pytest.mark.parametrize("scene", SCENES)
def test_every_word_can_be_read(stage, viewer, table, scene, language):
    staging, options, paths = SCENES[scene]
    getattr(stage, staging)(**options)
    table.rig = replace(table.rig, notices=(Notice("No buttons", "Two keys stand in."),))
    found = {}
    for path in paths:
        viewer.go(path, language)
        if stored := path == "/games/1":
            viewer.page.wait_for_selector("#rulings li")
        found[path] = viewer.misprints()
        if stored:
            viewer.page.locator("#rulings [data-evidence]").last.click()
            viewer.page.wait_for_selector(".verdict")
            viewer.page.evaluate("() => document.querySelectorAll('details').forEach((each) => (each.open = true))")
            found["evidence"] = viewer.misprints()
    assert {path: misprints for path, misprints in found.items() if misprints} == {}


def test_each_kind_of_misprint_is_found(phone):
    phone.set_content(
        '<p style="width: 2em; overflow-wrap: anywhere">Alexander</p>'
        '<p style="width: 2em; overflow: hidden">Maximilian</p>'
        '<p>Mormor</p><p style="margin-top: -2.1em">25</p>'
    )
    assert phone.evaluate(MISPRINTS) == ["broken: Alexander", "cut off: Maximilian", "25 over Mormor"]


def test_every_word_of_a_new_game_can_be_read(stage, viewer, table):
    stage.won()
    table.rig = replace(table.rig, score_to_keep=table.view().match)
    viewer.go("/")
    viewer.page.click("[data-new-game]")
    viewer.page.wait_for_selector("[name=keep_score]")
    assert viewer.misprints() == []
