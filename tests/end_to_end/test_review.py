"""The review pages in Chromium, in front of the whole live loop."""

import json
import re
import time
from contextlib import contextmanager
from threading import Event, Thread

import pytest
from playwright.sync_api import expect

from dashboard.access.devices import Devices
from dashboard.access.guard import Access
from dashboard.app import serving
from hardware.cameras.frame import Frame
from hardware.video.writer import VideoWriter

NORTH, SOUTH = 17, 27
ROWS, EIGHT, PLAYED = [("KD", 150, 390), ("5D", 810, 150)], ("8S", 150, 150), ("8S", 488, 358, 0.3)


def scenes(north, south):
    """The cards on the table, and for how long: North plays an 8 on their own pile."""
    piles = [(north, 480, 350), (south, 480, 190)]
    return [([], 1.2), ([*ROWS, EIGHT], 2), ([*ROWS, EIGHT, *piles], 2), ([*ROWS, *piles, PLAYED], 2.5)]


def played(evening, north, south):
    for cards, seconds in scenes(north, south):
        evening.show(*cards)
        evening.wait(seconds, fps=10 if cards else 5)
    return evening


@contextmanager
def watched(phone, evening, page=""):
    """The loop turns by itself meanwhile, since a correction waits for it."""
    done = Event()

    def turn():
        while not done.is_set():
            evening.wait(0.05)
            time.sleep(0.1)

    loop = Thread(target=turn)
    access = Access(Devices(evening.writer.folder), "127.0.0.1")
    with serving(evening.table, evening.library, access, 0) as port:
        loop.start()
        try:
            phone.goto(f"http://127.0.0.1:{port}/{page}")
            yield phone.get_by_role("dialog")
            phone.goto("about:blank")
        finally:
            done.set()
            loop.join()


def test_i_was_first_is_settled_with_one_tap_while_play_goes_on(phone, evening):
    game = played(evening(), "7H", "8C")
    game.press(SOUTH)
    game.press(NORTH, after=0.0225)
    game.wait(2)
    with watched(phone, game) as evidence:
        phone.locator("#call a").tap()
        expect(evidence.locator(".verdict")).to_contain_text("south slapped first by 12.5 ms")
        expect(evidence.locator(".reaction")).to_contain_text([re.compile(r"First\s+Reaction \d+\s±"), "+12.5 ms"])
        expect(evidence).to_contain_text("Timing was exact")
        expect(evidence.locator(".frames img").first).not_to_have_js_property("naturalWidth", 0)
        with phone.expect_download() as clip:
            evidence.get_by_role("link", name="Download the clip").tap()
        assert clip.value.path().read_bytes()[4:8] == b"ftyp"

        evidence.get_by_text("Decide it otherwise").tap()
        evidence.get_by_role("button", name="Give north the race").tap()
        expect(phone.locator("#call strong")).to_have_text("Stress! north")
        assert game.rig.state == "playing"


def test_that_was_a_seven_is_put_right_beside_what_was_announced_and_undone(phone, evening):
    with watched(phone, played(evening(), "3H", "JC")) as evidence:
        phone.locator("#rulings").get_by_text("Foul").tap()
        expect(evidence.locator("figcaption")).to_contain_text([re.compile(r"3♥\s+Read, \d+"), "8♠"])
        expect(evidence.locator(".pile img").last).not_to_have_js_property("naturalWidth", 0)
        evidence.get_by_role("link", name="Not 3♥?").tap()
        expect(evidence.locator(".verdict")).to_contain_text("Flip")
        evidence.get_by_role("radio", name="7").check()
        evidence.get_by_role("button", name="That is what it was").tap()
        expect(evidence).to_contain_text("The camera read 3♥")
        expect(phone.locator("#rulings li")).to_have_text(
            re.compile(r"Legal north 8 on 7\s+Announced: Foul north 8 on 3")
        )
        evidence.get_by_role("button", name="Undo").tap()
        expect(phone.locator("#call strong")).to_have_text("Foul north")
        expect(phone.locator("#rulings")).not_to_contain_text("Announced")


def test_a_filmed_game_is_uploaded_with_its_slaps_whatever_the_files_are_called(phone, evening, photo, tmp_path):
    with VideoWriter(path := tmp_path / "film.mp4", 960, 540, 10) as video:
        pictures = [(photo(*cards, size=(960, 540), length=105), seconds) for cards, seconds in scenes("7H", "8C")]
        for n, pixels in enumerate(pixels for pixels, seconds in pictures for _ in range(round(seconds * 10))):
            video.write(Frame(pixels, n / 10))

    def upload(video):
        phone.get_by_label("Video One game").set_input_files(
            {"name": "../games.sqlite3", "mimeType": "", "buffer": video}
        )
        phone.get_by_role("button", name="Upload and referee").tap()

    with watched(phone, evening(), "upload"):
        phone.get_by_label("Left or top").fill("Åsa")
        slaps = {"name": "x.mp4", "mimeType": "", "buffer": "Åsa,6.1\nsouth,6.14".encode()}
        phone.get_by_label("Slaps").set_input_files(slaps)
        upload(b"This is no video.")
        expect(phone.locator("#refusal")).to_contain_text("The film")
        upload(path.read_bytes())
        expect(phone.get_by_role("progressbar", name="Refereeing")).to_be_visible()
        expect(phone.locator("#rulings li")).to_contain_text(["8 on 7", "Åsa slapped first by 40.0 ms"])
        expect(phone.locator("video")).to_have_js_property("videoWidth", 960)


@pytest.mark.long
def test_the_archive_benchmark_times_each_page_with_few_games_and_with_many(cardref, monkeypatch):
    monkeypatch.setattr("cardref.bench.archive._ROUNDS", 2)
    figures = json.loads(cardref("bench", "archive", "--games", 60, "--seconds", 1, "--seed", 3, "--json").stdout)
    assert (figures["few"], figures["many"], figures["lines_a_game"] > 20) == (50, 60, True)
    assert min(figures[f"{page}_ratio"] for page in ("archive", "search", "game")) > 0
