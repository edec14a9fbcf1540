"""A segment on disk: a fragmented MP4, and an index of those fragments that are known to be whole."""

import os
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import IO, Literal

from pydantic import ValidationError

from cardref.storage.disk import append, make_folder, sync_folder
from dashboard.review.library import Segment
from hardware.cameras.frame import Frame
from hardware.video.clip import Run
from hardware.video.fragments import Fragment, FragmentEncoder
from hardware.video.indexed import Span, open_indexed
from referee.fields import Record


class _Head(Record):
    version: Literal[1] = 1
    t: float
    width: int
    height: int
    end: int


class _Line(Record):
    end: int
    frames_s: tuple[float, ...]


class SegmentWriter:
    """Frames are on the game's clock. A fragment is on the disk before the index names it."""

    def __init__(self, folder: Path, first: Frame) -> None:
        self._encoder = FragmentEncoder(first)
        make_folder(folder)
        number = max((int(path.stem) for path in folder.glob("[0-9]*.mp4") if path.stem.isdecimal()), default=0) + 1
        self.path, self._end = folder / f"{number:04}.mp4", len(self._encoder.header)
        height, width = first.picture.shape[:2]
        self._store(self._encoder.header, _Head(t=first.t, width=width, height=height, end=self._end))
        sync_folder(folder)

    def write(self, frame: Frame) -> None:
        self._keep(self._encoder.add(frame))

    def close(self) -> None:
        self._keep(self._encoder.finish())

    def _keep(self, fragment: Fragment | None) -> None:
        if fragment:
            self._end += len(fragment.content)
            self._store(fragment.content, _Line(end=self._end, frames_s=fragment.frames_s))

    def _store(self, content: bytes, line: Record) -> None:
        append(self.path, content)
        append(self.path.with_suffix(".jsonl"), f"{line.model_dump_json()}\n".encode())


@dataclass(frozen=True)
class Index:
    path: Path
    head: _Head
    lines: list[_Line]

    @property
    def segment(self) -> Segment:
        frames_s = [seconds for line in self.lines for seconds in line.frames_s]
        return Segment(self.path, self.head.t, frames_s, self.head.width, self.head.height)

    @property
    def spans(self) -> list[Span]:
        starts = [self.head.end, *(line.end for line in self.lines)]
        return [Span(start, line.end, line.frames_s) for start, line in zip(starts, self.lines, strict=False)]

    def run(self, since: float, until: float) -> Run | None:
        """What lies between two of the game's times, from the key frame before."""
        since_s, until_s = (round(t - self.head.t, 6) for t in (since, until))
        wanted = [span for span in self.spans if span.frames_s[-1] >= since_s and span.frames_s[0] <= until_s]
        if not wanted:
            return None
        times = [self.head.t + seconds for span in wanted for seconds in span.frames_s if seconds <= until_s]
        return Run(self.path, self.head.end, wanted[0].start, wanted[-1].end, len(times), times[0], times[-1])


def _index(path: Path) -> Index | None:
    """None for a segment with no whole fragment, or one that the cap has just taken."""
    lines: list[_Line] = []
    with suppress(FileNotFoundError, ValidationError):  # Whatever follows a torn line is lost with it.
        first, *rest = path.with_suffix(".jsonl").read_bytes().split(b"\n")
        head, size = _Head.model_validate_json(first), path.stat().st_size
        for line in map(_Line.model_validate_json, rest):
            if line.end <= size:
                lines.append(line)
    return Index(path, head, lines) if lines else None


def indexes(folder: Path) -> Iterator[Index]:
    return filter(None, map(_index, sorted(folder.glob("*.mp4"))))


def playable(path: Path, frames: int) -> IO[bytes]:
    """As an ordinary MP4 of the fragments that hold so many frames, whose bytes stay the same while the segment grows.

    Raises FileNotFoundError if the cap has taken it.
    """
    if not (index := _index(path)):
        raise FileNotFoundError(path)
    ends = list(accumulate(len(line.frames_s) for line in index.lines))
    return open_indexed(path, index.spans[: bisect_left(ends, frames) + 1])


def mend(path: Path) -> None:
    """Cut off a torn last fragment, at which a browser would report an error. Only for a segment that has ended."""
    if (index := _index(path)) and path.stat().st_size > index.lines[-1].end:
        os.truncate(path, index.lines[-1].end)
