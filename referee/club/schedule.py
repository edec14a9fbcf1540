"""A tournament's matches, standings and champion, as its results now make them."""

from dataclasses import dataclass, replace
from functools import cached_property

from referee.club.draw import depth, qualifying_places, rounds_of
from referee.club.fixtures import Fixture
from referee.club.standings import Standing, standings_of
from referee.club.tournament import Handicap, Score, Tournament, TournamentError, match_id
from referee.phrases import phrase

GO_THROUGH = 2


@dataclass(frozen=True)
class ClosestRace:
    winner: int
    loser: int
    margin_ms: float


class Schedule:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament, self._withdrawn = tournament, tournament.withdrawn
        self.names = [player.name for player in tournament.players]
        groups = tournament.groups
        self.group_fixtures = [self._league(number, group) for number, group in enumerate(groups)]
        self.standings: list[list[Standing]] = list(map(standings_of, groups, self.group_fixtures))
        self.groups_over = all(each.over for group in self.group_fixtures for each in group)
        self.qualifying = qualifying_places(len(groups)) if tournament.form == "groups" else {}
        self.bracket = self._knockout()
        league = sorted((each for group in self.group_fixtures for each in group), key=lambda each: each.round)
        self.fixtures = [*league, *sorted(self.bracket.values(), key=lambda each: (each.round, each.place))]
        self.by_id = {match: each for each in self.fixtures if (match := each.id)}

    def fixture(self, match: str) -> Fixture:
        if match not in self.by_id:
            raise TournamentError(phrase("Those two no longer have that match."))
        return self.by_id[match]

    @cached_property
    def stages(self) -> dict[str, list[Fixture]]:
        """The matches whose players are known, by group or by round."""
        stages: dict[str, list[Fixture]] = {}
        for fixture in self.by_id.values():
            stages.setdefault(fixture.stage, []).append(fixture)
        return stages

    @property
    def over(self) -> bool:
        return all(each.over for each in self.fixtures)

    @property
    def champion(self) -> int | None:
        if self.bracket:
            return self.bracket[1].winner
        return self.standings[0][0].player if self.groups_over else None

    @cached_property
    def begun(self) -> list[Fixture]:
        """The matches that have been played, or are being played."""
        at_a_table = {table.match for table in self.tournament.tables.values() if table.begun}
        return [each for match, each in self.by_id.items() if each.played or match in at_a_table]

    @property
    def knockout_has_begun(self) -> bool:
        return any(each.place for each in self.begun)

    def unseated_by(self, other: "Schedule") -> list[Fixture]:
        return [each for each in self.begun if each.id not in other.by_id]

    def going_through(self, group: int) -> list[int]:
        if not self.qualifying:
            return []
        gone = {each.player for each in self.tournament.withdrawals if not each.in_knockout}
        return [row.player for row in self.standings[group] if row.player not in gone][:GO_THROUGH]

    def score_so_far(self, match: str) -> Score | None:
        reports = reversed(self.tournament.reports.values())
        unfinished = (each for each in reports if each.at_the_table and not self.tournament.decides(each.games))
        return next((each.games for each in unfinished if each.match == match), None)

    @cached_property
    def closest_race(self) -> ClosestRace | None:
        races = [
            ClosestRace(fixture.pair[race.winner], fixture.pair[1 - race.winner], race.margin_ms)
            for report in self.tournament.reports.values()
            if (race := report.closest) and (fixture := self.by_id.get(report.match))
        ]
        return min(races, key=lambda race: race.margin_ms, default=None)

    def handicap(self, fixture: Fixture) -> tuple[int, Handicap] | None:
        """Who gets one, and how much. It goes to the player with more cards, or else with more milliseconds."""
        own = {player: self.tournament.players[player].handicap for player in fixture.pair}
        other, helped = sorted(own, key=lambda player: (own[player].cards, own[player].ms))
        gap = Handicap(cards=own[helped].cards - own[other].cards, ms=max(own[helped].ms - own[other].ms, 0))
        return (helped, gap) if gap.cards or gap.ms else None

    def _league(self, group: int, players: list[int]) -> list[Fixture]:
        named = group if self.tournament.form == "groups" else None
        rounds = enumerate(rounds_of(players), 1)
        return [self._meeting(0, number, *pair, group=named) for number, pairs in rounds for pair in pairs]

    def _meeting(self, place: int, number: int, one: int, other: int, group: int | None = None) -> Fixture:
        pair = min(one, other), max(one, other)
        if result := self.tournament.results.get(match_id(place, *pair)):
            return Fixture(place, number, pair, group, result.games)
        if (first_to_leave := next((each for each in self._withdrawn if each in pair), None)) is not None:
            won = self.tournament.games_to_win
            return Fixture(place, number, pair, group, (0, won) if first_to_leave == pair[0] else (won, 0), True)
        return Fixture(place, number, pair, group)

    def _knockout(self) -> dict[int, Fixture]:
        starts = self.tournament.bracket.keys() or self.qualifying.keys()
        places = sorted({start >> up for start in starts for up in range(1, start.bit_length())}, reverse=True)
        known: dict[int, int | None] = dict(self.tournament.bracket)  # None is nobody, where a group had too few left.
        for start, (group, position) in self.qualifying.items() if self.groups_over else ():
            known[start] = next(iter(self.going_through(group)[position:]), None)
        bracket = {}
        for place in places:
            feeders, number = (2 * place, 2 * place + 1), depth(places[0]) - depth(place) + 1
            one, other = map(known.get, feeders)
            if one is not None and other is not None:
                fixture = replace(self._meeting(place, number, one, other), crossed=one > other)
            else:
                fixture = Fixture(place, number, (one, other), bye=all(each in known for each in feeders))
            if fixture.over:
                known[place] = fixture.winner
            bracket[place] = fixture
        return bracket
