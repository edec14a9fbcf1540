"""A Mosquitto of one's own, on this computer only."""

import getpass
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path
from typing import Self

_STARTS_WITHIN_S = 20


def program() -> str | None:
    """Debian keeps it where an ordinary user's PATH does not look."""
    return shutil.which("mosquitto", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Mosquitto:
    """`settings` are lines of its configuration. It keeps nothing from one start to the next."""

    def __init__(self, folder: Path, settings: str = "allow_anonymous true") -> None:
        self.port, self._file = free_port(), folder / "mosquitto.conf"
        self._file.write_text(f"user {getpass.getuser()}\nlistener {self.port} 127.0.0.1\n{settings}\n")
        self.start()

    def start(self) -> None:
        if not (mosquitto := program()):
            raise OSError("Mosquitto is not installed. On Debian and on a Pi: sudo apt install mosquitto")
        self._process = subprocess.Popen([mosquitto, "-c", self._file], stderr=subprocess.DEVNULL)
        wait_for_port(self.port, self._process)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


def wait_for_port(port: int, process: "subprocess.Popen[bytes]", within_s: float = _STARTS_WITHIN_S) -> None:
    until = time.monotonic() + within_s
    while process.poll() is None and time.monotonic() < until:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    process.kill()
    raise OSError(f"{process.args!r} did not begin to listen on port {port}")
