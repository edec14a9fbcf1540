"""An import in a process of its own, which gives all its memory back when it ends."""

import logging
import os
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2

from cardref.cli.seeing import eyes_for
from cardref.importing.film import Film
from cardref.importing.importer import import_film
from cardref.importing.slaps import Slap
from cardref.setup.settings import Settings
from cardref.storage.text_files import InputError
from dashboard.review.library import Import
from hardware.errors import HardwareError
from referee.archive import ArchiveError
from referee.phrases import phrase, worded
from referee.piles.moves import Start
from referee.rulings import Ruling
from vision.errors import VisionError

THE_FILM = phrase("The film")
STOPPED = phrase("The referee was stopped before the film had been imported.")

_REPORT_EVERY_S = 0.2


@dataclass(frozen=True)
class Job:
    """`video` is a temporary file that the table's process holds open."""

    video: Path
    slaps: list[Slap]
    start: Start
    settings: Settings
    deck: str | None
    data: Path


class Connection(Protocol):
    """One end of a pipe between processes, whose class differs from system to system."""

    def send(self, obj: Import | None) -> None: ...

    def recv(self) -> Import: ...


class _Reporter:
    """It waits for an answer to each report, so the table sets the pace, and no import outlives the table."""

    def __init__(self, table: Connection) -> None:
        self._table, self._reported_at = table, time.monotonic()

    def advance(self, done: float) -> None:
        if time.monotonic() - self._reported_at >= _REPORT_EVERY_S:
            try:
                self._table.send(Import(done))
                self._table.recv()
            except (EOFError, OSError):
                raise InputError(STOPPED) from None
            self._reported_at = time.monotonic()

    def rule(self, ruling: Ruling) -> None:
        """The game's page has them all."""

    def remark(self, text: str) -> None:
        """The pages say how the sides are taken, and show who won."""


def _shared(path: str, flags: int) -> int:
    """Windows opens another's temporary file only with this flag."""
    return os.open(path, flags | getattr(os, "O_TEMPORARY", 0))


def carry_out(job: Job, table: Connection) -> None:
    """Sends an Import now and then, and one that has ended last."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the table too, which ends this in good order.
    cv2.setNumThreads(1)
    try:
        with open(job.video, "rb", opener=_shared) as video:
            film, eyes = Film(video, THE_FILM, job.slaps), eyes_for(job.settings, None, job.deck, job.data)
            game = import_film(film, job.start, None, eyes, job.data, job.settings.recording, _Reporter(table))
        ended = Import(1, game)
    except (ArchiveError, HardwareError, InputError, VisionError) as error:
        ended = Import(1, problem=worded(error))
    except Exception:
        logging.getLogger(__name__).exception("An import failed")
        ended = Import(1, problem=phrase("The film could not be imported, through a fault in cardref."))
    with suppress(OSError):
        table.send(ended)
