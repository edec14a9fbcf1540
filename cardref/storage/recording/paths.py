"""Where each game's recordings lie."""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Literal

from cardref.hearing.sounds import with_sound
from cardref.storage.recording import segments
from cardref.storage.recording.stills import stills_in
from dashboard.review.library import RefusedError, Segment, Still
from hardware.errors import HardwareError
from hardware.video.clip import join
from referee.phrases import phrase, worded

Kind = Literal["video", "stills"]


class RecordingPaths:
    def __init__(self, data: Path) -> None:
        self.data, self.root = data, data / "recordings"

    def folder(self, key: str, kind: Kind) -> Path:
        return self.root / key / kind

    def segments(self, key: str) -> list[Segment]:
        return [index.segment for index in segments.indexes(self.folder(key, "video"))]

    def stills(self, key: str) -> list[Still]:
        return stills_in(self.folder(key, "stills"))

    def clip(self, key: str, since: float, until: float, into: IO[bytes]) -> None:
        runs = [run for index in segments.indexes(self.folder(key, "video")) if (run := index.run(since, until))]
        if not runs:
            raise RefusedError(
                phrase("There is no video of that: it was not recorded, or has made room for newer games.")
            )
        try:
            # Moving the index to the front, where a phone wants it, takes a file with a name.
            with TemporaryDirectory() as scratch:
                join(runs, path := Path(scratch) / "clip.mp4")
                path = with_sound(path, self.folder(key, "video"), [(run.since, run.until) for run in runs])
                with path.open("rb") as clip:
                    shutil.copyfileobj(clip, into)
        except HardwareError as error:
            raise RefusedError(worded(error)) from error
        except OSError as error:
            raise RefusedError(phrase("The video could not be written: %(error)s.", error=error.strerror)) from error

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self.root / key)
