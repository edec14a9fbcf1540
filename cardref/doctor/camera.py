"""Does the camera keep its frame rate, stamp on the buttons' clock, and expose well?"""

import time
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from cardref.doctor.finding import Finding, judged
from cardref.setup.settings import CameraSettings
from hardware.cameras.frame import Camera, Frame
from hardware.cameras.live import LiveCamera
from hardware.cameras.opening import open_camera
from hardware.cameras.pi import PiCamera
from hardware.computer import is_a_pi
from hardware.errors import HardwareError, NoCameraError
from vision.eyes import Eyes
from vision.recognition.quality import Flaw, flaws

_WATCH_S = 3.0
_LEAST_SHARE_OF_RATE = 0.8
_OLDEST_S = 0.25
_ADVICE = {
    Flaw.DARK: "The picture is too dark: add light, and lay a card face up on the table.",
    Flaw.GLARE: "Part of the picture is burnt out by glare: move or soften the lamp.",
    Flaw.BLURRED: "The picture is blurred: clean the lens and focus it on the table.",
    Flaw.SMALL: "The cards are too small: lower the camera, or use a larger picture.",
}


def check_camera(settings: CameraSettings, eyes: Eyes | None) -> Iterator[Finding]:
    try:
        with open_camera(**settings.model_dump(exclude={"north"})) as camera:
            frame, stamps, ages = _watch(camera)
    except HardwareError as error:
        # A laptop needs no camera of its own.
        needless = settings.source in ("phone", "none") or (settings.source == "auto" and not is_a_pi())
        yield Finding("camera", None if needless and isinstance(error, NoCameraError) else False, str(error))
        return
    height, width = frame.pixels.shape[:2]
    yield Finding("camera", True, f"Pictures of {width}x{height} are arriving.", {"width": width, "height": height})
    yield _rate(stamps, ages, settings.fps)
    yield _stamps(stamps, ages, on_arrival=isinstance(camera, LiveCamera) and camera.stamped_on_arrival)
    yield _exposure(frame, eyes, camera if isinstance(camera, PiCamera) else None, settings.mains_hz)


def _watch(camera: Camera) -> tuple[Frame, list[float], list[float]]:
    """The last frame, by when the exposure has settled, and each frame's stamp and its age on arrival."""
    stamps: list[float] = []
    ages: list[float] = []
    for frame in camera.frames():
        now = time.monotonic()
        stamps.append(frame.t)
        ages.append(now - frame.t)
        if now - (stamps[0] + ages[0]) >= _WATCH_S:
            return frame, stamps, ages
    raise HardwareError(f"The pictures ended within {_WATCH_S:g} s: choose a camera, or a longer video.")


def _rate(stamps: Sequence[float], ages: Sequence[float], wanted: float) -> Finding:
    # By arrival, so that bad stamps cannot flatter it.
    fps = (len(stamps) - 1) / (stamps[-1] + ages[-1] - stamps[0] - ages[0])
    return judged(
        "frame_rate",
        fps >= _LEAST_SHARE_OF_RATE * wanted,
        f"{fps:.1f} pictures a second arrive, of {wanted:g} asked for.",
        "Add light, since a webcam slows down in the dark, or set a smaller picture or a lower fps.",
        fps=round(fps, 1),
    )


def _stamps(stamps: Sequence[float], ages: Sequence[float], *, on_arrival: bool) -> Finding:
    if on_arrival:
        return Finding("camera_stamps", None, "Pictures are stamped as they arrive, so their delay is not known.")
    if min(ages) < 0 or any(later <= earlier for earlier, later in pairwise(stamps)):
        text = "The camera does not stamp its pictures in order on the buttons' clock: try another camera."
        return Finding("camera_stamps", False, text)
    age_ms = median(ages) * 1000
    return judged(
        "camera_stamps",
        age_ms <= _OLDEST_S * 1000,
        f"Pictures are stamped on the buttons' clock, and arrive {age_ms:.0f} ms later.",
        "That is too late: close other programs, or set a smaller picture.",
        age_ms=round(age_ms, 1),
    )


def _exposure(frame: Frame, eyes: Eyes | None, pi: PiCamera | None, mains_hz: float) -> Finding:
    cards = [look.corners_px for look in eyes.survey(frame.pixels)] if eyes else []
    problems = [_ADVICE[flaw] for flaw in flaws(frame.pixels, cards)]
    fact = f"The picture's mean brightness is {frame.pixels.mean():.0f} of 255."
    if pi and pi.exposure_s is not None:
        fact += f" It was exposed for {pi.exposure_s * 1000:.1f} ms."
        if pi.in_daylight:
            fact += " The light is as strong as daylight. If it comes from a lamp and stripes show, dim the lamp."
        elif abs(pi.exposure_s * 2 * mains_hz - 1) > 0.1:
            problems.append(f"Lamps will flicker unless that is {500 / mains_hz:.1f} ms: set a lower fps.")
    return judged("exposure", not problems, fact, " ".join(problems), brightness=round(float(frame.pixels.mean()), 1))
