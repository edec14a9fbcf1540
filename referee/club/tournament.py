"""A tournament as it is stored and sent. Its matches and standings are worked out from this, in `schedule`."""

from fractions import Fraction
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, AwareDatetime, Field, model_validator

from referee.fields import MatchLength, Name, Number, Record
from referee.games import GAMES
from referee.names import folded
from referee.phrases import phrase
from referee.piles.game import PileGame

MOST_PLAYERS, MOST_IN_A_GROUP, MOST_TABLES = 256, 32, 64
PLAYABLE = {name: game for name, game in GAMES.items() if issubclass(game, PileGame)}


class TournamentError(Exception):
    """The message says why not, in words for the organiser."""


def _playable(game: str) -> str:
    if game not in PLAYABLE:
        raise ValueError(phrase("should be %(expected)s", expected=", ".join(PLAYABLE)))
    return game


Form = Literal["round_robin", "knockout", "groups"]
GameName = Annotated[str, AfterValidator(_playable)]
Key = Annotated[str, Field(pattern=r"^[0-9a-f]{8,32}$")]
PlayerNumber = Annotated[int, Field(ge=0, lt=MOST_PLAYERS), Number]
MatchId = Annotated[str, Field(pattern=r"^\d{1,5}-\d{1,3}-\d{1,3}$")]
"""Its place in the bracket, or 0 in a group, and its two players. So a result never passes to another pair."""
_Games = Annotated[int, Field(ge=0, le=50), Number]
Score = tuple[_Games, _Games]
"""Games won, in the order of the players in the match's id."""


class Handicap(Record):
    cards: Annotated[int, Field(ge=0, le=12), Number] = 0
    ms: Annotated[int, Field(ge=0, le=500), Number] = 0


class Player(Record):
    name: Name
    group: int = Field(default=0, ge=0, lt=MOST_PLAYERS)
    handicap: Handicap = Handicap()


class Withdrawal(Record):
    """Whoever leaves once the knockout has begun keeps their place in it, so that nobody else is moved."""

    player: PlayerNumber
    in_knockout: bool


class Result(Record):
    """`report` is the id of the report that it came from, or None if it was typed."""

    games: Score
    report: Key | None = None


class Race(Record):
    """`winner` is 0 or 1, as in a score."""

    winner: Literal[0, 1]
    margin_ms: float = Field(ge=0, le=10_000)


class Report(Record):
    """All that a table knows of one match. A higher `revision` replaces a lower, so repeating it changes nothing."""

    id: Key
    tournament: Key
    table: Key
    match: MatchId
    revision: int = Field(ge=0, le=2**53)
    games: Score = (0, 0)
    closest: Race | None = None
    at_the_table: bool = True


class Table(Record):
    """`match` is the one called to it. One without a `camera` is no cardref, and its results are typed."""

    name: Name
    camera: bool = True
    closed: bool = False
    match: MatchId | None = None
    begun: bool = False


class Tournament(Record):
    """A player's number is their place in `players`, which is the order of the draw.

    `bracket` has the player at each starting place of a pure knockout. `queries` are the ids of reports that wait for
    the organiser's word. `revision` grows with every change.
    """

    version: Literal[1] = 1
    key: Key
    title: Name
    started_at: AwareDatetime
    game: GameName
    form: Form
    best_of: MatchLength
    players: tuple[Player, ...] = Field(min_length=2, max_length=MOST_PLAYERS)
    bracket: dict[Annotated[int, Field(ge=2, lt=2**16)], PlayerNumber] = Field(default_factory=dict)
    withdrawals: tuple[Withdrawal, ...] = ()
    results: dict[MatchId, Result] = Field(default_factory=dict)
    reports: dict[Key, Report] = Field(default_factory=dict)
    queries: tuple[Key, ...] = ()
    tables: dict[Key, Table] = Field(default_factory=dict, max_length=MOST_TABLES)
    revision: int = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        everyone, groups = range(len(self.players)), self.groups
        # The places of a whole tree, none above another, share it out exactly.
        share = sum(Fraction(1, 2 ** (place.bit_length() - 1)) for place in self.bracket)
        stacked = any(place >> up in self.bracket for place in self.bracket for up in range(1, place.bit_length()))
        drawn = share == 1 and not stacked and sorted(self.bracket.values()) == list(everyone)
        if not (
            len({folded(player.name) for player in self.players}) == len(everyone)
            and (drawn if self.form == "knockout" else not self.bracket)
            and all(0 < len(group) <= MOST_IN_A_GROUP for group in groups)
            and (self.form != "round_robin" or len(groups) == 1)
            and all(each.player in everyone for each in self.withdrawals)
            and all(self.decides(result.games) for result in self.results.values())
            and all(query in self.reports for query in self.queries)
        ):
            raise ValueError(phrase("its players, draw and results do not fit together"))
        return self

    @property
    def games_to_win(self) -> int:
        return self.best_of // 2 + 1

    def decides(self, games: Score) -> bool:
        return max(games) == self.games_to_win > min(games)

    @property
    def groups(self) -> list[list[int]]:
        """A round robin is one group, and a pure knockout has none."""
        if self.form == "knockout":
            return []
        groups: list[list[int]] = [[] for _ in range(max(player.group for player in self.players) + 1)]
        for number, player in enumerate(self.players):
            groups[player.group].append(number)
        return groups

    @property
    def withdrawn(self) -> list[int]:
        """In the order that they left."""
        return [each.player for each in self.withdrawals]

    def number_of(self, name: str) -> int | None:
        return next((number for number, each in enumerate(self.players) if folded(each.name) == folded(name)), None)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


def match_id(place: int, one: int, other: int) -> str:
    return f"{place}-{min(one, other)}-{max(one, other)}"


def players_in(match: str) -> tuple[int, int]:
    _place, first, second = map(int, match.split("-"))
    return first, second
