import time
from dataclasses import fields, replace
from fractions import Fraction

import numpy as np
import pytest
from playwright.sync_api import expect

from dashboard.access.guard import SECURE_COOKIE, Access
from dashboard.access.https import Https
from dashboard.app import serving
from dashboard.setup.view import SetupView
from tests.filmed.fake_camera import chromium_filming, write_y4m
from tests.filmed.running import tap

HIDE = "hidden => Object.defineProperty(document, 'hidden', { value: hidden, configurable: true })"


@pytest.fixture
def filming(browser, tmp_path):
    """A phone held upright, whose picture is white at the top."""
    pictures = [np.full((480, 320, 3), 40 + 5 * n, np.uint8) for n in range(8)]
    for pixels in pictures:
        pixels[:100] = 255
    write_y4m(tmp_path / "film.y4m", pictures, Fraction(10))
    chromium = chromium_filming(browser.browser_type, tmp_path / "film.y4m")
    yield chromium.new_context(viewport={"width": 360, "height": 740}, ignore_https_errors=True).new_page()
    chromium.close()


def test_a_phone_goes_from_the_set_ups_code_to_being_the_camera_and_comes_back_after_a_call(
    filming, table, library, access, cameras, tmp_path, monkeypatch
):
    def until(condition):
        while not condition():
            phone.wait_for_timeout(50)

    monkeypatch.setattr(Access, "needs_pairing", True)  # As on a network, but without listening on one.
    table.rig = replace(
        table.rig, setup=SetupView(**{each.name: () for each in fields(SetupView)} | {"step": "camera"})
    )
    phone, errors = filming, []
    phone.on("pageerror", errors.append)
    with serving(table, library, access, 0, cameras, Https(tmp_path, 0)) as port:
        phone.goto(f"http://127.0.0.1:{port}/pair/camera#{access.devices.new_code('player', 600)}")
        expect(phone.locator("details[open]")).to_contain_text("Advanced")
        phone.get_by_role("link", name="Continue").click()
        tap(phone, "Pair")

        tap(phone, "Use this phone")
        expect(phone.get_by_text("The camera was refused")).to_be_visible()
        assert SECURE_COOKIE in [cookie["name"] for cookie in phone.context.cookies()]
        phone.context.grant_permissions(["camera"])
        began = time.monotonic()
        tap(phone, "Use this phone")
        expect(phone.get_by_text("This phone is the camera")).to_be_visible()
        until(lambda: cameras.seen)
        frame = cameras.seen[-1]
        assert began < frame.t < time.monotonic()
        assert frame.pixels.shape[1] > frame.pixels.shape[0]
        assert frame.pixels[:, :20].mean() > 240 > frame.pixels[:, -20:].mean()
        assert phone.evaluate("() => document.documentElement.scrollWidth") == 360

        phone.evaluate(HIDE, True)
        until(lambda: "The phone is sending no pictures" in str(cameras.problem))
        phone.evaluate("() => document.getElementById('view').srcObject.getTracks()[0].stop()")
        phone.evaluate(HIDE, False)
        until(lambda: not cameras.problem)

        laptop = phone.context.new_page()
        laptop.goto(phone.url.replace("/camera", "/setup"))
        expect(laptop.get_by_label("A phone", exact=True).locator("img")).to_have_js_property("naturalWidth", 480)
        laptop.get_by_label("No camera").get_by_role("button").click()
        expect(phone.get_by_text("Another camera is chosen")).to_be_visible()
        phone.context.close()
    assert errors == []
