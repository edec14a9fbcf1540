"""Opens the dashboard on the computer that serves it."""

import os
import sys
import webbrowser
from threading import Thread

import click

from cardref.cli.common import tell
from dashboard.access.addresses import url
from dashboard.access.guard import Access
from referee.archive import ArchiveError

_CODE_LASTS_S = 300
_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def _somebody_is_at_the_screen() -> bool:
    """With no desktop, Linux would start a text browser in the terminal."""
    has_a_desktop = sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    return has_a_desktop and sys.stderr.isatty() and "SSH_CONNECTION" not in os.environ


browser_option = click.option(
    "--browser/--no-browser",
    default=lambda: _somebody_is_at_the_screen(),
    help="Open the dashboard on this computer, paired.  [default: when typed at a desktop]",
)


def open_browser(access: Access, port: int, page: str = "") -> None:
    """At loopback, where a browser gives a page its gamepads and a wake lock with no certificate."""
    address = url(_LOOPBACK.get(access.host, access.host), port)
    try:
        code = access.devices.new_code("player", _CODE_LASTS_S) if access.needs_pairing else None
    except ArchiveError:  # The invitation has said why. A browser that was paired before still gets in.
        code = None
    link = f"{address}pair/here/{page}#{code}" if code else f"{address}{page}"

    def launch() -> None:
        if not webbrowser.open(link):
            tell(f"No browser could be started. Open {address} in one.")

    Thread(target=launch, name="browser", daemon=True).start()  # Some browsers return only when they are closed.
