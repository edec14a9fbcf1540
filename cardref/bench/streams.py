"""Plays the same stretch of a game unwatched and with a room full of listeners, some of which have stopped reading."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np

from cardref.bench.demo_table import demo_table
from cardref.bench.listeners import Listener
from cardref.importing.uploads import Uploads
from cardref.live.remote import Remote
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import Settings, Setup
from cardref.storage.library import GameLibrary
from dashboard.access.devices import Devices, Role
from dashboard.access.guard import Access
from dashboard.app import serving

CLIENTS, STALLED = 20, 5

_PAGES, _SCRIPTS = ("/events", "/table/events", "/screen/events"), "/api/v1/events"
_ROLES: tuple[Role, ...] = ("player", "spectator")
_WARM_UP_S, _LAST_RULING_S = 1.0, 0.5


@dataclass
class _Run:
    """A ruling's time is when the loop took up the frame in which it was announced."""

    frame_ms: list[float] = field(default_factory=list)
    ruled_at: list[float] = field(default_factory=list)
    arrivals: list[list[float]] = field(default_factory=list)


def time_streams(seed: int, seconds: float, folder: Path) -> dict[str, float | None]:
    alone, followed = _play(seed, seconds, folder / "alone", False), _play(seed, seconds, folder / "followed", True)
    delays = [
        (came - at) * 1000 for each in followed.arrivals for at, came in zip(followed.ruled_at, each, strict=False)
    ]
    alone_ms, followed_ms = float(np.mean(alone.frame_ms)), float(np.mean(followed.frame_ms))
    return {
        "clients": CLIENTS,
        "stalled": STALLED,
        "rulings": len(followed.ruled_at),
        "undelivered": len(followed.ruled_at) * (CLIENTS - STALLED) - len(delays),
        "delivery_ms_median": round(float(np.median(delays)), 1) if delays else None,
        "delivery_ms_p99": round(float(np.percentile(delays, 99)), 1) if delays else None,
        "frame_ms_alone": round(alone_ms, 2),
        "frame_ms_followed": round(followed_ms, 2),
        "slowdown_percent": round(100 * (followed_ms / alone_ms - 1), 1),
    }


def _play(seed: int, seconds: float, folder: Path, followed: bool) -> _Run:
    run, runtime = _Run(), RuntimeSettings(Settings(), Setup(deck=""), folder)
    with ExitStack() as stack, ExitStack() as server:
        loop, rig, writer = stack.enter_context(demo_table(seed, runtime, paced=True))
        table = Remote(loop)
        library = GameLibrary(table, writer, stack.enter_context(Uploads(runtime, under_way=lambda: False)))
        devices = Devices(folder)
        port = server.enter_context(serving(table, library, Access(devices, "127.0.0.1"), 0))
        if followed:
            stack.enter_context(_listening(port, _listeners(devices), run))
        for frame in rig.feed.frames():
            began = time.monotonic()
            run.ruled_at += [began] * len(loop.step(frame))
            if rig.clock() > _WARM_UP_S:
                run.frame_ms.append((time.monotonic() - began) * 1000)
            if rig.clock() > seconds:
                break
        time.sleep(_LAST_RULING_S)
    return run


def _listeners(devices: Devices) -> list[Listener]:
    """Every page in each language and role, which is the most that there can be to render. The rest are scripts."""
    pages = list(product(_PAGES, ("en", "sv"), _ROLES))
    scripts = [(_SCRIPTS, "en", _ROLES[1])] * (CLIENTS - STALLED - len(pages))
    stalled = [(_PAGES[0], "en", _ROLES[0])] * STALLED
    return [
        Listener(
            path=path,
            headers={"Accept-Language": language, "Authorization": f"Bearer {devices.add(f'client {n}', role)}"},
            stalled=n < STALLED,
        )
        for n, (path, language, role) in enumerate([*stalled, *pages, *scripts])
    ]


@contextmanager
def _listening(port: int, listeners: list[Listener], run: _Run) -> Iterator[None]:
    """Leave this after the server has stopped, since that is what ends the listeners."""
    command = [sys.executable, "-m", "cardref.bench.listeners"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        print(json.dumps([port, listeners]), file=process.stdin, flush=True)
        if not process.stdout.readline():
            raise ChildProcessError("The listeners could not connect.")
        yield
        run.arrivals = json.loads(process.stdout.readline())
