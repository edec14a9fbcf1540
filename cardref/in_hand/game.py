"""What the live loop needs of the game in hand."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from cardref.choices import Choices
from cardref.cues import Cue
from cardref.minutes import Minutes
from cardref.panel import Touches
from cardref.recording.recorder import Recorder
from cardref.scorekeeper import Scorekeeper
from cardref.scribe import Scribe
from dashboard.table import Control, RigView, View
from hardware.frame import Frame
from referee.game import Ruling
from vision.eyes import Eyes
from vision.geometry import Pixels


@dataclass(frozen=True)
class Helpers:
    """What outlasts a game."""

    scribe: Scribe
    score: Scorekeeper
    recorder: Recorder
    eyes: Eyes
    choices: Choices


@dataclass(frozen=True)
class Turn:
    """One turn of the loop. `touches` has no press from a pause. While `blind`, no frame is to be looked at."""

    now: float
    frame: Frame | None
    touches: Touches
    playing: bool
    blind: bool


class InHand(Protocol):
    minutes: Minutes
    start: Any

    @property
    def buttons(self) -> Mapping[str, str]:
        """Those that it is played with, each with what it is called."""

    @property
    def lacks(self) -> Collection[Control]:
        """The controls that mean nothing in this game."""

    @property
    def under_way(self) -> bool: ...

    @property
    def finished(self) -> bool: ...

    @property
    def bumps(self) -> int:
        """How often the camera has been seen to be knocked."""

    def take(self, turn: Turn) -> Sequence[Ruling]: ...

    def correct(self, correction: Any, now: float) -> Sequence[Ruling]:
        """Raises ImpossibleMoveError or ValidationError, and then changes nothing."""

    def stop(self, now: float) -> Sequence[Ruling]: ...

    def next_start(self) -> Any:
        """For the game that the same players go on to."""

    def cue(self, ruling: Any) -> Cue: ...

    def picture(self, pixels: Pixels, *, marked: bool) -> Callable[[], Pixels]:
        """Draws what the pages may see of a frame, later and on another thread."""

    def view(self, rig: RigView, game: int | None, now: float) -> View: ...
