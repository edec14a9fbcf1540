"""What the dashboard needs of a table, and what it shows of it."""

from dataclasses import dataclass
from typing import Literal, Protocol

from dashboard.setup import Request, SetupView
from referee.log import SEATS, Seat
from referee.stress.follower import Follower
from referee.stress.match import Match
from referee.stress.review import Call, calls_of
from referee.stress.rulings import Ruling
from referee.stress.table import Laid

Control = Literal["pause", "resume", "countdown", "abandon", "swap", "shut_down"]
State = Literal["playing", "paused", "won", "abandoned", "set-up", "shutting down"]


@dataclass(frozen=True)
class Notice:
    title: str
    text: str
    fault: bool = False


@dataclass(frozen=True)
class RigView:
    """`keys` is whether two keys stand in for the buttons. `countdown` is its beat, from 1 to 3."""

    state: State = "playing"
    controls: frozenset[Control] = frozenset()
    notices: tuple[Notice, ...] = ()
    simulated: bool = False
    never_set_up: bool = False
    keys: bool = False
    countdown: int | None = None
    setup: SetupView | None = None


@dataclass(frozen=True)
class PlayerView:
    seat: Seat
    name: str
    top: Laid | None
    cards_left: int
    games_won: int
    asked: bool


@dataclass(frozen=True)
class View:
    """`game` is its id in the archive. `rulings` are as announced, and `standing` as corrected."""

    rig: RigView
    game: int | None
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


class Table(Protocol):
    def view(self, unlike: View | None = None, timeout: float = 0) -> View:
        """The table now, after waiting up to `timeout` seconds for it to differ from `unlike`."""

    def picture(self) -> bytes | None:
        """The newest frame as a JPEG, marked with what the referee sees."""

    def new_game(self, players: tuple[str, str]) -> None: ...

    def reply(self, seat: Seat, out_of_cards: bool) -> None: ...

    def control(self, control: Control) -> None: ...

    def key(self, seat: Seat, pressed_s: float, sent_s: float) -> None:
        """A key stood in for a button. Both times are on the page's own clock."""

    def set_up(self, request: Request) -> None: ...

    def card_in_doubt(self) -> bytes | None:
        """A JPEG of the card that the set-up page's lesson is asking about."""


def view_of(follower: Follower, match: Match, rig: RigView, game: int | None = None) -> View:
    judge, table = follower.judge, follower.judge.table
    players = tuple(
        PlayerView(
            seat=seat,
            name=name,
            top=table.piles[name][-1] if table.piles[name] else None,
            cards_left=table.cards_left[name],
            games_won=match.games_won[name],
            asked=seat in follower.asked and rig.state == "playing",
        )
        for seat, name in zip(SEATS, judge.start.players, strict=True)
    )
    return View(
        rig=rig,
        game=game,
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
