"""How many frames a second does this machine hold with everything on?"""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from cardref.doctor.finding import Finding
from cardref.games.families import ADAPTERS
from cardref.live.adapter import Viewpoint
from cardref.live.game import LiveGame
from cardref.live.preview import Preview
from cardref.setup.settings import RecordingSettings, Settings
from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.recording.recorder import Recorder
from hardware.video.file import VideoFile
from referee.games import DEFAULT, GAMES
from vision.eyes import Eyes

FILM = Path(__file__).with_name("game.mp4")

_LONGEST_S, _FRAMES_TO_A_PICTURE = 20.0, 3
_RATES = (60, 30, 20, 15)
_HEADROOM = 1.25  # For the dashboard, and for bursts.


def check_pace(eyes: Eyes, settings: Settings) -> Finding:
    held, asked = frames_a_second(eyes), settings.camera.fps
    fits = next((rate for rate in _RATES if rate * _HEADROOM <= held), None)
    fact = f"With everything on, this machine holds about {held:.0f} frames a second of a simulated game."
    if not fits:
        advice = f"Play needs {_RATES[-1]}: close other programs, cool the machine, or use a faster one."
    elif fits < asked:
        advice = f"Set fps = {fits} under [camera]."
    else:
        advice = f"If the camera can, fps = {fits} under [camera] times the cards more finely." if fits > asked else ""
    return Finding(
        "pace", bool(fits and fits >= asked), f"{fact} {advice}".strip(), {"frames_a_second": round(held, 1)}
    )


def frames_a_second(eyes: Eyes) -> float:
    """The refereeing has one core to itself at best, and shares them all with the decoding, video and pictures."""
    kind, preview, loop_s, frames = GAMES[DEFAULT], Preview(), 0.0, 0
    start = ADAPTERS[kind.family].under(Settings().rules, kind().start)
    with (
        TemporaryDirectory() as scratch,
        ArchiveWriter(Path(scratch), patient=False) as writer,
        Recorder(Path(scratch), RecordingSettings(), patient=True) as recorder,
        VideoFile(FILM) as film,
    ):
        game = LiveGame(start, writer, Viewpoint(eyes, "left"), 0, recorder)
        began, spent_before_s = time.monotonic(), time.process_time()
        for frames, frame in enumerate(film.frames(), 1):
            before_s = time.thread_time()
            game.step(frame, (), frame.t)
            loop_s += time.thread_time() - before_s
            if frames % _FRAMES_TO_A_PICTURE == 0:
                preview.show(game.adapter.picture(frame.picture, marked=True))
                preview.jpeg()
            if time.monotonic() > began + _LONGEST_S:
                break
        spent_s = time.process_time() - spent_before_s
    return frames / max(loop_s, spent_s / (os.cpu_count() or 1))
