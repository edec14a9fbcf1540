"""`make test-cameras`: one whole game through each kind of camera, in real time, from a fresh data folder.

A busy machine can be given a film of fewer pictures a second (FPS), or one that is SLOWED that many times.
"""

import json
import os
import time
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.filmed.camera_apps import MjpegApp, RtspApp
from tests.filmed.fake_camera import chromium_filming, write_y4m
from tests.filmed.film import game_film
from tests.filmed.running import PHONE, paired, running, tap

SEED = 7  # A minute of Stress, with a foul and a race.
FPS, SLOWED = int(os.environ.get("FPS", 30)), int(os.environ.get("SLOWED", 1))

pytestmark = pytest.mark.timeout(600 * SLOWED)


@pytest.fixture(scope="module")
def film(eyes, tmp_path_factory):
    return game_film(Path(os.environ.get("FILMS") or tmp_path_factory.mktemp("film")), eyes, SEED, FPS, SLOWED)


@pytest.fixture(scope="module")
def imported(film, cardref, tmp_path_factory):
    data = tmp_path_factory.mktemp("imported")
    (data / "slaps.csv").write_text("t,player\n" + "".join(f"{t},{seat}\n" for t, seat in film.slaps))
    (data / "settings.toml").write_text("[recording]\nvideo = false")
    options = ["--slaps", data / "slaps.csv", "--north", "left", "--settings", data / "settings.toml"]
    assert cardref("import", film.path, *options, "--data", data).exit_code == 0
    return stored(cardref, data)


def stored(cardref, data):
    return [json.loads(line) for line in cardref("export", 1, "--json", "--data", data).stdout.splitlines()]


def plays(rulings):
    """By player, since plays on different piles may come in either order."""
    made = [each for each in rulings if each["ruling"] in ("legal", "illegal")]
    return {seat: [(x["ruling"], x["cards"]) for x in made if x["player"] == seat] for seat in ("north", "south")}


def calls(rulings):
    return [(x["ruling"], x["player"]) for x in rulings if x["ruling"] not in ("legal", "illegal", "unsure")]


def slap_along(tablet, film, table):
    """Touches each player's half when the film shows that player's slap. Gives the referee's turns meanwhile."""
    halves = {seat: tablet.locator(f".half.{seat} .glance").bounding_box() for seat in ("north", "south")}
    slaps, turns, began, line = list(film.slaps), [], None, ""
    while began is None or time.monotonic() < began + film.length / film.fps:
        while (line := line + table.log.readline()).endswith("\n"):
            turn, line = json.loads(line), ""
            if turns and turn.get("number", film.length) < max(each.get("number", 0) for each in turns[-50:]):
                return turns  # Chromium has begun the film again.
            turns.append(turn)
            if "t" in turn:  # On a busy machine, Chromium plays it late.
                began = turn["t"] - turn["number"] / film.fps
        if began and slaps and time.monotonic() >= began + slaps[0][0]:
            half = halves[slaps.pop(0)[1]]
            tablet.touchscreen.tap(half["x"] + half["width"] / 2, half["y"] + half["height"] / 2)
            time.sleep(0.05)  # Touches any closer together are a dead heat.
        time.sleep(0.01)
    return turns


def report(camera, film, turns):
    frames = [turn for turn in turns if "t" in turn]
    ages, rulings = [turn["done"] - turn["t"] for turn in frames], [s for turn in turns for s in turn["rulings_s"]]
    figures = {
        "camera": camera,
        "size": Counter(tuple(turn["size"]) for turn in frames).most_common(1)[0][0],
        "offered_fps": film.fps,
        "refereed_fps": round((len(frames) - 1) / (frames[-1]["t"] - frames[0]["t"]), 1),
        "pictures": f"{len(frames)} of {film.length}",
        "capture_to_refereed_ms_median_p90": np.percentile(np.array(ages) * 1000, [50, 90]).round().tolist(),
        "capture_to_ruling_ms_median_p90": np.percentile(np.array(rulings) * 1000, [50, 90]).round().tolist(),
        "load": round(os.getloadavg()[0], 1),
    }
    print(json.dumps(figures))


def test_a_phone_films_a_game_to_its_winner_with_touches_as_the_slaps(browser, film, cardref, tmp_path):
    write_y4m(fake := tmp_path / "film.y4m", film.pictures(), Fraction(FPS, SLOWED))
    chromium = chromium_filming(browser.browser_type, fake)
    phone = chromium.new_context(**PHONE, permissions=["camera"]).new_page()
    phone.set_default_timeout(120_000)
    try:
        with running(tmp_path) as table:
            tablet = paired(browser, table)
            tap(tablet, "Start the set-up")
            offer = tablet.get_by_label("A phone", exact=True).locator(".invitation b")
            phone.goto(f"{offer.first.inner_text()}#{offer.last.inner_text()}")
            phone.get_by_role("link", name="Continue").click()
            phone.locator("#details-button").click()  # Chromium's own warning.
            phone.locator("#proceed-link").click()
            tap(phone, "Pair")
            tap(phone, "Use this phone")
            expect(tablet.get_by_label("A phone", exact=True)).to_contain_text("Chosen")
            expect(tablet.get_by_label("A phone", exact=True).locator("img")).to_have_js_property("naturalWidth", 480)
            for button in ("Next", "Skip", "Deck"):
                tap(tablet, button)
            tap(phone, "Stop the camera")  # So that the film starts again with the game.
            tap(tablet, "Start playing")
            tablet.wait_for_url(table.address)
            tablet.goto(f"{table.address}table")
            table.log.read()
            tap(phone, "Use this phone")
            report("phone", film, slap_along(tablet, film, table))
            expect(tablet.get_by_role("button", name="Rematch").first).to_be_visible()
            tablet.context.close()
    finally:
        chromium.close()
        fake.unlink()
    rulings = stored(cardref, table.data)
    print(Counter(each["ruling"] for each in rulings))
    assert calls(rulings) == [("stress", film.slaps[0][1]), ("win", film.winner)]


@pytest.mark.parametrize("kind", [MjpegApp, RtspApp])
def test_a_stream_gives_the_plays_that_its_import_gives(kind, browser, film, imported, cardref, tmp_path):
    with kind(list(kind.encode(film.pictures())), film.fps, "me:secret", once=True) as app, running(tmp_path) as table:
        laptop = paired(browser, table)
        tablet = laptop.context.new_page()
        tablet.goto(f"{table.address}table")
        token = {"X-CSRFToken": laptop.locator("meta[name=csrf-token]").get_attribute("content")}
        laptop.close()
        typed = {"address": f"{kind.scheme}://me:secret@127.0.0.1:{app.port}/video"}
        assert tablet.request.post(f"{table.address}setup/cameras/address", data=typed, headers=token).ok
        report(kind.scheme, film, slap_along(tablet, film, table))
        tablet.context.close()
    rulings = stored(cardref, table.data)
    print(Counter(each["ruling"] for each in rulings), "imported:", Counter(each["ruling"] for each in imported))
    assert sum(map(len, plays(imported).values())) > 30
    assert (plays(rulings), calls(rulings)) == (plays(imported), calls(imported))
