"""Gives a silent clip a sound track."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from hardware.errors import HardwareError, message
from hardware.sound.sound import RATE, Samples, Sound, as_frame


def dub(silent: Path, sounds: Sequence[Sound], path: Path) -> None:
    """The sounds' times are the clip's, and between them is silence. The pictures are copied as they are."""
    try:
        with av.open(silent) as source, av.open(path, "w", "mp4", container_options={"movflags": "faststart"}) as clip:
            video, audio = clip.add_stream_from_template(source.streams.video[0]), clip.add_stream("aac", RATE)
            audio.layout, written = "mono", 0
            for packet in source.demux(video=0):
                if packet.pts is None or packet.time_base is None:
                    continue
                if (due := round(packet.pts * packet.time_base * RATE)) > written:
                    frame = as_frame(_stretch(sounds, written, due))
                    frame.pts, frame.time_base, written = written, Fraction(1, RATE), due
                    clip.mux(audio.encode(frame))
                packet.stream = video
                clip.mux(packet)
            clip.mux(audio.encode())
    except av.FFmpegError as error:
        raise HardwareError(message("The video could not be put together: %(error)s.", error=error.strerror)) from error


def _stretch(sounds: Sequence[Sound], first: int, last: int) -> Samples:
    samples = np.zeros(last - first, np.float32)
    for sound in sounds:
        begins = round(sound.t * RATE)
        since, until = max(first, begins), min(last, begins + len(sound.samples))
        if since < until:
            samples[since - first : until - first] = sound.samples[since - begins : until - begins]
    return samples
