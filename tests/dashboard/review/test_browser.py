import re
from dataclasses import replace
from itertools import accumulate
from random import Random

import pytest
from playwright.sync_api import expect

from dashboard.app import serving
from referee.piles.moves import PickUp

# Reads the number that the `film` fixture draws on each frame, in bars.
FRAME_SHOWN = """async () => {
  const video = document.querySelector("video");
  while (video.seeking || video.readyState < 2) await new Promise((resolve) => setTimeout(resolve, 5));
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight).getContext("2d");
  canvas.drawImage(video, 0, 0);
  const lit = (bit) => canvas.getImageData(16 * bit + 8, 16, 1, 1).data[0] > 128;
  return [...Array(12).keys()].reduce((number, bit) => number + (lit(bit) << bit), 0);
}"""


@pytest.fixture
def visit(phone, table, library, access):
    with serving(table, library, access, 0) as port:

        def visit(address):
            phone.goto(f"http://127.0.0.1:{port}{address}")
            if re.match(r"/games/\d", address):
                expect(phone.locator("#clock")).not_to_be_empty()

        yield visit
        phone.goto("about:blank")


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def fits_the_phone(page):
    return page.evaluate(
        "() => [...document.querySelectorAll('html, dialog[open]')].every((e) => e.scrollWidth <= 360)"
    )


def irregular(since, count):
    random = Random(count)
    return [
        round(t, 6) for t in accumulate([since, *(random.choice([0.008, 0.033, 0.034, 0.3]) for _ in range(count))])
    ]


@pytest.mark.parametrize(
    "segments",
    [[[round(0.5 + n / 30, 6) for n in range(200)]], [irregular(0.517, 70), irregular(20.003, 60)]],
    ids=["steady", "irregular, in two segments"],
)
def test_jumping_to_a_ruling_lands_on_its_own_frame(phone, visit, store, script, film, segments):
    times = [t for segment in segments for t in segment]
    game, frames = script().flip(0.6, "2H", "8C"), [17, 30, 31, 60, 89, 111]
    for frame, card in zip(frames, ["3H", "4H", "5H", "6H", "7H", "8H"], strict=True):
        # The card is seen in a frame that the recording dropped, or in one that it kept.
        game.play(round(times[frame] - (0.004 if frame % 2 else -0.000002), 6), "north", "north", card)
    game = store(game.slap(round(times[120] + 0.005, 6), "south"))
    film(game, *segments)
    visit(f"/games/{game.id}")
    for frame in [*frames, 120]:
        tap(phone, "Next ruling")
        assert phone.evaluate(FRAME_SHOWN) == frame
    for key, frame in [("p", 111), ("ArrowRight", 112), ("ArrowRight", 113), ("p", 111), ("ArrowLeft", 110)]:
        phone.keyboard.press(key)
        assert phone.evaluate(FRAME_SHOWN) == frame
    phone.locator("#rulings .jump").nth(2).click()
    assert phone.evaluate(FRAME_SHOWN) == 31
    expect(phone.locator("#readings .seen text")).to_contain_text(["8♣"])
    expect(phone.locator("#sides a.card")).to_have_text(["5♥", "8♣"])
    phone.wait_for_url(f"**?t={times[31]:.3f}")
    phone.reload()
    assert phone.evaluate(FRAME_SHOWN) == 31


def test_a_game_plays_through_its_segments_and_the_gap_between_them(phone, visit, store, race, film):
    film(game := store(race), [1.0, 1.1, 1.2], [2.2, 2.3, 2.4, 2.5])
    visit(f"/games/{game.id}?t=1.9")
    expect(phone.get_by_text("No video of this moment")).to_be_visible()
    phone.keyboard.press("s")
    expect(phone.locator("video")).to_have_js_property("playbackRate", 0.5)
    phone.locator("#slider").press("Home")
    phone.keyboard.press("Space")
    phone.wait_for_url("**?t=2.500")
    expect(phone.locator("#current")).to_contain_text("Bo slapped first")
    assert (phone.evaluate(FRAME_SHOWN), fits_the_phone(phone)) == (6, True)


def test_slaps_are_marked_in_a_filmed_game_and_a_missed_play_is_added(phone, visit, store, script):
    game = script(("W" * 30, "Bo"), filmed=True).flip(1, "7H", "6C").play(2, "north", "south", "7S")
    visit(f"/games/{store(game.then(PickUp(t=5))).id}?t=2.4")
    tap(phone, "Bo slaps here")
    expect(phone.locator("#current")).to_contain_text("Only Bo slapped")
    tap(phone, "One frame on")
    phone.keyboard.press("a")
    expect(phone.locator("#current")).to_contain_text(re.compile(r"by 100.0 ms.*Announced: Unsure", re.DOTALL))
    phone.keyboard.press("e")
    expect(phone.locator("#timing")).to_contain_text("not exact")
    assert fits_the_phone(phone)

    visit("/games/1?t=1.5")
    tap(phone, "Add something missed here")
    for group, choice in [("Rank", "5"), ("Suit", "Hearts"), ("Played by", "Bo"), ("On the pile of", "Bo")]:
        phone.get_by_role("group", name=group, exact=True).get_by_label(choice).check()
    phone.get_by_role("group", name="beneath").get_by_label("Clubs").check()
    tap(phone, "Add the play")
    expect(phone.locator("#rulings li")).to_contain_text(["Added by a correction", "Sent back"])
    phone.locator("#corrections li", has_text="Bo played 5♣ 5♥").get_by_role("button", name="Undo").click()
    expect(phone.locator("#rulings li").first).to_contain_text("7 on 6")


def test_a_key_still_slaps_while_somebody_reads_the_evidence(phone, visit, store, script, table):
    game = script(("north", "south")).flip(1, "7H", "6C").play(2, "north", "south", "7S")
    table.rig, table.game = replace(table.rig, keys=True), store(game).id
    table.take(*game.moves)
    visit("/")
    phone.locator("#rulings a").press("Enter")
    expect(phone.get_by_role("dialog")).to_contain_text("7 on 6")
    with phone.expect_response("**/presses"):
        phone.keyboard.press("l")
    assert [key[0] for key in table.asked_for] == ["south"]


def test_a_game_is_starred_and_is_deleted_only_once_confirmed(phone, visit, store, race):
    store(race)
    visit("/games")
    tap(phone, "Star")
    expect(phone.get_by_role("button", name="Star", pressed=True)).to_be_visible()
    tap(phone, "Delete")
    tap(phone, "Cancel")
    phone.reload()
    expect(phone.get_by_role("button", name="Star", pressed=True)).to_be_visible()
    tap(phone, "Delete")
    tap(phone.get_by_role("dialog"), "Delete")
    expect(phone.get_by_text("No games yet")).to_be_visible()
