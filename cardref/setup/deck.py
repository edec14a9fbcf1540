"""`teach`, for the set-up page. Its slow work is done by one worker, which alone touches the lesson."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from dataclasses import replace

import cv2

from dashboard.setup.view import LessonView
from hardware.cameras.frame import Frame
from referee.cards import Card
from vision.errors import VisionError
from vision.eyes import Eyes
from vision.teaching.lesson import Lesson, stills
from vision.teaching.store import DeckStore
from vision.teaching.taught import TaughtDeck


class DeckLesson:
    """`view` and `picture`, a JPEG of the card in doubt, are replaced as the work goes on. `learnt` is its result."""

    def __init__(self, store: DeckStore, eyes: Eyes, worker: Executor) -> None:
        self.view = LessonView(store.name)
        self.picture: bytes | None = None
        self.learnt: TaughtDeck | None = None
        self._lesson, self._worker = Lesson(store, eyes), worker
        self._frames: list[Frame] = []
        self._stills = stills((frame.pixels, frame.t) for frame in iter(self._frames.pop, None))
        self._jobs: list[Future[None]] = []
        self._learning = self._cancelled = False
        self._submit(lambda: None)

    def see(self, frame: Frame | None) -> None:
        for job in [job for job in self._jobs if job.done()]:
            self._jobs.remove(job)
            job.result()
        if frame and not self._jobs:
            self._frames.append(frame)
            if (still := next(self._stills)) is not None:
                self._submit(lambda: self._lesson.show(still))

    def name(self, number: int, card: Card | None) -> None:
        """The player's word on a picture. None discards it."""
        store = self._lesson.store
        if number in store.pictures:
            self._submit(lambda: store.update(store.pictures[number], card=card, discarded=card is None))

    def learn(self) -> None:
        if not self._learning:
            self._learning = True
            self._submit(self._learn)

    def cancel(self) -> None:
        self._cancelled = True

    def _learn(self) -> None:
        try:
            self.learnt = self._lesson.learnt(self._track)
        finally:
            self._learning = False

    def _track(self, steps: range) -> Iterator[int]:
        for step in steps:
            if self._cancelled:
                raise CancelledError
            self.view = replace(self.view, percent_learnt=100 * step // len(steps))
            yield step

    def _submit(self, work: Callable[[], object]) -> None:
        def job() -> None:
            try:
                work()
                self._describe()
            except VisionError as error:
                self.view = replace(self.view, percent_learnt=None, problem=str(error))

        self._jobs.append(self._worker.submit(job))

    def _describe(self) -> None:
        lesson, doubtful = self._lesson, self._lesson.doubtful
        if doubtful:
            self.picture = cv2.imencode(".jpg", lesson.store.face(doubtful[0]))[1].tobytes()
        question = (doubtful[0].number, doubtful[0].guess) if doubtful else None
        self.view = LessonView(lesson.store.name, tuple(lesson.missing), len(doubtful), question)
