"""A film's own sound."""

from pathlib import Path
from typing import IO

import av
import numpy as np
from av.container import InputContainer

from hardware.sound.sound import RATE, Sound

_RUN_UP_S = 1.0  # A decoder needs a few packets to settle, and sound is stored a little apart from its picture.
_SLACK_S = 0.1


class Track:
    """For a film that `VideoFile` has accepted, and may be reading. Times count from its first picture."""

    def __init__(self, source: Path | IO[bytes]) -> None:
        self._source = source

    def between(self, since: float, until: float) -> Sound | None:
        if isinstance(self._source, Path):
            with self._source.open("rb") as file:
                return Track(file).between(since, until)
        place = self._source.tell()
        try:
            self._source.seek(0)
            with av.open(self._source, "r", metadata_errors="replace") as film:
                return _read(film, since, until) if film.streams.audio else None
        except (av.FFmpegError, ValueError):  # The pictures can be refereed without it.
            return None
        finally:
            self._source.seek(place)


def _read(film: InputContainer, since: float, until: float) -> Sound | None:
    video, resampler = film.streams.video[0], av.AudioResampler("flt", "mono", RATE)
    begins = float((video.start_time or 0) * (video.time_base or 0))
    if since > _RUN_UP_S:
        film.seek(round((begins + since - _RUN_UP_S) * av.time_base))
    t, pieces = None, []
    for frame in film.decode(audio=0):
        if frame.time is None or frame.time < begins + since - _RUN_UP_S:
            continue
        t = frame.time - begins if t is None else t
        pieces += [piece.to_ndarray()[0] for piece in resampler.resample(frame)]
        if frame.time > begins + until + _SLACK_S:
            break
    if t is None or not pieces:
        return None
    sound = Sound(np.nan_to_num(np.concatenate(pieces, dtype=np.float32)), t).between(since, until)
    return sound if sound.t <= since + _SLACK_S and sound.until >= until - _SLACK_S else None
