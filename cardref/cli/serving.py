"""What `run` and `demo` set going: the storage, the dashboard and the loop."""

import re
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
import cv2

from cardref.cli.common import emit_ruling, tell
from cardref.cli.pair import welcome
from cardref.club.club import Club
from cardref.importing.uploads import Uploads
from cardref.lights.broadcaster import Broadcaster
from cardref.live.loop import Loop
from cardref.live.remote import Remote
from cardref.setup.cameras import Cameras
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.settings import RecordingSettings
from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.library import GameLibrary
from cardref.storage.recording.recorder import Recorder
from cardref.storage.recovery import Recovered, in_charge_of
from dashboard.access.addresses import short_name
from dashboard.access.devices import Devices
from dashboard.access.guard import Access
from dashboard.access.https import Https, port_beside
from dashboard.app import serving


@contextmanager
def open_dashboard(
    loop: Loop,
    writer: ArchiveWriter,
    recorder: Recorder,
    runtime: RuntimeSettings,
    host: str,
    port: int,
    https_port: int | None,
    cameras: Cameras | None = None,
) -> Iterator[tuple[Club, Access, int]]:
    with ExitStack() as stack:
        uploads = stack.enter_context(Uploads(runtime, under_way=lambda: recorder.filming))
        table = Remote(loop)
        club = stack.enter_context(Club(table, writer.folder, runtime.settings.mqtt))
        library = GameLibrary(table, writer, uploads, recorder, club)
        stack.enter_context(library.privacy)
        if (broker := runtime.settings.mqtt) and broker.events:
            lights = stack.enter_context(Broadcaster(broker, table, library, writer.folder))
            tell(f"Events go to {lights.topics.event} at {broker.host}:{broker.port}")
        access = Access(Devices(writer.folder), host, table.button_pairing)
        https = Https(writer.folder, port_beside(port) if https_port is None else https_port)
        try:
            port = stack.enter_context(serving(table, library, access, port, cameras, https, club))
        except (OSError, ValueError) as error:
            taken = re.search("in use|WinError 10048", str(error))
            cause = "it is in use" if taken else "it is not this computer's to use"
            raise click.ClickException(
                f"Cannot serve at {host}:{port}: {cause}. Try another --host or --port."
            ) from error
        name = f"{short_name()}.local" if host == "0.0.0.0" else f"[{host}]" if ":" in host else host
        tell(f"The dashboard is at http://{name}:{port}/ (Ctrl+C stops)")
        tell(f"There is no HTTPS: {https.problem}." if https.problem else f"With HTTPS: https://{name}:{https.port}/")
        if access.needs_pairing:
            tell(welcome(access, port))
        yield club, access, port


@contextmanager
def open_storage(
    folder: Path, settings: RecordingSettings, *, patient: bool
) -> Iterator[tuple[ArchiveWriter, Recorder, Recovered]]:
    with in_charge_of(folder) as recovered:
        if recovered.notice:
            tell(f"{recovered.notice.title}: {recovered.notice.text}")
        with ArchiveWriter(folder, patient=patient) as writer, Recorder(folder, settings, patient=patient) as recorder:
            recorder.mend()
            yield writer, recorder, recovered
        for notice in recorder.notices:
            tell(f"{notice.title}: {notice.text}")
        if problem := writer.problem(""):
            tell(f"Not everything was saved: {problem}")


def referee_until_stopped(loop: Loop, as_json: bool) -> None:
    """Print rulings until told to stop. A signal ends the loop between frames, so that the log is left whole."""
    cv2.setNumThreads(1)  # On pictures this small, OpenCV's threads only spin.
    handlers = {number: signal.signal(number, lambda *_: loop.halt()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        for ruling in loop.rulings():
            emit_ruling(ruling, as_json=as_json)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    for ruling in loop.stop():  # Not after a fault, so that the next run takes the game up as after a power cut.
        emit_ruling(ruling, as_json=as_json)
