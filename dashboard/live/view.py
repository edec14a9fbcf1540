"""What the dashboard shows of the table."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal

from dashboard.live.doubts import DOUBTS
from dashboard.live.notice import Notice
from dashboard.live.sources import Source
from dashboard.setup.view import SetupView
from referee.fields import Json
from referee.follower import Follower
from referee.game import Game
from referee.games import GAMES
from referee.log import SEATS, TABLE, Doubted
from referee.match import Match
from referee.moves import Start
from referee.piles.rules import HouseRules
from referee.rulings import Call, Ruling, calls_of

Control = Literal["pause", "resume", "countdown", "abandon", "swap", "rematch", "shut_down"]
State = Literal["playing", "paused", "won", "abandoned", "set-up", "shutting down"]
Listening = Literal["off", "on", "missing"]
Sight = Literal["watching", "view blocked", "unsure", "camera lost", "no camera", "not judging"]

_LINGERS_S = 4.0


@dataclass(frozen=True)
class RigView:
    """`keys` is whether keys and touches stand in for the buttons, and `sources` are the buttons that are on no pin.

    `countdown` is its beat, from 1 to 3. With `no_camera`, the game is meant to do without one.
    `blocked` is whether a zone has been out of sight for a while. `rules` are the house rules for the next game.
    `changes` grows with each move and control, and `archive_revision` with each change to a stored game.
    """

    state: State = "playing"
    controls: frozenset[Control] = frozenset()
    notices: tuple[Notice, ...] = ()
    simulated: bool = False
    never_set_up: bool = False
    keys: bool = False
    sources: Mapping[str, Source] = field(default_factory=dict)
    no_camera: bool = False
    countdown: int | None = None
    setup: SetupView | None = None
    has_picture: bool = True
    blocked: bool = False
    listening: Listening | None = None  # A simulated table cannot.
    rules: HouseRules = field(default_factory=HouseRules)
    changes: int = 0
    archive_revision: int = 0
    club_revision: int = 0
    score_to_keep: Match | None = None


@dataclass(frozen=True)
class Common:
    """What is shown of every game. It has its `key` from the start, and its id, `game`, once it is in the archive.

    `rulings` are as announced, and `standing` as corrected. `sides` are what its two sides are called.
    """

    rig: RigView
    key: str
    game: int | None
    start: Start
    sides: tuple[str, ...]
    rulings: tuple[Ruling, ...]
    standing: tuple[Ruling, ...]
    result: Ruling | None
    match: Match
    doubt: Doubted | None

    @staticmethod
    def of(rig: RigView, key: str, number: int | None, game: Game, follower: Follower, match: Match) -> "Common":
        history, doubt = follower.history, follower.doubt if rig.state == "playing" and rig.has_picture else None
        rig = replace(rig, notices=(DOUBTS[doubt], *rig.notices)) if doubt else rig
        rulings = tuple(history.rulings), tuple(history.judge.rulings)
        return Common(rig, key, number, game.start, game.side_names, *rulings, history.judge.result, match, doubt)


@dataclass(frozen=True)
class View(Common, ABC):
    @property
    @abstractmethod
    def asks(self) -> bool: ...

    @abstractmethod
    def as_json(self) -> Json:
        """What the API says of this game, and of no other."""

    @property
    def asked(self) -> Sequence[str]:
        """The seats that are to answer with their buttons."""
        return ()

    @property
    def version(self) -> str:
        """A page sends it with each tap, to say what the tap was made on."""
        return f"{self.key} {self.rig.changes}"

    @property
    def kind(self) -> type[Game]:
        return GAMES[self.start.game]

    @property
    def sources(self) -> dict[Source, str]:
        """Whatever counts as a press, besides the pins, with the button that it is."""
        if setup := self.rig.setup:  # The table view may be the answer to "North, press yours".
            return {Source(kind="touch", code=seat): seat for seat in SEATS if setup.awaited in SEATS}
        buttons = self.kind.buttons if self.rig.keys else {}
        stand_ins: dict[Source, str] = {}
        for name, button in buttons.items():
            stand_ins |= {Source(kind="key", code=button.key): name, Source(kind="home-made", code=name): name}
            stand_ins |= {Source(kind="touch", code=name): name} if name in SEATS else {}
        stand_ins |= {Source(kind="home-made", code=TABLE): TABLE} if buttons else {}
        own = {source: name for name, source in self.rig.sources.items() if name in (*self.kind.buttons, TABLE)}
        return stand_ins | own

    def source_of(self, button: str, kind: str) -> Source | None:
        """Its own, sooner than one that stands in."""
        return next(
            (each for each, name in reversed(self.sources.items()) if (name, each.kind) == (button, kind)), None
        )

    @property
    def can_hold(self) -> bool:
        """Whether the referee can tell that a button is held. What is posted is only ever a tap."""
        return not self.rig.keys and all(each.kind == "evdev" for each, name in self.sources.items() if name != TABLE)

    @property
    def calls(self) -> list[Call]:
        return calls_of(self.rulings, self.standing)

    @property
    def winner(self) -> str | None:
        return self.result.player if self.result else None

    @property
    def match_winner(self) -> str | None:
        return None if self.match.winner is None else self.sides[self.match.winner]

    @property
    def wins_a_match(self) -> bool:
        """Of more than one game."""
        return self.match.winner is not None and self.match.best_of != 1

    @property
    def doubt_notice(self) -> Notice | None:
        return DOUBTS[self.doubt] if self.doubt else None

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
        return next((ruling for ruling in recent if ruling.tone != "plain"), last)

    @property
    def sight(self) -> Sight:
        if self.rig.no_camera:
            return "no camera"
        if not self.rig.has_picture:
            return "camera lost"
        if not self.judging:
            return "not judging"
        if self.rig.blocked:
            return "view blocked"
        return "unsure" if self.asks else "watching"
