from collections import Counter
from contextlib import suppress
from functools import reduce
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from referee.club.changes import AddPlayer, AddTable, EditPlayer, SetResult, UnseatsError, changed
from referee.club.draw import depth, qualifying_places, rounds_of, starting_places
from referee.club.reports import with_report
from referee.club.schedule import Schedule
from referee.club.tables import called
from referee.club.tournament import Report, Tournament, TournamentError, players_in

FORMS = st.sampled_from(["round_robin", "knockout", "groups"])
FEWER = settings(max_examples=settings().max_examples // 3)


def test_in_a_round_robin_every_pair_meets_once_and_nobody_twice_in_a_round():
    for size in range(1, 33):
        rounds = list(rounds_of(range(size)))
        assert sorted(tuple(sorted(pair)) for each in rounds for pair in each) == list(combinations(range(size), 2))
        assert all(len({player for pair in each for player in pair}) == 2 * len(each) for each in rounds)


def test_byes_are_in_the_first_round_only_and_two_from_a_group_start_in_different_halves():
    for seeds in range(2, 257):
        depths = list(map(depth, starting_places(seeds)))
        assert depths == sorted(depths) and depths[-1] - depths[0] <= 1
    for groups in range(1, 86):
        halves = {(group, bin(place)[3]) for place, (group, _) in qualifying_places(groups).items()}
        assert len(halves) == 2 * groups


@FEWER
@given(st.integers(2, 9), FORMS, st.sampled_from([1, 3]), st.randoms(use_true_random=True))
def test_any_evening_ends_with_nobody_at_two_tables_and_no_match_lost_unasked(draw, players, form, best_of, dice):
    def a_result(match):
        games = [now.tournament.games_to_win, dice.randrange(now.tournament.games_to_win)]
        return SetResult(match=match, games=dice.sample(games, 2))

    def a_surprise():
        played = [each.id for each in now.fixtures if each.played]
        return dice.choice(
            [
                AddPlayer(name=f"Late {len(now.names)}"),
                EditPlayer(player=dice.randrange(len(now.names)), withdrawn=dice.random() < 0.7),
                *([a_result(dice.choice(played)), SetResult(match=dice.choice(played))] if played else []),
            ]
        )

    now, surprises = reduce(changed, [AddTable()] * dice.randint(1, 4), draw(players, form, best_of=best_of)), 5
    while not now.over:
        now = Schedule(called(now, ()))
        at_tables = [table.match for table in now.tournament.tables.values() if table.match]
        assert max(Counter(player for match in at_tables for player in players_in(match)).values()) == 1
        before = now
        if surprises and dice.random() < 0.25:
            surprises -= 1
            with suppress(TournamentError, UnseatsError):
                now = changed(now, a_surprise())
        else:
            now = changed(now, a_result(dice.choice(at_tables)))
        assert {each.id for each in before.begun} <= set(now.by_id)
    assert Tournament.model_validate_json(now.tournament.model_dump_json()) == now.tournament
    assert now.champion is not None or len(now.tournament.withdrawn) == len(now.names)
    losers = [player for each in now.bracket.values() for player in each.pair if player != each.winner]
    assert len(set(losers)) == len(losers) and now.champion not in losers
    for rows, fixtures in zip(now.standings, now.group_fixtures, strict=True):
        assert [row.won for row in rows] == sorted((row.won for row in rows), reverse=True)
        assert sum(row.won for row in rows) == len(fixtures) == len(rows) * (len(rows) - 1) // 2


@FEWER
@given(st.randoms(use_true_random=True))
def test_reports_give_the_same_results_repeated_and_in_any_order(draw, dice):
    start = draw(4, best_of=3)
    reports = [
        Report(id=f"{n:08x}", tournament="0123abcd", table="aaaaaaaa", match=match, revision=revision, games=games)
        for n, match in enumerate(start.by_id)
        for revision, games in enumerate(dice.choices([(0, 0), (1, 0), (2, 0), (1, 2), (2, 1)], k=4))
    ]
    in_order = reduce(with_report, reports, start.tournament)
    shuffled = reduce(with_report, dice.sample(reports * 2, 2 * len(reports)), start.tournament)
    assert (shuffled.results, shuffled.queries) == (in_order.results, ())
    assert set(in_order.results) == {each.match for each in reports[3::4] if 2 in each.games}
