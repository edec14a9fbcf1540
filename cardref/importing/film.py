"""Plays a film and its slaps through the live game's code, as if they came from a camera and two buttons."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from math import inf
from pathlib import Path
from typing import IO

from cardref.hearing.races import RaceSounds
from cardref.importing.slaps import Slap
from cardref.importing.survey import Survey, survey
from cardref.live.game import LiveGame
from cardref.storage.recording.recording import AFTER_THE_WIN_S
from cardref.storage.text_files import InputError
from hardware.buttons.presses import SETTLE_S, Press
from hardware.cameras.frame import Frame
from hardware.sound.track import Track
from hardware.video.file import VideoFile
from referee.log import Seat
from referee.phrases import phrase
from referee.piles.follower import Follower, Reply
from referee.rulings import Ruling
from vision.eyes import Eyes

MAX_MINUTES = 60

_FPS, _SURVEY_FPS, _SURVEY_FRAMES, _SURVEY_KEY_FRAMES = 30, 4, 80, 30
_LONG_SIDE_PX, _LONG_SIDE_FOR_SMALL_CARDS_PX, _SMALL_CARD_PX = 1280, 1920, 80
_UNANSWERED_S = 5.0
_LAST_PICTURE_HELD_S = 3.6  # For the follower to give up on the camera, and then to ask about an empty row.


@dataclass(frozen=True)
class Film:
    """`name` is for messages only."""

    source: Path | IO[bytes]
    name: str
    slaps: Sequence[Slap]

    def checked_length_s(self) -> float:
        """0 if the file does not say. What can be refused without watching it is refused here."""
        with self._opened(_FPS) as video:
            length_s = video.length_s
        self._check(length_s)
        return length_s

    def survey(self, length_s: float, eyes: Eyes, each_frame: Callable[[], None], *, rows: bool) -> Survey | None:
        def frames(video: VideoFile) -> Iterator[Frame]:
            for frame in takewhile(lambda frame: frame.t <= MAX_MINUTES * 60, video.frames()):
                each_frame()
                yield frame

        with self._opened(min(_SURVEY_FRAMES / (length_s or _SURVEY_FRAMES), _SURVEY_FPS)) as video:
            video.hurry(_SURVEY_KEY_FRAMES)
            return survey(frames(video), eyes, rows=rows)

    def frames(self, surveyed: Survey | None) -> Generator[Frame, None, None]:
        small = surveyed and surveyed.card_px < _SMALL_CARD_PX
        with self._opened(_FPS, _LONG_SIDE_FOR_SMALL_CARDS_PX if small else _LONG_SIDE_PX) as video:
            video.hurry()
            for frame in video.frames():
                if frame.t > MAX_MINUTES * 60:  # The header may understate it.
                    self._check(frame.t)
                yield frame

    def _opened(self, fps: float, long_side_px: int = _LONG_SIDE_PX) -> VideoFile:
        return VideoFile(self.source, name=self.name, long_side_px=long_side_px, most_fps=fps)

    def _check(self, length_s: float) -> None:
        if length_s > MAX_MINUTES * 60:
            raise InputError(
                phrase(
                    "%(name)s: is longer than the limit of %(limit)s minutes; cut out the game",
                    name=self.name,
                    limit=MAX_MINUTES,
                )
            )
        if late := next((slap for slap in self.slaps if length_s and slap.t > length_s), None):
            raise InputError(
                phrase(
                    "%(place)s: the slap at %(t)g s comes after the video's end at %(length_s).1f s; give seconds"
                    " from the video's start",
                    place=late.place,
                    t=late.t,
                    length_s=length_s,
                )
            )


class EmptyRows:
    """Nobody can be asked "out of cards?". A player who had any would refill the row, so the film answers."""

    def __init__(self) -> None:
        self._asked: set[Seat] = set()
        self._moves, self._since = 0, inf

    def replies(self, follower: Follower, t: float, *, last: bool) -> list[Reply]:
        """Yes, once one row alone has stayed empty and nothing else has happened for a while, or to the film's end."""
        if (follower.asked, len(follower.history.moves)) != (self._asked, self._moves):
            self._asked, self._moves, self._since = set(follower.asked), len(follower.history.moves), t
        settled = len(self._asked) == 1 and (last or t >= self._since + _UNANSWERED_S)
        return [Reply(seat=seat, out_of_cards=True) for seat in self._asked] if settled else []


def hear(
    game: LiveGame, played: Iterator[tuple[float, list[Ruling]]], film: Film, races: RaceSounds
) -> Iterator[tuple[float, list[Ruling]]]:
    """Adds the film's own sound to `play`."""
    track = Track(film.source)
    for t, rulings in played:
        yield t, [*rulings, *races.step(game, track, t)]


def play(game: LiveGame, frames: Iterator[Frame], slaps: Sequence[Slap]) -> Iterator[tuple[float, list[Ruling]]]:
    """Each frame's time and rulings, until a moment after the win."""
    waiting, empty_rows, t, won_at = deque(slaps), EmptyRows(), 0.0, inf

    def step(frame: Frame | None, now: float, *, last: bool = False) -> list[Ruling]:
        presses = []
        while waiting and waiting[0].t <= now - SETTLE_S:
            slap = waiting.popleft()
            presses.append(Press(slap.seat, slap.t, (), exact=False))
        assert isinstance(game.follower, Follower)
        for reply in empty_rows.replies(game.follower, now, last=last):
            game.enter(reply.as_entered(), now)
        return game.step(frame, presses, now)

    for frame in frames:
        yield (t := frame.t), step(frame, frame.t)
        won_at = min(won_at, t) if game.result else inf
        if t > won_at + AFTER_THE_WIN_S:
            break
    end = t + 2 * SETTLE_S  # By when a slap in the very last frame has settled.
    rulings = step(None, end, last=True)
    if not game.result:  # People stop filming as the last card lands.
        end = t + _LAST_PICTURE_HELD_S
        rulings += [*step(None, end), *step(None, end, last=True)]
    yield t, [*rulings, *game.stop(end)]
