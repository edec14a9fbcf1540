"""What the dashboard needs of a table, and what it shows of it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, Literal, Protocol

from dashboard.setup import Request, SetupView
from referee.game import Ruling
from referee.log import Seat
from referee.speed.rules import Rules

Control = Literal["pause", "resume", "countdown", "abandon", "swap", "rematch", "shut_down"]
State = Literal["playing", "paused", "won", "abandoned", "set-up", "shutting down"]
Sight = Literal["watching", "view blocked", "unsure", "camera lost", "not judging"]

_LINGERS_S = 4.0


def is_routine(ruling: Ruling) -> bool:
    """A legal play in Stress, or a plain ruling in a zoned game."""
    return getattr(ruling, "tone", ruling.ruling) in ("legal", "plain")


@dataclass(frozen=True)
class Notice:
    title: str
    text: str
    fault: bool = False
    offers_teaching: bool = False


@dataclass(frozen=True)
class RigView:
    """`keys` is whether keys stand in for the buttons. `countdown` is its beat, from 1 to 3.

    `blocked` is whether a zone has been out of sight for a while. `rules` are those for the next Stress or Speed.
    """

    state: State = "playing"
    controls: frozenset[Control] = frozenset()
    notices: tuple[Notice, ...] = ()
    simulated: bool = False
    never_set_up: bool = False
    keys: bool = False
    countdown: int | None = None
    setup: SetupView | None = None
    has_picture: bool = True
    blocked: bool = False
    rules: Rules = field(default_factory=Rules)


@dataclass(frozen=True)
class View(ABC):
    """A game has its `key` from the start, and its id, `game`, once it is in the archive.

    `start` is its own start line. `rulings` are as announced, and `standing` as corrected.
    """

    rig: RigView
    key: str
    game: int | None
    start: Any
    rulings: tuple[Ruling, ...]
    standing: tuple[Ruling, ...]

    @property
    @abstractmethod
    def keys(self) -> Mapping[str, str]:
        """The button that each key stands in for, where there are no pins."""

    @property
    @abstractmethod
    def asks(self) -> bool: ...

    @abstractmethod
    def as_json(self) -> dict[str, Any]:
        """What the API says of this game, and of no other."""

    @property
    def judging(self) -> bool:
        return self.rig.state == "playing"

    @property
    def headline(self) -> Ruling | None:
        """The last ruling, except that a routine one does not sweep a foul away before anyone has looked up."""
        if not self.standing:
            return None
        last = self.standing[-1]
        recent = takewhile(lambda ruling: last.t - ruling.t < _LINGERS_S, reversed(self.standing))
        return next((ruling for ruling in recent if not is_routine(ruling)), last)

    @property
    def sight(self) -> Sight:
        if not self.rig.has_picture:
            return "camera lost"
        if not self.judging:
            return "not judging"
        if self.rig.blocked:
            return "view blocked"
        return "unsure" if self.asks else "watching"


class Table(Protocol):
    def view(self, unlike: View | None = None, timeout: float = 0) -> View:
        """The table now, after waiting up to `timeout` seconds for it to differ from `unlike`."""

    def picture(self) -> bytes | None:
        """The newest frame as a JPEG, marked with what the referee sees."""

    def new_game(self, start: Any) -> None:
        """Given its start line. Stress and Speed take only the players from that, and have the house rules in force."""

    def correct(self, key: str, correction: Any, timeout_s: float) -> bool:
        """False if that game is not the one in hand. Raises ImpossibleMoveError, ValidationError or TimeoutError.

        A zoned game takes the fields of any move or correction.
        """

    def reply(self, seat: Seat, out_of_cards: bool) -> None: ...

    def control(self, control: Control) -> None: ...

    def choose_rules(self, rules: Rules) -> None:
        """For the next game, or for this one if no card has shown yet."""

    def key(self, button: str, pressed_s: float, sent_s: float) -> None:
        """A key stood in for a button. Both times are on the page's own clock."""

    def set_up(self, request: Request) -> None: ...

    def card_in_doubt(self) -> bytes | None:
        """A JPEG of the card that the set-up page's lesson is asking about."""
