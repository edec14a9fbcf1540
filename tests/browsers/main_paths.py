"""`make test-browsers`: what an evening cannot do without, in the engines of Firefox and Safari."""

from contextlib import ExitStack
from threading import Event, Thread

import pytest

from dashboard.access.guard import Access
from dashboard.app import serving
from hardware.cameras.frame import Frame
from hardware.video.writer import VideoWriter
from tests.dashboard.review.test_browser import FRAME_SHOWN, irregular
from tests.end_to_end.test_review import NORTH, SOUTH, played, scenes


@pytest.fixture
def visit(person, access, tmp_path):
    with ExitStack() as stack:

        def visit(table, library, page=""):
            address = f"http://127.0.0.1:{stack.enter_context(serving(table, library, access, 0))}/"
            stack.callback(person.driver.get, "about:blank")
            stack.callback(person.driver.save_screenshot, tmp_path / "last.png")
            person.driver.get(address + page)
            return address

        yield visit


@pytest.fixture
def watch(evening, visit):
    """The live loop turns by itself meanwhile."""
    done, loops = Event(), []

    def watch(game, page=""):
        def turn():
            while not done.wait(0.1):
                game.wait(0.05)

        loops.append(loop := Thread(target=turn))
        loop.start()
        return visit(game.table, game.library, page)

    yield watch
    done.set()
    for loop in loops:
        loop.join()


def test_a_device_is_paired_by_a_typed_code(person, visit, table, library, access, monkeypatch):
    monkeypatch.setattr(Access, "needs_pairing", True)  # As on a network, but without listening on one.
    visit(table, library)
    person.fill("[name=code]", access.devices.new_code("player", 600))
    person.tap("#pair button", "Pair")
    person.find("[data-new-game]")
    person.driver.delete_all_cookies()


def test_a_race_is_announced_shown_and_decided_otherwise(person, evening, watch):
    watch(game := played(evening(), "7H", "8C"))
    person.sees("document.getElementById('picture').naturalWidth")
    person.tap("#sound")
    person.find("#sound[aria-pressed=true]")
    game.press(SOUTH, after=0.5)
    game.press(NORTH, after=0.5125)
    person.tap("#call a", "12.5 ms")
    person.find("dialog .verdict", "slapped first by 12.5 ms")
    person.sees("document.querySelector('dialog .frames img').naturalWidth")
    person.tap("dialog summary", "Decide it otherwise")
    person.tap("dialog button", "Give north the race")
    person.find("#call .who", "north")


def test_a_game_is_started_paused_and_followed_on_the_other_screens(person, evening, watch):
    address = watch(game := evening())
    person.tap("[data-new-game]")
    person.fill("#new-game [name=north]", "Åsa")
    person.tap("#new-game button", "Start")
    person.find("main", "Åsa")
    person.tap("[data-control=pause]")
    person.find("#call", "Paused")
    for page in ("table", "screen"):
        person.driver.get(address + page)
        person.find(".call", "Paused")
    game.table.control("resume")
    person.sees("!document.body.innerText.includes('Paused')")


def test_a_call_is_made_in_bridge(person, evening, watch):
    watch(game := evening(game="bridge"))
    person.tap("main button", "Pass")
    person.until(lambda: game.archive.games() and "call" in [move.event for move in game.archive.moves(1)])


def test_the_video_lands_on_each_rulings_own_frame_and_plays_on(person, visit, table, library, store, script, film):
    times, frames = irregular(0.517, 130), [17, 30, 31, 89, 111]
    game = script().flip(0.6, "2H", "8C")
    for frame, card in zip(frames, ["3H", "4H", "5H", "6H", "7H"], strict=True):
        game.play(times[frame], "north", "north", card)
    film(game := store(game), times)
    visit(table, library, f"games/{game.id}")
    person.sees("document.querySelector('video').readyState >= 2")
    steps = [("frameOn", 112), ("previous", 111), ("frameBack", 110)]
    for button, frame in [*(("next", frame) for frame in frames), *steps]:
        person.tap(f"button[data-do={button}]")
        person.until(lambda frame=frame: frame_shown(person) == frame, f"frame {frame}")
    person.tap("#play")
    person.sees(f"location.search === '?t={times[-1]:.3f}'")


def frame_shown(person):
    return person.driver.execute_async_script(f"({FRAME_SHOWN})().then(arguments[0])")


def test_a_film_is_uploaded_and_refereed(person, evening, watch, photo, tmp_path):
    with VideoWriter(path := tmp_path / "film.mp4", 960, 540, 10) as video:
        pictures = [(photo(*cards, size=(960, 540), length=105), seconds) for cards, seconds in scenes("7H", "8C")]
        for n, pixels in enumerate(pixels for pixels, seconds in pictures for _ in range(round(seconds * 10))):
            video.write(Frame(pixels, n / 10))
    watch(evening(), "upload")
    person.find("[name=video]").send_keys(str(path))
    person.tap("button", "Upload and referee")
    person.find("#rulings li", "8 on 7")
    person.sees("document.querySelector('video').videoWidth === 960")
