"""Takes the screenshots and the animation in docs/pictures, for `make pictures`.

The table is the demo's. Its loop is turned from here, so that every run catches the same moments.
"""

import io
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from cardref.importing.uploads import Uploads
from cardref.live.loop import Loop
from cardref.live.panel import Panel
from cardref.live.remote import Remote
from cardref.live.rig import Rig
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import Settings, Setup
from cardref.sim.rig import FPS, SimulatedTable, with_a_table_button
from cardref.sim.variety import conditions_for
from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.library import GameLibrary
from cardref.storage.recording.recorder import Recorder
from cardref.storage.recovery import Recovered
from dashboard.access.devices import Devices
from dashboard.access.guard import Access
from dashboard.app import serving
from hardware.cameras.feed import SimulatedFeed
from referee.games import DEFAULT, GAMES
from vision.eyes import Eyes

FOLDER = Path(__file__).parent / "pictures"
SEED = 9  # Its game of Stress has a race after three plays.
FILM_FROM_S, FILM_S, FILM_FPS = 6.0, 4.4, 10
PHONE, TABLET, LAPTOP, TELEVISION = (390, 780), (768, 1024), (1100, 760), (1280, 720)


class Demo:
    def __init__(self, stack: ExitStack, browser: Browser, kind: str) -> None:
        data, settings = Path(stack.enter_context(TemporaryDirectory())), with_a_table_button(Settings())
        table = stack.enter_context(SimulatedTable(SEED, headless=True, conditions=partial(conditions_for, kind, SEED)))
        runtime = RuntimeSettings(settings, Setup(deck=""), data)
        writer = stack.enter_context(ArchiveWriter(data, patient=True))
        recorder = stack.enter_context(Recorder(data, settings.recording, patient=True))
        panel = stack.enter_context(Panel(lambda: nullcontext(table.pins), runtime.wiring))
        rig = Rig(SimulatedFeed(table, paced=False), panel, table.clock, None, table)
        self.loop = Loop(rig, writer, recorder, Eyes(), runtime, Recovered())
        stack.callback(self.loop.stop)
        self.remote, self._frames, self._browser = Remote(self.loop), table.frames(), browser
        library = GameLibrary(self.remote, writer, stack.enter_context(Uploads(runtime, under_way=lambda: False)))
        access = Access(Devices(data), "127.0.0.1", self.remote.button_pairing)
        self._port = stack.enter_context(serving(self.remote, library, access, 0))

    def play(self, seconds: float) -> None:
        for frame in islice(self._frames, round(seconds * FPS)):
            self.loop.step(frame)

    def play_until(self, condition: Callable[[], object], most_s: int = 20) -> None:
        for _ in range(most_s * 5):
            if condition():
                return
            self.play(0.2)
        raise SystemExit("The demo never came to the moment for a picture. Choose another SEED.")

    def ruled(self, ruling: str) -> int:
        return sum(each.ruling == ruling for each in self.remote.view().rulings)

    @contextmanager
    def page(self, path: str, size: tuple[int, int]) -> Iterator[Page]:
        viewport, scale = {"width": size[0], "height": size[1]}, 1.5 if size[0] == PHONE[0] else 1
        with self._browser.new_page(
            viewport=viewport, device_scale_factor=scale, locale="en-GB", reduced_motion="reduce"
        ) as page:
            page.goto(f"http://127.0.0.1:{self._port}{path}")
            yield page

    def shoot(self, name: str, path: str, size: tuple[int, int] = PHONE) -> None:
        with self.page(path, size) as page:
            save(name, page)


def screenshot(page: Page) -> Image.Image:
    """The first picture to arrive may have been asked for before the table's last frame."""
    page.evaluate("""async () => {
        const picture = document.getElementById("picture");
        for (let n = 0; picture && n < 2; n++) await new Promise((next) => (picture.onload = picture.onerror = next));
    }""")
    return Image.open(io.BytesIO(page.screenshot(type="jpeg", quality=95)))


def save(name: str, page: Page) -> None:
    page.wait_for_timeout(1000)
    screenshot(page).save(FOLDER / f"{name}.webp", quality=70)
    print(name)


def film(demo: Demo) -> None:
    demo.play(FILM_FROM_S)
    stills = []
    with demo.page("/screen", TELEVISION) as page:
        for _ in range(round(FILM_S * FILM_FPS)):
            demo.play(1 / FILM_FPS)
            stills.append(screenshot(page).resize((640, 360), Image.Resampling.LANCZOS))
        if not demo.ruled("stress"):
            raise SystemExit("The animation has no race. Choose another SEED or FILM_FROM_S.")
        save("big-screen", page)
    durations_ms = [1000 // FILM_FPS] * (len(stills) - 1) + [2000]
    stills[0].save(
        FOLDER / "demo.webp", save_all=True, append_images=stills[1:], duration=durations_ms, quality=55, method=6
    )


def stress(demo: Demo) -> None:
    film(demo)
    demo.shoot("table-view", "/table", TABLET)
    demo.shoot("live", "/")
    demo.play(2)
    race = next(each for each in demo.remote.view().rulings if each.ruling == "stress")
    with demo.page("/", PHONE) as page:
        page.locator("#call a").first.click()
        save("evidence", page)
    demo.shoot("game", f"/games/{demo.remote.view().game}?t={race.t - 0.3:.1f}", LAPTOP)


def other_games(demo: Demo) -> None:
    demo.loop.new_game(GAMES["tecken"]().start)
    demo.play_until(lambda: demo.ruled("set"))
    demo.shoot("tecken", "/", LAPTOP)
    demo.loop.new_game(GAMES["bridge"]().start)
    demo.play_until(lambda: demo.ruled("call") > 1)
    demo.shoot("bridge", "/", LAPTOP)


def set_up(demo: Demo) -> None:
    with demo.page("/setup", PHONE) as page:
        page.get_by_role("button", name="Start the set-up").click()

        def found() -> object:
            page.wait_for_timeout(200)  # The cards are read on another thread.
            return (step := demo.remote.view().rig.setup) and step.zones

        demo.play_until(found)
        save("set-up", page)


def club_data(demo: Demo) -> None:
    """The results are entered, since bots take minutes over a game."""
    for pair in ("Alva Bo", "Alva Cleo", "Dan Bo", "Cleo Dan", "Alva Dan", "Bo Cleo", "Cleo Bo", "Dan Alva", "Alva Bo"):
        winner, loser = pair.split()
        demo.loop.new_game(GAMES[DEFAULT].asked_for({"north": winner, "south": loser}))
        demo.loop.enter(demo.loop.game.key, {"event": "decide_game", "at": 0, "player": winner})
    demo.play(0.1)
    demo.shoot("ranking", "/players/ranking", (PHONE[0], 560))
    demo.shoot("backup", "/data?player=Bo", (PHONE[0], 900))


def main() -> None:
    cv2.setNumThreads(1)
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise SystemExit("The pictures need Chromium on the PATH.")
    with sync_playwright() as playwright, ExitStack() as stack:
        browser = stack.enter_context(playwright.chromium.launch(executable_path=chromium))
        demo = Demo(stack, browser, "family")
        stress(demo)
        other_games(demo)
        set_up(Demo(stack, browser, "plain"))
        club_data(Demo(stack, browser, "plain"))


if __name__ == "__main__":
    main()
