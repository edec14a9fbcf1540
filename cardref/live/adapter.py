"""What the live game leaves to each family of games: how its table is watched, shown and signalled."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import ClassVar

from cardref.live.cues import Cue
from cardref.live.game_log import GameLog
from cardref.live.panel import Touches
from cardref.live.preview import Draw
from cardref.storage.recording.recording import Framing
from dashboard.live.view import Common, Control, View
from hardware.buttons.presses import Press
from referee.fields import Json
from referee.follower import Follower
from referee.game import Game
from referee.log import Entry
from referee.moves import Start
from referee.piles.rules import HouseRules
from referee.rulings import Ruling
from vision.eyes import Eyes
from vision.picture import Picture
from vision.tracking.layout import Layout, Side


@dataclass(frozen=True)
class Viewpoint:
    """`layout_in` gives the zones that were set up for a picture, and `keep` stores those that have moved."""

    eyes: Eyes
    north: Side
    layout_in: Callable[[Picture], Layout | None] = lambda _: None
    keep: Callable[[Layout, Picture], None] = lambda *_: None


class Adapter(ABC):
    """Times are the game's. `scene` is what its page shows beside the rulings."""

    begins_with_a_press: bool  # Or else with a card. Either begins with whatever is entered.
    lacks: ClassVar[Collection[Control]] = ()  # The controls that mean nothing in such a game.
    buttons_alone = False  # If so, no frame is looked at.
    framing: Framing
    scene: object = None

    def __init__(self, game: Game, follower: Follower, log: GameLog, viewpoint: Viewpoint) -> None:
        self.game, self.follower, self._log, self._viewpoint = game, follower, log, viewpoint

    @staticmethod
    def under(rules: HouseRules, start: Start, camera: bool | None = None, lag_s: float = 0) -> Start:
        """The start line of a new game at a table with these house rules. None is a camera that is not known yet.

        Its pictures may be stamped up to `lag_s` late.
        """
        return start

    # Watching

    @abstractmethod
    def see(self, pixels: Picture, t: float) -> Sequence[Entry]: ...

    @abstractmethod
    def blind(self, t: float) -> Sequence[Entry]:
        """No frames will come for a while."""

    @abstractmethod
    def forget(self, t: float, log: Sequence[Entry] = ()) -> Sequence[Entry]:
        """The table has not been watched since `t`. After a restart, `log` is what had been seen."""

    @abstractmethod
    def opening(self, seen: Sequence[Entry], *, begins: bool) -> Sequence[Entry]:
        """What to log of what was seen before the game began. With `begins`, something else is beginning it."""

    def seen_to(self, t: float) -> float | None:
        """The time up to which sightings have been reported. None while nothing else may be logged either."""
        return t

    @property
    def bumps(self) -> int:
        """How often the camera has been seen to be knocked."""
        return 0

    @abstractmethod
    def blocked(self, t: float) -> bool:
        """Whether a zone that matters has been out of sight for a while."""

    def stop(self) -> None:
        return

    # The players

    def sort(self, touches: Touches, now: float, *, playing: bool) -> tuple[Sequence[Press], Sequence[Json]]:
        """The presses that are the game's, and what the others have entered."""
        return touches.presses if playing else (), ()

    @property
    def under_way(self) -> bool:
        return bool(self.follower.history.moves)

    def note_moves(self) -> None:
        """The game has gained a move."""
        return

    @abstractmethod
    def cue(self, ruling: Ruling) -> Cue: ...

    @abstractmethod
    def picture(self, pixels: Picture, *, marked: bool) -> Draw:
        """Draws what the pages may see of a frame, later and on another thread."""

    @abstractmethod
    def view(self, common: Common) -> View: ...
