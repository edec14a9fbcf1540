import json
import re

import cv2
import numpy as np
import pytest
from gpiozero import InputDevice

from cardref.setup.settings import ExtraSettings, Settings, StoredZones, load_setup, settings_in_force
from dashboard.setup.view import AnyRequest
from referee.stress.game import Start
from vision.synth.decks import Style
from vision.teaching.store import DeckStore

CARDS = ["2H", "9S", "QD", "KC", "5C", "8D", "3S", "AH", "7C", "TD"]
SPOTS = [(x, y) for x in (150, 810) for y in (110, 215, 320, 425)] + [(480, 190), (480, 350)]
TEN = [(card, x, y, 1.6) for card, (x, y) in zip(CARDS, SPOTS, strict=True)]


def ask(evening, do, **details):
    evening.table.set_up(AnyRequest.model_validate({"do": do, **details}).root)
    evening.wait(0.05)


def at_step(evening, step):
    ask(evening, "begin")
    ask(evening, "go", step=step)
    return evening


def press(evening, *pins):
    for pin in pins:
        evening.press(pin)
    evening.wait(0.4)
    return evening.rig.setup


def test_zones_are_found_under_a_turned_camera_dragged_and_kept(evening, tmp_path):
    table = evening()
    table.show(*TEN)
    table.pixels = cv2.rotate(table.pixels, cv2.ROTATE_90_CLOCKWISE)
    at_step(table, "picture")
    table.until(lambda: table.rig.setup.zones)
    ask(table, "keep_zones")
    ask(table, "move_zone", zone=0, x=-500, y=470)
    ask(table, "move_zone", zone=99, x=0, y=0)
    stored = load_setup(tmp_path)
    assert (stored.north, len(stored.zones.spots)) == ("top", 10)
    assert min(x for x, _ in stored.zones.spots[0].corners_px) == 0

    table.show(size=(540, 720))
    assert table.runtime.layout_in(table.pixels) is None
    table.pixels = cv2.resize(table.pixels, (540, 960))
    games_before = table.archive.games()
    ask(table, "finish")
    table.wait(1)
    watcher = table.loop.game.adapter.watcher
    assert (len(watcher.layout), table.archive.games()) == (10, games_before)  # A bare table is no game yet.


def saved_centres(data):
    return {(spot.seat, spot.place): np.mean(spot.corners_px, axis=0) for spot in load_setup(data).zones.spots}


def test_saved_zones_follow_a_bumped_camera_and_the_page_says_so(evening, tmp_path):
    table = evening()
    table.show(*TEN)
    at_step(table, "picture")
    table.until(lambda: table.rig.setup.zones)
    ask(table, "keep_zones")
    table.show()
    ask(table, "finish")
    table.wait(0.5)
    table.show(*TEN)
    table.wait(1.5)
    before = saved_centres(tmp_path)
    table.pixels = np.roll(table.pixels, (18, 30), axis=(0, 1))
    table.wait(1)
    assert ("bumped" in table.notices, table.calls) == (True, [])
    table.table.new_game(Start(players=("a", "b")))
    table.wait(0.05)
    shifts = np.array([centre - before[zone] for zone, centre in saved_centres(tmp_path).items()])
    assert shifts == pytest.approx(np.tile((30, 18), (10, 1)), abs=3)


def test_buttons_on_any_pins_are_found_by_pressing_and_then_work(evening, tmp_path):
    table = evening(held=(4,))
    with InputDevice(14, pin_factory=table.pins):  # Something else has this one.
        at_step(table, "buttons")
    assert "Press just one" in press(table, 5, 6).problem
    assert press(table, 27).awaited == "south"
    assert "North's button again" in press(table, 27).problem
    assert press(table, 23).awaited == "table"
    assert press(table, 9).step == "lights"
    settings = settings_in_force(None, tmp_path)
    assert (settings.buttons.north, settings.buttons.south) == (27, 23)
    assert settings.extras == ExtraSettings(table_button=9, south_light=24, buzzer=25)  # 23 is never driven again.
    ask(table, "test_lights")
    assert table.pins.pin(23).function == "input"
    press(table, 9)
    table.wait(0.5)
    assert (table.rig.state, table.notices) == ("playing", "")


