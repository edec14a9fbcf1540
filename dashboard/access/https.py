"""HTTPS beside the plain port. A browser gives a page its camera and a wake lock only there."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from flask import Flask, current_app, request

from dashboard.access.addresses import url
from dashboard.access.certificate import tls_context
from dashboard.web.server import listening

_PORT = "CARDREF_HTTPS_PORT"


def port_beside(plain: int) -> int:
    """443 for 80, and 8443 for 8000. Where the system is to pick the one, it picks the other too."""
    return 443 if plain == 80 else plain + 443 if 0 < plain <= 65535 - 443 else 0


class Https:
    """Once it is `serving`, `port` is the one that it got, or `problem` says why it got none."""

    def __init__(self, folder: Path, port: int) -> None:
        self._folder, self.port = folder, port
        self.problem: str | None = None

    @contextmanager
    def serving(self, app: Flask, host: str) -> Iterator[None]:
        """A full disk or a taken port stops no game."""
        with ExitStack() as stack:
            try:
                context = tls_context(self._folder)
            except OSError as error:
                self.problem = f"its certificate cannot be kept in {self._folder}: {error.strerror}"
            else:
                try:
                    self.port = app.config[_PORT] = stack.enter_context(listening(app, host, self.port, context))
                except OSError:
                    self.problem = f"port {self.port} cannot be had; try another --https-port"
            yield


def secure_address() -> str | None:
    """The table over HTTPS, by the name that this request used."""
    port = current_app.config.get(_PORT)
    return url(urlsplit(request.host_url).hostname or "", port, "https") if port else None
