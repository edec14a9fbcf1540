"""`cardref run` from a fresh data folder, and a device paired with it."""

import re
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

from dashboard.access.devices import Devices

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


@contextmanager
def running(tmp_path):
    data, log = tmp_path / "data", tmp_path / "turns.jsonl"
    (tmp_path / "settings.toml").write_text('[camera]\nsource = "none"')  # The machine's own webcam is left alone.
    options = [
        "--host",
        "127.0.0.1",
        "--port",
        "0",
        "--no-browser",
        "--data",
        data,
        "--settings",
        tmp_path / "settings.toml",
    ]
    command = [sys.executable, "-m", "tests.filmed.timed_run", log, "run", *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[1] for line in process.stderr if (found := re.search(r"is at (http\S+)", line)))
            with log.open() as turns:
                yield SimpleNamespace(address=address, data=data, log=turns)
        finally:
            process.terminate()
        assert ("Traceback" not in process.stderr.read(), process.wait(60)) == (True, 0)


def paired(browser, table):
    page = browser.new_context(**PHONE).new_page()
    page.set_default_timeout(120_000)
    page.goto(f"{table.address}pair#{Devices(table.data).new_code('player', 600)}")
    tap(page, "Pair")
    page.wait_for_url(table.address)
    page.goto(f"{table.address}setup")
    return page


def tap(page, name):
    button = page.get_by_role("button", name=re.compile(f"^{name}")).first
    button.wait_for()
    page.wait_for_load_state()  # A button shows before its script has come.
    button.click()
