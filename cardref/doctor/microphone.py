"""If the microphone is turned on: does it give sound, and is the call recognised?"""

import time
from collections.abc import Callable
from contextlib import closing

import numpy as np

from cardref.doctor.finding import Finding
from cardref.hearing.races import SILENT, is_silent
from cardref.hearing.recogniser import Recogniser
from cardref.setup.settings import RecordingSettings
from hardware.sound.microphone import Microphone
from vision.errors import VisionError

_LISTEN_S, _OPENS_WITHIN_S, _ARRIVES_WITHIN_S = 4.0, 10.0, 0.5


def check_microphone(settings: RecordingSettings, tell: Callable[[str], None]) -> Finding:
    if not settings.sound:
        return Finding("microphone", None, "It is turned off, and was not opened.")
    with closing(Microphone(settings.microphone)) as microphone:
        give_up = time.monotonic() + _OPENS_WITHIN_S
        while not (microphone.name or microphone.problem) and time.monotonic() < give_up:
            time.sleep(0.05)
        if not (name := microphone.name):
            return Finding("microphone", False, str(microphone.problem or "It does not open. Plug it in again."))
        tell(f"Listening for {_LISTEN_S:.0f} s. Make the call, as you would in a race.")
        since = time.monotonic()
        time.sleep(_LISTEN_S + _ARRIVES_WITHIN_S)
        sound = microphone.between(since, since + _LISTEN_S)
    if not sound:
        return Finding("microphone", False, f"The sound from {name} breaks off. Try another USB socket.")
    if is_silent(sound):
        return Finding("microphone", False, f"{name}: {SILENT}")
    try:
        calls = len(Recogniser().calls(sound))
    except VisionError as error:
        return Finding("microphone", False, f"{error}. Install cardref again.")
    peak_db = round(20 * float(np.log10(np.abs(sound.samples).max())))
    heard = "The call was heard." if calls else "No call was heard; if you made one, move the microphone nearer."
    figures = {"peak_db": float(peak_db), "calls": calls}
    return Finding("microphone", True, f"{name} gives sound that peaks at {peak_db} dB. {heard}", figures)
