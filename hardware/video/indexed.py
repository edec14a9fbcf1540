"""Shows a fragmented MP4 as an ordinary one, whose index in front lets a player go straight to any frame.

FFmpeg can only do that by copying the whole video, which takes an SD card far longer than a player will wait.
Here the fragments stay where they are, and only the index is made. The boxes are those of ISO/IEC 14496-12.
"""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from io import SEEK_CUR, SEEK_END, SEEK_SET, BufferedReader, RawIOBase
from itertools import accumulate, pairwise
from pathlib import Path
from typing import IO, TYPE_CHECKING

from hardware.video.fragments import FRAME_TICKS, ticks_at
from hardware.video.writer import TICK

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_BOX_HEAD, _LONG_BOX_HEAD = struct.Struct(">I4s"), struct.Struct(">I4sQ")
_HAS_SIZES = 0x200
_RUN_FIELDS, _FRAME_FIELDS = (0x1, 0x4), (0x100, _HAS_SIZES, 0x400, 0x800)  # The flags of a `trun`, in field order.


@dataclass(frozen=True)
class Span:
    """A fragment's byte offsets in its file, and its frames' times."""

    start: int
    end: int
    frames_s: tuple[float, ...]


def open_indexed(path: Path, spans: Sequence[Span]) -> IO[bytes]:
    """The spans follow each other, from the end of the file's header."""
    return BufferedReader(_Spliced(_front(path, tuple(spans)), path, spans[0].start, spans[-1].end))


@lru_cache(maxsize=4)  # A player asks for a video in many parts.
def _front(path: Path, spans: tuple[Span, ...]) -> bytes:
    """All that comes before the first fragment. The fragments' own boxes lie unused among the frames."""
    with path.open("rb") as file:
        header = dict(_boxes(file.read(spans[0].start)))
        sizes = [_frame_sizes(file, span) for span in spans]
    ticks = [ticks_at(seconds) for span in spans for seconds in span.frames_s]
    ticks.append(ticks[-1] + FRAME_TICKS)
    tables = [
        _table(b"stts", "II", [(1, later - earlier) for earlier, later in pairwise(ticks)]),
        _table(b"stss", "I", [(number,) for number in accumulate(map(len, sizes[:-1]), initial=1)]),
        _table(b"stsc", "III", [(number, len(each), 1) for number, each in enumerate(sizes, 1)]),
        _table(b"stsz", "I", [(size,) for each in sizes for size in each], zeros=8),
    ]

    def front(length: int) -> bytes:
        chunks = [(length + span.end - sum(each) - spans[0].start,) for span, each in zip(spans, sizes, strict=True)]
        movie = _rewritten(b"moov", header[b"moov"], ticks[-1], b"".join([*tables, _table(b"co64", "Q", chunks)]))
        media = _LONG_BOX_HEAD.pack(1, b"mdat", _LONG_BOX_HEAD.size + spans[-1].end - spans[0].start)
        return _box(b"ftyp", header[b"ftyp"]) + movie + media

    return front(len(front(0)))  # The offsets in it depend on its own length.


def _frame_sizes(file: IO[bytes], span: Span) -> Sequence[int]:
    file.seek(span.start)
    length, _ = _BOX_HEAD.unpack(file.read(_BOX_HEAD.size))
    run = dict(_boxes(dict(_boxes(file.read(length - _BOX_HEAD.size)))[b"traf"]))[b"trun"]
    flags, count, *words = (word for (word,) in struct.iter_unpack(">I", run))
    if not flags & _HAS_SIZES:  # They are all alike.
        return [(span.end - span.start - length - _BOX_HEAD.size) // count] * count
    fields = [field for field in _FRAME_FIELDS if flags & field]
    return words[sum(bool(flags & field) for field in _RUN_FIELDS) + fields.index(_HAS_SIZES) :: len(fields)]


def _rewritten(kind: bytes, body: bytes, ticks: int, tables: bytes) -> bytes:
    match kind:
        case b"moov" | b"trak" | b"mdia" | b"minf":
            body = b"".join(_rewritten(*inner, ticks, tables) for inner in _boxes(body))
        case b"stbl":
            body = _box(b"stsd", dict(_boxes(body))[b"stsd"]) + tables
        case b"mvhd" | b"mdhd":
            body = body[:12] + struct.pack(">II", TICK.denominator, ticks) + body[20:]
        case b"tkhd":
            body = body[:20] + struct.pack(">I", ticks) + body[24:]
        case b"mvex" | b"edts":
            return b""
    return _box(kind, body)


def _boxes(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    while content:
        length, kind = _BOX_HEAD.unpack_from(content)
        yield kind, content[_BOX_HEAD.size : length]
        content = content[max(length, _BOX_HEAD.size) :]


def _box(kind: bytes, body: bytes) -> bytes:
    return _BOX_HEAD.pack(_BOX_HEAD.size + len(body), kind) + body


def _table(kind: bytes, fields: str, rows: Sequence[tuple[int, ...]], zeros: int = 4) -> bytes:
    row = struct.Struct(f">{fields}")
    return _box(kind, bytes(zeros) + struct.pack(">I", len(rows)) + b"".join(row.pack(*each) for each in rows))


class _Spliced(RawIOBase):
    """Some bytes, followed by a part of a file."""

    def __init__(self, front: bytes, path: Path, start: int, end: int) -> None:
        self._front, self._path, self._at = front, path, 0
        self._shift, self._length = start - len(front), len(front) + end - start

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = SEEK_SET) -> int:
        self._at = offset + {SEEK_SET: 0, SEEK_CUR: self._at, SEEK_END: self._length}[whence]
        return self._at

    def readinto(self, buffer: "WriteableBuffer") -> int:
        into = memoryview(buffer)[: max(self._length - self._at, 0)]
        if not (content := self._front[self._at : self._at + len(into)]):
            with self._path.open("rb") as file:
                file.seek(self._at + self._shift)
                content = file.read(len(into))
        into[: len(content)] = content
        self._at += len(content)
        return len(content)
