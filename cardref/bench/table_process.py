"""`cardref run` as a process of its own, without a camera, used through its API as a script would."""

import json
import subprocess
import sys
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Self

from pydantic import JsonValue

from cardref.bench.mosquitto import free_port, wait_for_port
from dashboard.access.devices import Devices
from referee.fields import Json

_STARTS_WITHIN_S, _ANSWERS_WITHIN_S = 90, 30


class TableProcess:
    """`settings` are lines of its settings file. What it prints goes to `log` in its data folder."""

    def __init__(self, data: Path, settings: str = "") -> None:
        data.mkdir(parents=True, exist_ok=True)
        self.data, self.port, self._token = data, free_port(), Devices(data).add("script", "player")
        no_camera = json.dumps(str(data / "no-camera"))
        (data / "settings.toml").write_text(f"[camera]\nsource = {no_camera}\n{settings}\n")
        self.start()

    def start(self) -> None:
        """It does not wait, so that several can start at once."""
        options = {
            "--host": "127.0.0.1",
            "--port": self.port,
            "--https-port": 0,
            "--data": self.data,
            "--settings": self._settings,
        }
        command = [sys.executable, "-m", "cardref", "run", "--keep-waiting", *(f"{k}={v}" for k, v in options.items())]
        with (self.data / "log").open("ab") as log:
            self._process, self._listens = subprocess.Popen(command, stdout=log, stderr=log), False

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def open(self, path: str, body: Json | None = None) -> HTTPResponse:
        """A POST if there is a body."""
        if not self._listens:
            wait_for_port(self.port, self._process, _STARTS_WITHIN_S)
            self._listens = True
        connection = HTTPConnection("127.0.0.1", self.port, timeout=_ANSWERS_WITHIN_S)
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json", "Connection": "close"}
        connection.request("POST" if body else "GET", path, json.dumps(body) if body else None, headers)
        if (response := connection.getresponse()).status >= 400:
            raise OSError(f"{path} answered {response.status}: {response.read().decode()}")
        return response

    def api(self, route: str, body: Json | None = None) -> dict[str, JsonValue]:
        with self.open(f"/api/v1/{route}", body) as response:
            return dict(json.load(response))

    @property
    def _settings(self) -> Path:
        return self.data / "settings.toml"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
