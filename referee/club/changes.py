"""What an organiser can change. Each change gives a new tournament, or raises TournamentError."""

from abc import abstractmethod
from itertools import count
from typing import Annotated, Literal

from pydantic import Field

from referee.club.draw import depth
from referee.club.entries import check_names, check_room
from referee.club.fixtures import Fixture
from referee.club.reports import taken_at_its_word
from referee.club.schedule import Schedule
from referee.club.tables import next_table_number, with_table
from referee.club.tournament import (
    MOST_TABLES,
    Handicap,
    Key,
    MatchId,
    Player,
    PlayerNumber,
    Result,
    Score,
    Table,
    Tournament,
    TournamentError,
    Withdrawal,
)
from referee.fields import NewName, Record
from referee.phrases import phrase


class Change(Record):
    """`unseat` are the matches that the organiser has agreed shall no longer count."""

    unseat: tuple[MatchId, ...] = ()

    @abstractmethod
    def made(self, now: Schedule) -> Tournament: ...


class UnseatsError(Exception):
    """The change would take these matches, which have been begun, out of the tournament."""

    def __init__(self, fixtures: list[Fixture]) -> None:
        self.fixtures = fixtures


class SetResult(Change):
    """With no `games`, the match is to be played again."""

    do: Literal["result"] = "result"
    match: MatchId
    games: Score | None = None

    def made(self, now: Schedule) -> Tournament:
        before = now.tournament
        now.fixture(self.match)
        results = {match: result for match, result in before.results.items() if match != self.match}
        if self.games:
            if not before.decides(self.games):
                problem = phrase("The winner needs %(games)d, and the loser fewer.", games=before.games_to_win)
                raise TournamentError(problem)
            results[self.match] = Result(games=self.games)
        queries = tuple(each for each in before.queries if before.reports[each].match != self.match)
        return before.but(results=results, queries=queries)


class Answer(Change):
    """To the query about a table's report."""

    do: Literal["answer"] = "answer"
    report: Key
    accept: bool

    def made(self, now: Schedule) -> Tournament:
        before = now.tournament
        if self.report not in before.queries:
            return before
        answered = before.but(queries=tuple(each for each in before.queries if each != self.report))
        return taken_at_its_word(answered, before.reports[self.report]) if self.accept else answered


class AddPlayer(Change):
    do: Literal["add_player"] = "add_player"
    name: NewName

    def made(self, now: Schedule) -> Tournament:
        before, newcomer = now.tournament, len(now.names)
        check_names([self.name], now.names)
        check_room(before.form, newcomer + 1)
        if before.form == "knockout":
            return before.but(players=(*before.players, Player(name=self.name)), bracket=_with_a_place(now, newcomer))
        if now.knockout_has_begun:
            raise TournamentError(phrase("It is too late to join: the knockout has begun."))
        present = [len(set(group).difference(before.withdrawn)) for group in before.groups]
        group = present.index(min(present))
        check_room("round_robin", len(before.groups[group]) + 1)
        return before.but(players=(*before.players, Player(name=self.name, group=group)))


def _with_a_place(now: Schedule, newcomer: int) -> dict[int, int]:
    """Against someone who has not begun a match: one with a bye if there is one, and the last of those in the draw."""
    bracket = now.tournament.bracket
    taken = {player for fixture in now.begun for player in fixture.pair}.union(now.tournament.withdrawn)
    if now.over or not (free := [place for place, player in bracket.items() if player not in taken]):
        raise TournamentError(phrase("It is too late to join: everyone has begun a match."))
    place = min(free, key=lambda place: (depth(place), -bracket[place]))
    others = {each: player for each, player in bracket.items() if each != place}
    return others | {2 * place: bracket[place], 2 * place + 1: newcomer}


class EditPlayer(Change):
    """What is left out stays as it is."""

    do: Literal["player"] = "player"
    player: PlayerNumber
    name: NewName | None = None
    handicap: Handicap | None = None
    withdrawn: bool | None = None

    def made(self, now: Schedule) -> Tournament:
        before, players = now.tournament, list(now.tournament.players)
        if self.player >= len(players):
            raise TournamentError(phrase("The tournament has no such player."))
        old = players.pop(self.player)
        check_names([self.name] if self.name else [], [each.name for each in players])
        edits = {"name": self.name or old.name, "handicap": self.handicap or old.handicap}
        players.insert(self.player, old.model_copy(update=edits))
        withdrawals = before.withdrawals
        if self.withdrawn and self.player not in before.withdrawn:
            withdrawals += (Withdrawal(player=self.player, in_knockout=now.knockout_has_begun),)
        elif self.withdrawn is False:
            withdrawals = tuple(each for each in withdrawals if each.player != self.player)
        return before.but(players=tuple(players), withdrawals=withdrawals)


class AddTable(Change):
    """One without a camera."""

    do: Literal["add_table"] = "add_table"
    name: NewName | None = None

    def made(self, now: Schedule) -> Tournament:
        tables = now.tournament.tables
        if self.name in (names := [table.name for table in tables.values()]):
            raise TournamentError(phrase("There is already a table called %(name)s.", name=self.name))
        if len(tables) >= MOST_TABLES:
            raise TournamentError(phrase("A tournament takes at most %(most)d tables.", most=MOST_TABLES))
        key = next(key for key in map("{:08x}".format, count()) if key not in tables)
        return now.tournament.but(
            tables=tables | {key: Table(name=self.name or next_table_number(names), camera=False)}
        )


class CloseTable(Change):
    """Its match goes to another table."""

    do: Literal["table"] = "table"
    table: Key
    closed: bool

    def made(self, now: Schedule) -> Tournament:
        if self.table not in now.tournament.tables:
            raise TournamentError(phrase("The tournament has no such table."))
        if self.closed:
            return with_table(now.tournament, self.table, closed=True, match=None, begun=False)
        return with_table(now.tournament, self.table, closed=False)


AnyChange = Annotated[SetResult | Answer | AddPlayer | EditPlayer | AddTable | CloseTable, Field(discriminator="do")]


def changed(now: Schedule, change: Change) -> Schedule:
    """Raises UnseatsError too."""
    after = Schedule(change.made(now))
    lost = now.unseated_by(after)
    if any(each.id not in change.unseat for each in lost):
        raise UnseatsError(lost)
    return after


def renamed(tournament: Tournament, old: str, new: str) -> Tournament:
    """Two players of one tournament are never made one, so then the old name stays."""
    player = tournament.number_of(old)
    if player is None or tournament.number_of(new) not in (None, player):
        return tournament
    return EditPlayer(player=player, name=new).made(Schedule(tournament))
