"""A laptop or a tablet is the buttons, in front of the live loop."""

import time

import pytest
from playwright.sync_api import expect

from cardref.setup.settings import CameraSettings, Settings
from dashboard.app import serving

# No browser can be given a gamepad from outside, so these stand where its own would.
PADS = """
const pads = [];
navigator.getGamepads = () => pads;
const tell = (name, gamepad) => dispatchEvent(Object.assign(new Event(name), { gamepad }));
window.plug = (index) =>
  tell("gamepadconnected", (pads[index] = { id: "Arcade", index, timestamp: 0, buttons: [{ pressed: false }] }));
window.unplug = (index) => tell("gamepaddisconnected", pads.splice(index, 1, null)[0]);
window.slap = async (index) => {
  for (const pressed of [true, false]) {
    Object.assign(pads[index], { buttons: [{ pressed }], timestamp: performance.now() });
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
};
"""


@pytest.fixture
def laptop(evening, access, phone):
    table = evening(Settings(camera=CameraSettings(source="none")), plugged_in=False)
    table.problem = "No camera is chosen."
    table.wait(5, fps=1)
    with serving(table.table, table.library, access, 0) as port:
        table.visit = lambda path: phone.goto(f"http://127.0.0.1:{port}{path}")
        table.shows = lambda text: table.until(phone.get_by_text(text).first.is_visible)
        yield table
        phone.goto("about:blank")


def test_the_halves_of_the_table_view_slap_even_just_after_a_tap_and_a_tap_keeps_the_score(laptop, phone):
    def touch(*seats, apart_s):
        boxes = [phone.locator(f".{seat} .glance").bounding_box() for seat in seats]
        points, now = [{"id": n, "x": box["x"] + 90, "y": box["y"] + 40} for n, box in enumerate(boxes)], time.time()
        for n in range(len(points)):
            stamp = now - 0.2 + n * apart_s
            screen.send(
                "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": points[: n + 1], "timestamp": stamp}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    laptop.visit("/table")
    screen = phone.context.new_cdp_session(phone)
    expect(phone.locator(".north .glance")).to_contain_text("Slap your half")
    phone.evaluate("() => document.body.style.pointerEvents = 'none'")  # As for a moment after any tap.
    with phone.expect_response(lambda answer: '"north"' in (answer.request.post_data or "")):
        touch("south", "north", apart_s=0.06)
    phone.evaluate("() => document.body.style.pointerEvents = ''")
    laptop.until(lambda: laptop.rulings)
    assert (laptop.calls, laptop.rulings[0].margin_ms) == ([("stress", "south")], pytest.approx(60, abs=1))
    phone.locator(".north").get_by_role("button", name="I won").tap()
    laptop.shows("Next game")
    expect(phone.locator("#score-north .count")).to_have_text("1 win")
    assert laptop.calls == [("stress", "south"), ("win", "north")]


def test_a_key_and_a_gamepad_are_found_by_pressing_and_an_unplugged_pad_gets_one_line(laptop, phone):
    def tap(name, then):
        phone.get_by_role("button", name=name).click()
        laptop.shows(then)

    phone.add_init_script(PADS)
    laptop.visit("/setup")
    tap("Start the set-up", "Go on without a picture")
    tap("Go on without a picture", "North, press your button")
    phone.keyboard.press("Space")
    laptop.shows("North's button: the key SPACE")
    phone.evaluate("() => { plug(0); plug(1); return slap(1) }")
    laptop.shows("South's button: number 0 on Arcade (2)")
    tap("There is no table button", "Start playing")
    phone.get_by_role("button", name="Start playing").click()
    laptop.shows("Slap with a key")
    phone.evaluate("() => { plug(0); plug(1); unplug(0); return slap(1) }")
    phone.keyboard.press("a")
    laptop.until(lambda: laptop.rulings)
    phone.evaluate("() => unplug(1)")
    expect(phone.get_by_role("alert")).to_have_text(
        "The gamepad is unplugged: plug it in, and press one of its buttons."
    )
    laptop.wait(4)
    phone.keyboard.press("Space")
    laptop.until(lambda: laptop.rulings[1:])
    assert laptop.calls == [("stress", "south"), ("unsure", None)]
