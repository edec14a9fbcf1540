"""The manual's pictures of a phone becoming the camera: Chromium, with a simulated table as its camera."""

import re
from contextlib import suppress
from fractions import Fraction
from io import BytesIO
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps
from playwright.sync_api import Error, Locator, Page, expect, sync_playwright

from cardref.sim.rig import SimulatedTable
from tests.filmed.fake_camera import chromium_filming, write_y4m
from tests.filmed.running import paired, running, tap

FOLDER = Path(__file__).parent / "pictures"
PHONE = {"width": 390, "height": 700}


def shot(page: Page | Locator) -> Image.Image:
    return ImageOps.expand(Image.open(BytesIO(page.screenshot())).convert("RGB"), 4, "#858f85")


def save(name: str, *shots: Image.Image) -> None:
    sheet = Image.new("RGB", (sum(each.width + 16 for each in shots) - 16, shots[0].height), "white")
    for place, each in enumerate(shots):
        sheet.paste(each, (place * (each.width + 16), 0))
    sheet.save(FOLDER / f"{name}.webp", quality=70)


def main() -> None:
    expect.set_options(timeout=60_000)
    with TemporaryDirectory() as name, sync_playwright() as playwright, SimulatedTable(0, headless=True) as simulated:
        simulated.lay_out()
        write_y4m(film := Path(name) / "film.y4m", (each.pixels for each in islice(simulated.frames(), 5)), Fraction(5))
        chromium = chromium_filming(playwright.chromium, film)
        with running(Path(name)) as table:
            laptop, phone = paired(chromium, table), chromium.new_page(viewport=PHONE, permissions=["camera"])
            laptop.set_viewport_size({"width": 800, "height": 1000})
            tap(laptop, "Start the set-up")
            code = laptop.get_by_label("A phone", exact=True).locator(".code").inner_text()
            save("cameras", shot(laptop.locator("#camera-choice")))
            laptop.close()
            phone.goto(f"{table.address}pair/camera#{code}")
            shots = [shot(phone)]
            with suppress(Error):  # Playwright takes the warning for a failure.
                phone.get_by_role("link", name="Continue").click()
            expect(phone.locator("#details-button")).to_be_visible()
            shots.append(shot(phone))
            phone.locator("#details-button").click()
            phone.wait_for_timeout(1000)
            save("phone-warning", *shots, shot(phone))
            phone.locator("#proceed-link").click()
            tap(phone, "Pair")
            tap(phone, "Use this phone")
            expect(phone.locator("#rate")).to_have_text(re.compile("[1-9]"))
            save("phone-camera", shot(phone))
            chromium.close()


if __name__ == "__main__":
    main()
