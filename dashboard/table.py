"""What the dashboard needs of a table, and what it shows of it."""

from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal, Protocol

from dashboard.setup import Request, SetupView
from referee.log import SEATS, Seat
from referee.stress.follower import Follower
from referee.stress.match import Match
from referee.stress.review import Call, calls_of
from referee.stress.rules import Rules
from referee.stress.rulings import Ruling
from referee.stress.table import Laid

Control = Literal["pause", "resume", "countdown", "abandon", "swap", "rematch", "shut_down"]
State = Literal["playing", "paused", "won", "abandoned", "set-up", "shutting down"]
Sight = Literal["watching", "view blocked", "unsure", "camera lost", "not judging"]

_LINGERS_S = 4.0


@dataclass(frozen=True)
class Notice:
    title: str
    text: str
    fault: bool = False


@dataclass(frozen=True)
class RigView:
    """`keys` is whether two keys stand in for the buttons. `countdown` is its beat, from 1 to 3.

    `blocked` is whether a centre pile has been out of sight for a while. `rules` are those for the next game.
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
class PlayerView:
    """`picks_up` is the number of cards that they have been ruled to take, until they do."""

    seat: Seat
    name: str
    top: Laid | None
    cards_left: int
    games_won: int
    asked: bool
    picks_up: int


@dataclass(frozen=True)
class View:
    """A game has its `key` from the start, and its id, `game`, once it is in the archive.

    `rulings` are as announced, and `standing` as corrected.
    """

    rig: RigView
    key: str
    game: int | None
    rules: Rules
    players: tuple[PlayerView, ...]
    counts_in_doubt: bool
    rulings: tuple[Ruling, ...]
    standing: tuple[Ruling, ...]
    leader: str | None
    hint: bool
    best_of: int
    winner: str | None
    match_winner: str | None

    @property
    def calls(self) -> list[Call]:
        return calls_of(self.rulings, self.standing)

    @property
    def headline(self) -> Ruling | None:
        """The last ruling, except that a quick legal play does not sweep a foul away before anyone has looked up."""
        if not self.standing:
            return None
        last = self.standing[-1]
        recent = takewhile(lambda ruling: last.t - ruling.t < _LINGERS_S, reversed(self.standing))
        return next((ruling for ruling in recent if ruling.ruling != "legal"), last)

    @property
    def sight(self) -> Sight:
        if not self.rig.has_picture:
            return "camera lost"
        if self.rig.state != "playing":
            return "not judging"
        if self.rig.blocked:
            return "view blocked"
        doubting = self.standing and self.standing[-1].ruling == "unsure"
        return "unsure" if doubting or any(player.asked for player in self.players) else "watching"


class Table(Protocol):
    def view(self, unlike: View | None = None, timeout: float = 0) -> View:
        """The table now, after waiting up to `timeout` seconds for it to differ from `unlike`."""

    def picture(self) -> bytes | None:
        """The newest frame as a JPEG, marked with what the referee sees."""

    def new_game(self, players: tuple[str, str]) -> None: ...

    def reply(self, seat: Seat, out_of_cards: bool) -> None: ...

    def control(self, control: Control) -> None: ...

    def choose_rules(self, rules: Rules) -> None:
        """For the next game, or for this one if no card has shown yet."""

    def key(self, seat: Seat, pressed_s: float, sent_s: float) -> None:
        """A key stood in for a button. Both times are on the page's own clock."""

    def set_up(self, request: Request) -> None: ...

    def card_in_doubt(self) -> bytes | None:
        """A JPEG of the card that the set-up page's lesson is asking about."""


def view_of(follower: Follower, match: Match, rig: RigView, key: str, game: int | None = None) -> View:
    judge, table = follower.judge, follower.judge.table
    players = tuple(
        PlayerView(
            seat=seat,
            name=name,
            top=table.piles[name][-1] if table.piles[name] else None,
            cards_left=table.cards_left[name],
            games_won=match.games_won[name],
            asked=seat in follower.asked and rig.state == "playing",
            picks_up=sum(len(table.piles[pile]) for pile, taker in judge.takers.items() if taker == name),
        )
        for seat, name in zip(SEATS, judge.start.players, strict=True)
    )
    return View(
        rig=rig,
        key=key,
        game=game,
        rules=judge.rules,
        players=players,
        counts_in_doubt=table.counts_in_doubt,
        rulings=tuple(judge.rulings),
        standing=tuple(judge.standing),
        leader=follower.leader,
        hint=judge.hint,
        best_of=match.best_of,
        winner=judge.winner,
        match_winner=match.winner,
    )
