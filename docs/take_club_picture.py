"""Takes the picture of a tournament's big screen, for `make pictures`. Its results are typed."""

import io
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from cardref.bench.table_process import TableProcess

NAMES = "Alva, Bo, Cleo, Dan, Elin, Folke, Greta, Hugo"
RESULTS = {"4-0-7": (2, 0), "5-3-4": (1, 2), "6-1-6": (2, 1)}


def main() -> None:
    with TemporaryDirectory() as folder, TableProcess(Path(folder)) as table, sync_playwright() as playwright:
        entries = {"title": "Club evening", "names": NAMES, "form": "knockout", "best_of": 3, "by_lot": False}
        table.api("tournaments", entries)
        for match, games in RESULTS.items():
            table.api("tournaments/current/changes", {"do": "result", "match": match, "games": games})
        table.api("tournaments/current/changes", {"do": "add_table"})
        with playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 720}, color_scheme="dark")
            page.goto(f"http://127.0.0.1:{table.port}/club/screen")
            Image.open(io.BytesIO(page.screenshot())).save(Path(__file__).parent / "pictures/tournament.webp")


if __name__ == "__main__":
    main()