def test_teckens_four_buttons_are_found_by_pressing_and_leave_those_of_stress_alone(evening, tmp_path):
    table = evening(game="tecken")
    at_step(table, "picture")
    ask(table, "go", step="buttons", game="chess")
    assert table.rig.setup.step == "picture"
    ask(table, "go", step="buttons", game="tecken")
    assert "the table button" in press(table, 22).problem
    assert press(table, 27).awaited == "blue_left"
    assert "pressed already" in press(table, 27).problem
    assert [press(table, pin).awaited for pin in (12, 13, 25)] == ["red_right", "blue_right", None]
    settings = settings_in_force(None, tmp_path)
    assert settings.buttons_for("tecken") == {"red_left": 27, "blue_left": 12, "red_right": 13, "blue_right": 25}
    assert (settings.buttons_for("stress"), settings.extras.buzzer) == ({"north": 17, "south": 27}, None)
    ask(table, "finish")
    press(table, 25)
    assert [(ruling.ruling, ruling.player, ruling.pile) for ruling in table.rulings] == [("void", "blue", "right")]


@pytest.mark.parametrize(
    ("lit", "pins"), [("north", (23, 24, 25)), ("south", (24, 23, 25)), ("buzzer", (None, None, 25))]
)
def test_lights_are_driven_only_on_request_and_may_be_wired_either_way_round(evening, tmp_path, lit, pins):
    table = at_step(evening(Settings()), "lights")
    assert not any(table.wait(1.2))
    ask(table, "test_lights")
    assert set().union(*table.wait(0.2)) == {"north_light", "buzzer"}
    ask(table, "say_lit", lit=lit)
    extras = settings_in_force(None, tmp_path).extras
    assert (extras.north_light, extras.south_light, extras.buzzer) == pins
    assert not any(table.wait(0.2))


def test_a_decision_that_cannot_be_saved_holds_for_now_and_the_page_says_so(evening, tmp_path):
    (tmp_path / "setup.part").mkdir()
    table = at_step(evening(), "buttons")
    press(table, 5)
    press(table, 6)
    assert (table.runtime.settings.buttons.north, "could not be saved" in table.notices) == (5, True)


def test_an_odd_deck_is_taught_from_the_page_and_then_read(evening, tmp_path, monkeypatch, visitor):
    monkeypatch.setattr("vision.teaching.learning.SCENES_PER_CARD", 10)
    table, cards = at_step(evening(), "deck"), ["2H", "9S"]
    ask(table, "teach", name="../odd")
    assert "cannot name a deck" in table.rig.setup.problem
    odd = Style(odd_indices=tuple("Z&#%?$@XNMWYU"), souvenir=True, seed=7)
    table.show(*[(card, 200 + 250 * n, 250) for n, card in enumerate(cards)], style=odd, length=170)
    ask(table, "teach", name="Odd")
    for number, card in enumerate(cards, 1):
        table.until(lambda number=number: (table.rig.setup.lesson.question or [0])[0] == number)
        client = visitor(table.table, table.library)
        assert "Which card is this?" in client.get("/setup").text
        assert client.get("/setup/card.jpg").data.startswith(b"\xff\xd8")
        assert client.post("/setup", json={"do": "name_card", "number": number, "card": card}).status_code == 202
    ask(table, "learn")
    table.until(lambda: table.rig.setup.deck)
    assert [shown.card for shown in DeckStore(tmp_path, "odd").pictures.values()] == cards
    assert (table.rig.setup.decks, settings_in_force(None, tmp_path).cards.deck) == (("odd",), "odd")
    assert [reading.card for reading in table.eyes.read(table.pixels)] == cards
    ask(table, "use_deck", name="")
    assert (table.eyes.reader.taught, settings_in_force(None, tmp_path).cards.deck) == (None, None)


def test_skipping_the_first_step_keeps_the_saved_zones(evening, visitor, tmp_path):
    table = evening()
    spot = {"seat": "north", "place": None, "corners_px": [(0, 0), (9, 0), (9, 9), (0, 9)]}
    table.runtime.decide(zones=StoredZones(width=320, height=240, spots=[spot]))
    at_step(table, "picture")
    skip = re.search(r"data-ask='([^']*)'[^>]*>Skip", visitor(table.table, table.library).get("/setup").text)[1]
    ask(table, **json.loads(skip))
    assert (table.rig.setup.step, len(load_setup(tmp_path).zones.spots)) == ("buttons", 1)
